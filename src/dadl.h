/* dadl: domain-adaptive dictionary learning. */
#ifndef DADL_H
#define DADL_H

#define DADL_VERSION "0.1.0"

#endif
