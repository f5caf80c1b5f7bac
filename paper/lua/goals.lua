-- The goals that were set for Bridge before it was designed.  Each is its text, a bound, and a
-- function that measures it on a group of the field suite's sets, or without one on the images.
local results = require "results"
local util = require "util"
local k = results.keys

local goals = {}

goals.peers = { "logistic", "logistic-z", "forest", "forest-z", "svm", "svm-z", "coral",
  "linear-ot", "ot" }

-- Bridge's score less that of the best of the peers.
local function lead(place, group, name)
  return k.score(place, group, "bridge", name) - math.max(table.unpack(util.map(goals.peers,
    function(peer) return k.score(place, group, peer, name) end)))
end

local function margin(condition, words, least)
  return { "Accuracy over the best peer, " .. words, least = least, signed = true,
    condition = condition,
    function(group) return lead("field-peers/" .. condition, group) end }
end

local function least_balanced_margin(group)
  return math.min(table.unpack(util.map(k.parts("field-peers"),
    function(place) return lead(place, group, "balanced_accuracy") end)))
end

goals.margins = {
  margin("no-labels", "no labels", 2),
  margin("three-a-class", "three a class", 3),
  margin("twenty-drawn", "twenty drawn", 3),
  margin("skewed", "skewed", 2),
}

goals.field = util.append(util.merge(goals.margins), {
  { "The same, counting label-shift", least = 2, signed = true,
    function(group) return k.score("field-peers/skewed", group, "bridge", "margin") end },
  { "Balanced accuracy over the best peer, worst condition", least_balanced_margin, least = 0,
    signed = true },
  { "Harmed tasks, all conditions", most = 8,
    function(group) return k.overall("field", group, "bridge", "harmed") end },
  { "Confidence gap, all conditions", most = 10,
    function(group) return k.overall("field", group, "bridge", "confidence_gap") end },
  { "Confidence gap, twenty drawn", most = 6,
    function(group) return k.score("field/twenty-drawn", group, "bridge", "confidence_gap") end },
})

goals.images = util.map({
  { "Table 2(a)", "table2a/controls", 63 },
  { "Table 2(b)", "table2b/controls", 62.5 },
  { "Office-Caltech, fixed splits", "bridge-semi", 61.5 },
  { "Office-Caltech, no labels", "idl-objects", 55 },
  { "The same, against the quoted AGE-CS", "idl-objects", 57.1 },
  { "CMU PIE, 20 pairs", "pie-pairs", 74 },
}, function(goal)
  return { goal[1], least = goal[3], place = goal[2],
    function() return k.acc(goal[2], "bridge") end }
end)

-- By how much a goal is met; negative if it is missed.
function goals.room(goal, group)
  local value = goal[2](group)
  return goal.least and value - goal.least or goal.most - value
end

return goals
