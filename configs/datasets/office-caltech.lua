-- The SDDL paper's first set-up.  Its own Caltech features were never released, so C is Gong's,
-- which has another codebook: a bin of C does not mean what the same bin of A, D or W means.
local office = require "office"
local ten = office.shared_classes

return {
  title = "Office-Caltech, 10 classes: Saenko's SURF histograms for A, D and W, Gong's for C",
  domains = {
    A = office.saenko("amazon", ten),
    C = office.gong("Caltech10"),
    D = office.saenko("dslr", ten),
    W = office.saenko("webcam", ten),
  },
}
