local bridge = require "bridge"

return {
  title = "Three target labels a class, on Hoffman's fixed splits",
  about = "The controls named -root have Bridge's preprocessing and kernel.",
  chosen = bridge.chosen,
  dataset = "office-caltech-gong",
  tasks = require("office").pairs,
  split = { fixed = true },
  trials = 20,
  methods = {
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
