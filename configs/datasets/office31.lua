local office = require "office"

return {
  title = "Office, 31 classes: Saenko's SURF histograms",
  domains = {
    A = office.saenko("amazon"),
    D = office.saenko("dslr"),
    W = office.saenko("webcam"),
    D600 = office.saenko("dslr", nil, "dslr_600"), -- the same images under a 600-bin codebook
  },
}
