-- Other people's results on the same 1,800 USPS and 2,000 MNIST pictures.
return {
  source = "Wang et al. 2018, Table 3",
  tasks = { "USPS->MNIST", "MNIST->USPS" },
  rows = {
    { "1-NN", mean = { 44.7, 65.9 } },
    { "JDA", mean = { 59.7, 67.3 } },
    { "JGSA", mean = { 68.2, 80.4 } },
    { "MEDA", mean = { 72.1, 89.5 } },
  },
}
