local field = require "field-suite"

local parts = field.conditions()
for _, part in ipairs(parts) do
  local labelled = part.split.target or part.split.drawn
  part.methods = labelled and { "logistic", "idl", "sddl", "target-only" } or { "logistic", "idl" }
  for i, name in ipairs(part.methods) do
    part.methods[i] = { name, calibrate = false }
  end
  table.insert(part.methods, 3, { "idl", as = "idl-shared", scaling = "shared", calibrate = false })
end

return {
  title = "SDDL and IDL outside the papers' benchmarks",
  about = "The field suite's sets, on one draw of one pair of domains each (three for nir-corn), "
    .. "so a single set's figure is noisy. SDDL needs target labels. idl-shared standardises "
    .. "both domains alike.",
  chosen = "Every method runs at its defaults, the same for all sets. idl's rule for keeping a "
    .. "round was chosen with these sets in view.",
  sets = field.all,
  pairs = 1,
  parts = parts,
  seed = 1,
  baseline = "logistic",
}
