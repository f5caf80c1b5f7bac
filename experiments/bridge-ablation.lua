local bridge = require "bridge"
local field = require "field-suite"
local recipes = require "recipes"
local shekhar = require "shekhar"

local ROWS = {
  ["no-shares"] = { caution = 1e30 },
  ["no-alignment"] = { unaligned = 1 },
  neither = { caution = 1e30, unaligned = 1 },
  ["no-linear"] = { without = "linear" },
  ["no-kernel"] = { without = "kernel" },
  ["no-forest"] = { without = "forest" },
  ["no-atoms"] = { without = "atoms" },
  ["no-root"] = { root = false },
  ["no-averaging"] = { averaged = 1, landmarks = 2000 },
  start = { rounds = 0 },
}

local function ablations(...)
  local rows = { "bridge" }
  for i, name in ipairs { ... } do
    rows[i + 1] = { "bridge", as = name }
    for key, value in pairs(ROWS[name]) do
      rows[i + 1][key] = value
    end
  end
  return rows
end

-- A fit takes longer on images, so they have only the rows that matter there.
local ON_IMAGES = recipes.histograms(ablations("no-kernel", "no-root", "no-averaging", "start"))

local parts = {
  {
    name = "few",
    title = "Table 2(a)'s protocol",
    dataset = "office-caltech",
    tasks = shekhar.pairs,
    split = shekhar.split,
    methods = ON_IMAGES,
  },
  {
    name = "none",
    title = "No target labels, Gong's features",
    dataset = "office-caltech-gong",
    tasks = { "C->W", "A->D", "W->A", "D->C", "W->D", "A->W" },
    methods = ON_IMAGES,
  },
  {
    name = "held-out",
    title = "Scored on rows that no method saw",
    about = "Half of the test rows are hidden from fitting, and only those are scored. "
      .. "no-unlabelled sees labelled rows alone, as sddl does. The controls named -root have the "
      .. "preprocessing and kernel of Bridge's kernel learner.",
    dataset = "office-caltech",
    tasks = shekhar.pairs,
    split = { source = shekhar.split.source, target = 3, holdout = 0.5 },
    trials = 2,
    methods = recipes.histograms {
      "bridge",
      { "bridge", as = "no-unlabelled", unlabelled = false },
      shekhar.sddl(),
      "target-only",
      bridge.control "target-only",
      bridge.control "pooled",
    },
    compare = { { "bridge", "sddl" }, { "no-unlabelled", "sddl" } },
  },
}
for _, part in ipairs(field.conditions("no-labels", "skewed", "twenty-drawn")) do
  part.title = "13 sets of the field suite, five draws of one pair. " .. part.title
  part.sets, part.pairs, part.trials = bridge.quick_sets(), 1, 5
  part.methods = ablations("no-shares", "no-alignment", "neither", "no-linear", "no-kernel",
    "no-forest", "no-atoms", "start")
  table.insert(parts, part)
end

return {
  title = "What Bridge's parts are worth, and what it owes to seeing the test rows",
  about = "Each row named no- lacks one ingredient; start is Bridge without self-training, "
    .. "and neither lacks both the estimate of the shares and the alignment.",
  chosen = bridge.chosen,
  seed = 1,
  parts = parts,
}
