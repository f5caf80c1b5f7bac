local office = require "office"

return {
  title = "Office-Caltech, 10 classes: Gong's SURF histograms",
  domains = {
    A = office.gong("amazon"),
    C = office.gong("Caltech10"),
    D = office.gong("dslr"),
    W = office.gong("webcam"),
  },
  splits = {
    fetch = "office-caltech-splits",
    file = "SameCategory_{source}-{target}_20RandomTrials_10Categories.mat",
    names = { A = "amazon", C = "caltech", D = "dslr", W = "webcam" },
  },
}
