-- What the specs of advice share.
local field = require "field-suite"

local advice = {}

advice.chosen = "The rule and its constants were chosen with these sets in view."

-- The suite's sets, each with the keys that `change(name)` gives; false leaves the set out.
function advice.sets(change)
  local sets = {}
  for _, set in ipairs(field.all) do
    local keys = change(set.dataset)
    if keys ~= false then
      local copy = {}
      for _, from in ipairs { set, keys or {} } do
        for key, value in pairs(from) do
          copy[key] = value
        end
      end
      table.insert(sets, copy)
    end
  end
  return sets
end

advice.widest = { ["cmu-pie"] = true, isolet = true, ["scrna-mixology"] = true, spam = true }

-- For `advice.sets`: the widest sets would take most of the time, so they get one pair, and fewer
-- rows.
function advice.thrifty(name)
  local keys = {
    ["cmu-pie"] = { pairs = 1, split = { rows = 450 } },
    ["scrna-mixology"] = { pairs = 1 },
    spam = { pairs = 1, split = { rows = 300 } },
    isolet = { pairs = 1, split = { rows = 450 } },
  }
  return keys[name] or {}
end

return advice
