local bridge = require "bridge"
local recipes = require "recipes"

local start = { "bridge", as = "start", rounds = 0 }

local function part(name, title, keys)
  keys.name, keys.title = name, title
  return keys
end

return {
  title = "Bridge with a useless source, and with uneven or missing classes",
  about = "start is Bridge without self-training. Trust is the weight that Bridge gives the "
    .. "source.",
  chosen = bridge.chosen,
  dataset = "office-caltech-gong",
  tasks = { "C->A", "W->C", "C->D", "A->W", "D->A", "W->D" },
  split = { source = 20, target = 3 },
  trials = 3,
  seed = 1,
  methods = recipes.histograms { "bridge", "target-only", "pooled" },
  parts = {
    part("intact", "The source as it is", { measures = { "trust" } }),
    part("shuffled", "The source's labels shuffled",
      { degrade = { source = { shuffle_labels = true } }, measures = { "trust" } }),
    part("noise", "The source's features replaced by noise",
      { degrade = { source = { scramble = true } }, measures = { "trust" } }),
    part("uneven", "Target classes 10 to 1, three labels each",
      { split = { source = 20, target = 3, imbalance = 10 },
        methods = recipes.histograms { "bridge", start } }),
    part("uneven-none", "Target classes 10 to 1, no labels",
      { split = { source = 20, imbalance = 10 },
        methods = recipes.histograms { "bridge", start, "source-only" } }),
    part("missing", "The target has 6 of the 10 classes, three labels each",
      { split = { source = 20, target = 3, classes = 6 },
        methods = recipes.histograms { "bridge", start, "target-only" } }),
    part("missing-none", "The target has 6 of the 10 classes, no labels",
      { split = { source = 20, classes = 6 },
        methods = recipes.histograms { "bridge", start, "source-only" } }),
  },
}
