-- What the report asserts of updating.
local util = require "util"
local k = require("results").keys

-- The least lead of `update` over a method, on any of some streams, with or without labels.
local function least_lead(places, method)
  return math.min(table.unpack(util.map(places, function(place)
    return math.min(k.gain(place, "update", method, nil, 0),
      k.gain(place, "update", method, nil, 5))
  end)))
end

return {
  { "Without labels or the source, updating reaches 88 % on keystroke and 73 % on turning digits.",
    function()
      local typists = k.acc("streams/keystroke", "update", nil, 0)
      local digits = k.acc("streams/digits", "update", nil, 0)
      return typists >= 88 and digits >= 73, "It has %.1f and %.1f.", typists, digits
    end },
  { "On none of the eight streams is updating over two points below the frozen model.", function()
    local least = least_lead(k.parts("streams"), "frozen")
    return least > -2, "Its least gain is %.1f.", least
  end },
  { "On typists, digits and heads, updating beats a refit, self-training and realigning alone.",
    function()
      local places = { "streams/keystroke", "streams/digits", "streams/heads" }
      local refit, alone = least_lead(places, "refit"), least_lead(places, "self-training")
      local realigned = least_lead(places, "realigned")
      return math.min(refit, alone, realigned) > 0, "By at least %.1f, %.1f and %.1f.", refit,
        alone, realigned
    end },
}
