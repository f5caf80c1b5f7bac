local bridge = require "bridge"
local recipes = require "recipes"

return {
  title = "Three target labels a class, on Hoffman's fixed splits",
  about = "The controls named -root have the preprocessing and kernel of Bridge's kernel learner.",
  chosen = bridge.chosen,
  dataset = "office-caltech-gong",
  tasks = require("office").pairs,
  split = { fixed = true },
  trials = 20,
  methods = recipes.histograms {
    "bridge",
    "target-only",
    "source-only",
    "pooled",
    bridge.control "target-only",
    bridge.control "pooled",
  },
  compare = { { "bridge", "pooled" }, { "bridge", "pooled-root" } },
  published = "bridge-semi",
}
