-- What the specs about Bridge share.
local bridge = {}

bridge.chosen = "bridge runs at its defaults, which are the same for all data. They were designed "
  .. "with the accuracy on this data set in view, so its figures are optimistic."

-- A kernel ridge control on Bridge's own preprocessing and kernel.
function bridge.control(name)
  return { name, as = name .. "-root", preprocess = "sum,sqrt,spread,unit", kernel = "rbf" }
end

return bridge
