-- An outside command beside our methods: dadl run examples/outside.lua.  It needs scikit-learn.
return {
  title = "scikit-learn's forest beside ours",
  dataset = {
    domains = { lab = { file = "lab.csv" }, field = { file = "field-test.csv" } },
  },
  tasks = { "lab->field" },
  split = { source = 10, target = 2 },
  trials = 5,
  methods = {
    "forest",
    { command = { vars.python or "python3", "forest.py" }, as = "sk-forest", unlabelled = false },
  },
  compare = { { "forest", "sk-forest" } },
}
