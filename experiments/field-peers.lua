local bridge = require "bridge"
local field = require "field-suite"

local parts = field.conditions()
for _, part in ipairs(parts) do
  part.methods = { "bridge", table.unpack(field.peers()) }
  if part.split.target or part.split.drawn then
    table.insert(part.methods, "spreading")
  else
    table.insert(part.methods, { "label-shift", calibrate = false })
    table.insert(part.methods, { "bridge", as = "bridge-oracle", true_shares = true })
    table.insert(part.methods,
      { "label-shift", as = "label-shift-oracle", true_shares = true, calibrate = false })
  end
  part.compare = bridge.against(part.methods)
end

return {
  title = "Bridge and its peers, on one draw of the field suite",
  about = "Methods named -z standardise each domain by itself, and those named -oracle are told "
    .. "the target's class shares.",
  chosen = "Every method runs at its defaults, the same for all sets; svm has an RBF kernel and "
    .. "C = 10. Bridge was designed with its accuracy on all these sets in view.",
  sets = field.all,
  parts = parts,
  seed = 1,
  baseline = "logistic",
  timed = true,
}
