-- What the paper on Bridge and the README assert of it.
local goals = require "goals"
local util = require "util"
local k = require("results").keys

local function least_of(list, f)
  return math.min(table.unpack(util.map(list, f)))
end

local function lead(condition, first, second)
  return k.lead("field-peers/" .. condition, first, second)
end

-- A claim that f is above `least`.
local function above(words, least, f)
  return { words, function() return f() > least, "By at least %.1f.", f() end }
end

local function over_logistic(set)
  return (util.moments(util.map(k.parts("field"), function(place)
    return k.on_set(place, set, "bridge") - k.on_set(place, set, "logistic")
  end)))
end

-- A claim that the source's labels give between `least` and `most` of Bridge's gain.
local function source_gives(words, place, least, most)
  return { words, function()
    local source = k.gain(place, "bridge", "bridge-shuffled")
    local whole = k.gain(place, "bridge", "target-only-again")
    return source >= least * whole and source <= most * whole, "It gives %.1f of %.1f.", source,
      whole
  end }
end

return {
  above("Bridge is above logistic regression in every condition.", 0, function()
    return least_of(k.parts("field"), function(at) return k.lead(at, "bridge", "logistic") end)
  end),
  { "Bridge gains much on faces and cell types, and loses on some sets.", function()
    local gain = least_of({ "cmu-pie", "scrna-mixology" }, over_logistic)
    local worst = least_of(require("field-suite").all,
      function(set) return over_logistic(set.dataset) end)
    return gain > 5 and worst < 0,
      "It gains at least %.1f on the two, and %+.1f on its worst set.", gain, worst
  end },
  { "Across the sets, that lead is significant only with skewed classes.", function()
    local function p(condition) return k.p("field/" .. condition, "bridge", "logistic") end
    local others = least_of({ "no-labels", "three-a-class", "twenty-drawn" }, p)
    return p("skewed") <= 0.05 and others > 0.05,
      "Its p is %.3f there, and elsewhere %.2f or more.", p("skewed"), others
  end },
  { "In no condition is its lead over the best peer significant.", function()
    local p = least_of(k.parts("field-peers"), function(at) return k.p_of_margin(at, "bridge") end)
    return p > 0.05, "Its least p is %.2f.", p
  end },
  above("Without skew, standardising each domain and CORAL gain over logistic regression.", 0,
    function()
    return least_of({ "logistic-z", "coral" },
      function(method) return lead("no-labels", method, "logistic") end)
  end),
  above("With skewed classes, each peer that aligns is far below logistic regression.", 10,
    function()
    return least_of({ "logistic-z", "coral", "linear-ot", "ot" },
      function(method) return lead("skewed", "logistic", method) end)
  end),
  above("Over the four conditions, Bridge is above each peer that runs in all.", 1, function()
    return least_of(goals.peers, function(peer)
      return k.overall("field-peers", "all", "bridge") - k.overall("field-peers", "all", peer)
    end)
  end),
  above("Without skew, Bridge beats label-shift.", 1,
    function() return lead("no-labels", "bridge", "label-shift") end),
  above("With skewed classes, label-shift told the priors is above Bridge that is not.", 2,
    function() return lead("skewed", "label-shift-oracle", "bridge") end),
  above("Without target labels, Bridge trails the best quoted figures.", 0, function()
    return least_of({ { "idl-objects", "AGLSP" }, { "pie-pairs", "DTLC" },
      { "bridge-transfer/digits", "MEDA" } },
      function(at) return k.quoted(at[1], at[2]) - k.acc(at[1], "bridge") end)
  end),
  source_gives("On Table 2(a), the source gives little of Bridge's gain over target-only.",
    "table2a/controls", -0.15, 0.25),
  source_gives("On Table 2(b), it gives about half.", "table2b/controls", 0.4, 0.7),
  { "The source's labels give SDDL less than a point in both tables.", function()
    local gains = util.map({ "table2a/controls", "table2b/controls" },
      function(place) return k.gain(place, "sddl-again", "sddl-shuffled") end)
    return math.max(table.unpack(gains)) < 1, "%+.1f and %+.1f.", table.unpack(gains)
  end },
  { "Self-training helps on objects, and little on tables.", function()
    local objects = k.gain("bridge-ablation/few", "bridge", "start")
    local tables = k.lead("bridge-ablation/no-labels", "bridge", "start")
    return objects > 2 and math.abs(tables) < 1.5, "%+.1f and %+.1f.", objects, tables
  end },
  above("With skewed classes, the estimate of the priors helps.", 4,
    function() return k.lead("bridge-ablation/skewed", "bridge", "no-shares") end),
  { "In a first fit, the atoms change the mean accuracy by under a point.", function()
    local least = least_of({ "no-labels", "skewed", "twenty-drawn" }, function(part)
      return -math.abs(k.lead("bridge-ablation/" .. part, "bridge", "no-atoms"))
    end)
    return least > -1, "By at most %.1f.", -least
  end },
  { "Aligning helps without skew, and harms with it.", function()
    local gains = util.map({ "no-labels", "skewed" },
      function(part) return k.lead("bridge-ablation/" .. part, "bridge", "no-alignment") end)
    return gains[1] > 0 and gains[2] < 0, "%+.1f and %+.1f.", table.unpack(gains)
  end },
  { "With a useless source, Bridge is on no task more than 3 points below target-only.", function()
    local least = least_of({ "shuffled", "noise" }, function(part)
      return k.least_gain("bridge-robustness/" .. part, "bridge", "target-only")
    end)
    return least >= -3, "Its least gain is %+.1f.", least
  end },
  { "In regression, no lead over the best peer is significant.", function()
    local p = least_of(k.parts("regression"), function(at) return k.p_of_margin(at, "bridge") end)
    return p > 0.05, "Its least p is %.3f.", p
  end },
  { "In regression, Bridge's lead over ridge is significant in two conditions.", function()
    local count = #util.filter(k.parts("regression"),
      function(place) return k.raw_p(place, "bridge", "ridge") <= 0.05 end)
    return count == 2, "It is in %d.", count
  end },
}
