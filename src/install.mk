# The libraries, installation, the source archive, and the manual's generated page.

VERSION := $(shell sed -n 's/.*DADL_VERSION "\(.*\)"/\1/p' src/dadl.h)
SONAME := libdadl.so.0
PREFIX ?= /usr/local
LIBDIR ?= $(PREFIX)/lib

# Both libraries export the functions that dadl.h declares, and no other name.
$(B)/exports: src/dadl.h | $(B)/packages.ok
	@sed -n '/^typedef/!s/^[a-z].*[ *]\(dadl_[a-z_]*\)(.*/\1/p' $< >$@

$(B)/libdadl.o: $(LIBRARY_OBJECTS) $(B)/exports
	@$(LD) -r -d $(LIBRARY_OBJECTS) -o $@
	@objcopy --keep-global-symbols=$(B)/exports $@

$(B)/libdadl.a: $(B)/libdadl.o
	@rm -f $@ && $(AR) qcs $@ $<

$(B)/$(SONAME): $(B)/libdadl.o
	@echo "LINK $@"
	@$(LINK) -shared -Wl,-soname,$(SONAME) $< $(LIBRARY_LIBS) -o $@

$(B)/dadl.1: $(B)/dadl
	@$< help --man >$@

$(B)/dadl.bash: $(B)/dadl
	@$< help --completion >$@

# What the command reads at run time.  It looks in ../share/dadl from where it is.
SHARED := $(wildcard configs paper/published experiments/plots experiments/*.lua data-fetch)
into = $(DESTDIR)$(PREFIX)
into_lib = $(DESTDIR)$(LIBDIR)

.PHONY: install uninstall dist distcheck manual
install: $(B)/dadl $(B)/libdadl.a $(B)/$(SONAME) $(B)/dadl.1 $(B)/dadl.bash ## install the command and the library (PREFIX=/usr/local, DESTDIR=)
	@install -D $(B)/dadl "$(into)/bin/dadl"
	@install -D -m 644 src/dadl.h "$(into)/include/dadl.h"
	@install -D -m 644 $(B)/dadl.1 "$(into)/share/man/man1/dadl.1"
	@install -D -m 644 $(B)/dadl.bash "$(into)/share/bash-completion/completions/dadl"
	@install -D -m 644 -t "$(into_lib)" $(B)/libdadl.a $(B)/$(SONAME)
	@ln -sf $(SONAME) "$(into_lib)/libdadl.so"
	@printf '%s\n' "prefix=$(PREFIX)" "libdir=$(LIBDIR)" '' 'Name: dadl' \
	  'Description: Domain-adaptive dictionary learning' 'Version: $(VERSION)' \
	  'Cflags: -I"$${prefix}/include"' 'Libs: -L"$${libdir}" -ldadl' \
	  'Libs.private: -fopenmp $(LIBRARY_LIBS)' | \
	  install -D -m 644 /dev/stdin "$(into_lib)/pkgconfig/dadl.pc"
	@find $(SHARED) -type f ! -name '*.mk' | while read -r file; do \
	  mode=644; [ ! -x "$$file" ] || mode=755; \
	  install -D -m $$mode "$$file" "$(into)/share/dadl/$$file" || exit; done
	@echo "Installed $(into)/bin/dadl"

uninstall: ## remove what `make install` put there
	@rm -f "$(into)/bin/dadl" "$(into)/include/dadl.h" "$(into)/share/man/man1/dadl.1" \
	  "$(into)/share/bash-completion/completions/dadl" "$(into_lib)/pkgconfig/dadl.pc" \
	  "$(into_lib)/libdadl.a" "$(into_lib)/libdadl.so" "$(into_lib)/$(SONAME)"
	@find $(SHARED) -type f | while read -r file; do rm -f "$(into)/share/dadl/$$file"; done
	@[ ! -d "$(into)/share/dadl" ] || find "$(into)/share/dadl" -type d -empty -delete

ARCHIVE := build/dadl-$(VERSION).tar.gz

dist: ## pack the last commit as build/dadl-VERSION.tar.gz
	@mkdir -p build && git archive --prefix=dadl-$(VERSION)/ -o $(ARCHIVE) HEAD
	@git diff --quiet HEAD || echo "Uncommitted changes are not in the archive." >&2
	@echo "Wrote $(ARCHIVE)"

distcheck: dist ## build, install and use the last commit, from the archive and from a clone
	@ARCHIVE="$(CURDIR)/$(ARCHIVE)" tests/support/run-e2e tests/distcheck.sh

manual: $(B)/dadl ## rewrite docs/methods.md, the reference of commands, methods, spec keys and data sets
	@lua5.4 src/reference.lua $< >$(B)/methods.md && mv $(B)/methods.md docs/methods.md
