-- Our half of `make peers`: the methods that Python has too, on twelve sets of the field suite.
-- Rows are taken as they are, with no guess about their kind, as the peers take them.
-- luacheck: read globals vars
local field = require "field-suite"

local function plain(methods)
  for i, method in ipairs(methods) do
    methods[i] = type(method) == "string" and { method } or method
    methods[i].histograms = false
  end
  return methods
end

if vars.group == "controls" then
  return {
    title = "Controls beside scikit-learn",
    sets = field.open,
    parts = field.conditions(),
    methods = plain { "logistic", "forest" },
  }
end

-- One pair of domains a set, and no cmu-pie, where POT's class regulariser takes gigabytes.
local sets = {}
for _, set in ipairs(field.open) do
  if set.dataset ~= "cmu-pie" then
    table.insert(sets, set)
  end
end
local parts = field.conditions("no-labels", "skewed", "three-a-class")
local function logistic(name) return { name, classifier = "logistic" } end
parts[1].methods =
  plain { logistic "coral", "linear-ot", logistic "ot", { "kmm", ridge = 0 } }
parts[2].methods = plain { "label-shift" }
parts[3].methods = plain { "spreading", logistic "ot" }
return { title = "Adapting methods beside their peers", sets = sets, pairs = 1, parts = parts }
