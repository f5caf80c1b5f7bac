-- The sets and conditions on which regression is judged.  docs/regression.md has the protocol.
local ROWS = 600 -- of a domain, at most

local suite = {}

-- A set without `tasks` gets up to three ordered pairs of its domains, drawn by the spec's seed.
suite.sets = {
  { dataset = "battery" },
  { dataset = "bike-sharing" },
  { dataset = "california-housing" },
  { dataset = "crime" },
  { dataset = "gas-turbine" },
  { dataset = "nir-corn-oil", tasks = { "odd1->even2", "odd2->even3", "odd3->even1" } },
  { dataset = "nir-wheat" },
  { dataset = "used-cars" },
  { dataset = "wine-quality" },
}

-- A value for `parts`.  `methods` gives a condition's list, told whether the target has labels.
function suite.conditions(methods)
  local parts = {
    { name = "no-labels", title = "No target labels", split = {} },
    { name = "narrow", title = "No labels, half the range", split = { narrow = true } },
    { name = "five-drawn", title = "Five labels at random", split = { drawn = 5 } },
    { name = "twenty-drawn", title = "Twenty labels at random", split = { drawn = 20 } },
  }
  for _, part in ipairs(parts) do
    part.split.rows, part.methods = ROWS, methods(part.split.drawn ~= nil)
  end
  return parts
end

return suite
