-- What the specs about Bridge share.
local bridge = {}

bridge.chosen = "bridge runs at its defaults, which are the same for all data. They were designed "
  .. "with the accuracy on the field suite and on the image sets in view, so its "
  .. "figures on those are optimistic."

-- A kernel ridge control on the preprocessing and kernel of Bridge's kernel learner.
function bridge.control(name)
  return { name, as = name .. "-root", preprocess = "sum,sqrt,spread,unit", kernel = "rbf" }
end

-- A value for `compare`: Bridge, which is the first of these methods, against each other one.
function bridge.against(methods)
  local list = {}
  for i = 2, #methods do
    local other = methods[i]
    list[i - 1] = { "bridge", type(other) == "table" and (other.as or other[1]) or other }
  end
  return list
end

-- The sets of the field suite but the four of many features and rows, on which a fit is slow.
function bridge.quick_sets()
  local field = require "field-suite"
  return field.only(field.all, "adult", "cytometry", "defect-promise", "electricity",
    "forest-cover", "har-wisdm", "landmine", "nir-corn", "wine", "heart", "keystroke", "mushroom",
    "penguins")
end

return bridge
