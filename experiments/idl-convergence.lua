local recipes = require "recipes"

local four = { "C->A", "A->W", "W->C", "D->A" }

local function sweep(name, title, key, values, label)
  return { name = name, title = title, tasks = four,
    sweep = { key = key, values = values, label = label } }
end

return {
  title = "How IDL converges, and what its parts are worth",
  about = "In the first part the stopping rule is ignored, and a ring marks the last round "
    .. "that raises rho by the margin. 'supportive' is the share of the rows selected so far "
    .. "whose class is right. A curve ends when the target has no rows left.",
  chosen = "idl's defaults, as in idl-objects, with one thing changed at a time.",
  dataset = "office-caltech-gong",
  seed = 1,
  methods = recipes.histograms { "idl" },
  parts = {
    {
      name = "rounds",
      title = "Round by round",
      tasks = four,
      methods = recipes.histograms { { "idl", stopping = false, spreading = false, rounds = 10 } },
      measures = { "accuracy_by_round", "rho", "supportive_by_round", "kept" },
    },
    sweep("q", "Q, the rows a class selects in a round", "supportive", { 2, 8, 32 }, "Q"),
    sweep("sigma", "Scale of the confidences", "sigma", { 0.015, 0.06, 0.24 }, "σ"),
    sweep("atoms", "Atoms of each class", "atoms", { 2, 5, 20, 40 }, "atoms per class"),
    {
      name = "ablations",
      title = "Ablations",
      tasks = require("office").pairs,
      methods = recipes.histograms {
        "dlc",
        "idl",
        { "idl", as = "no-weighting", weighting = false },
        { "idl", as = "no-balance", balance = false },
        { "idl", as = "no-margin", margin = 0 },
        { "idl", as = "no-spreading", spreading = false },
        { "idl", as = "no-stopping", stopping = false },
      },
      compare = { { "idl", "no-weighting" }, { "idl", "no-balance" }, { "idl", "no-stopping" } },
    },
  },
}
