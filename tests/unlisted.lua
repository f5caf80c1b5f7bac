-- The methods that no spec of experiments/ runs, so that `make verify-quick` guards them too.
return {
  dataset = "office-caltech-gong",
  tasks = { "W->D" },
  methods = { "kmm" },
}
