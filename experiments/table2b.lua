local recipes = require "recipes"
local shekhar = require "shekhar"

local main = {
  name = "main",
  title = "The paper's protocol",
  about = "sddl starts from aligned class means. From the start of Algorithm 1 it is far below "
    .. "the printed row after 8 rounds: see sddl-ablation. target-only, source-only and pooled are "
    .. "kernel ridge with SDDL's kernel.",
  trials = 20,
  methods = recipes.histograms {
    "sgf",
    "rdalr",
    shekhar.fddl31(),
    shekhar.sddl31(),
    "spreading",
    "target-only",
    "source-only",
    "pooled",
  },
  compare = {
    { "sddl", "target-only" },
    { "sddl", "fddl" },
  },
  published = "table2b",
}

return {
  title = "Table 2(b): object recognition from two source domains",
  chosen = "One setting for all tasks. The kernel, mu, nu, atoms and dim of sddl and fddl are the "
    .. "paper's. The rest are the defaults, as in table2a. " .. require("bridge").chosen,
  dataset = "office31",
  tasks = shekhar.triples,
  split = shekhar.split31,
  seed = 1,
  parts = { main, shekhar.controls(shekhar.sddl31) },
}
