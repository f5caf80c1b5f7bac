-- An experiment on files of one's own: dadl run examples/fruit.lua
return {
  title = "Made-up fruit spectra, from the lab to the field",
  dataset = {
    domains = { lab = { file = "lab.csv" }, field = { file = "field-test.csv" } },
  },
  tasks = { "lab->field" },
  split = { source = 20, target = 3 }, -- labels per class
  trials = 10,
  methods = { "source-only", "target-only", "sddl" },
  compare = { { "sddl", "target-only" } },
}
