local bridge = require "bridge"
local shekhar = require "shekhar"

local ablations = {
  "bridge",
  { "bridge", as = "no-root", root = false },
  { "bridge", as = "no-trust", learn_trust = false },
  { "bridge", as = "no-atoms", learn_atoms = false },
  { "bridge", as = "no-neighbours", neighbours = 0 },
  { "bridge", as = "no-balance", balance = 0 },
  { "bridge", as = "no-leave-out", leave_out = false },
  { "bridge", as = "no-supportive", rounds = 1 },
  { "bridge", as = "start", rounds = 0 },
}

return {
  title = "What Bridge's parts are worth, and what it owes to seeing the test rows",
  about = "Each row named no- lacks one ingredient; start is Bridge before its first round. The "
    .. "controls named -root have Bridge's preprocessing and kernel.",
  chosen = bridge.chosen,
  dataset = "office-caltech",
  tasks = shekhar.pairs,
  split = shekhar.split,
  trials = 4,
  seed = 1,
  parts = {
    { name = "few", title = "Table 2(a)'s protocol", methods = ablations },
    {
      name = "none",
      title = "No target labels, Gong's features",
      dataset = "office-caltech-gong",
      tasks = require("office").pairs,
      split = {},
      trials = 1,
      methods = ablations,
    },
    {
      name = "held-out",
      title = "Scored on rows that no method saw",
      about = "Half of the test rows are hidden from fitting, and only those are scored. "
        .. "no-unlabelled sees labelled rows alone, as sddl does.",
      split = { source = shekhar.split.source, target = 3, holdout = 0.5 },
      trials = 10,
      methods = {
        "bridge",
        { "bridge", as = "no-unlabelled", unlabelled = false },
        shekhar.sddl(),
        "target-only",
        bridge.control "target-only",
        bridge.control "pooled",
      },
      compare = { { "bridge", "sddl" }, { "no-unlabelled", "sddl" } },
    },
  },
}
