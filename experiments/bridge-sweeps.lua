local bridge = require "bridge"
local field = require "field-suite"

local methods = { "bridge" }
for _, sweep in ipairs { { "caution", 1, 4 }, { "ridge", 0.05, 0.2 }, { "unaligned", 0.2 },
  { "rounds", 3 }, { "landmarks", 50 } } do
  for k = 2, #sweep do
    local key, value = sweep[1], sweep[k]
    table.insert(methods, { "bridge", as = key .. "-" .. value, [key] = value })
  end
end

return {
  title = "Bridge's numeric parameters, away from their defaults",
  about = "Three draws of one pair of domains of each of the 13 sets that are quickest to fit.",
  chosen = bridge.chosen,
  sets = bridge.quick_sets(),
  pairs = 1,
  trials = 3,
  parts = field.conditions("no-labels", "skewed"),
  methods = methods,
  seed = 1,
}
