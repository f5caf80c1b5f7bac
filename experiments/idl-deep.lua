local recipes = require "recipes"

return {
  title = "Object recognition from deep features, with no target labels",
  about = "All source rows are labelled, and all target rows are both the unlabelled rows and the "
    .. "test rows.",
  chosen = "The settings of idl-objects, unchanged. These tasks' accuracy was seen for three "
    .. "candidate rules for idl's sigma; the rule kept is the best on idl-objects, not here. "
    .. require("bridge").chosen,
  dataset = "office-googlenet",
  tasks = { "A->W", "A->D", "W->A", "W->D", "D->A", "D->W" },
  seed = 1,
  methods = recipes.measurements {
    "nn", "svm", "source-only", { "gfk", dim = 20 }, "sa", "coral", "jda", "tjm", "landmarks",
    "sidl", "dlc", "idl", { "idl", as = "idl-one-atom", atoms = 1 }, "class-means", "bridge",
  },
  compare = { { "idl", "dlc" } },
}
