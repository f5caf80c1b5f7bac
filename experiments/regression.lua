local bridge = require "bridge"
local suite = require "regression-suite"

-- What people would use instead.  Each learns from the target's labels too.  Intervals cost three
-- more fits, so of these only ridge has them.
local function methods(labelled)
  local peers = {
    "pls",
    { "forest", splits = "random", trees = 50 },
    { "ridge", as = "ridge-z", scaling = "per-domain" },
    { "pls", as = "pls-c", preprocess = "center", scaling = "per-domain" },
    { "forest", as = "forest-c", splits = "random", trees = 50, preprocess = "center",
      scaling = "per-domain" },
    "di-pls",
    "coral",
  }
  for _, peer in ipairs(labelled and {
    "offset-slope",
    { "offset-slope", as = "ridge-o", slope = false },
    { "offset-slope", as = "pls-o", slope = false, regressor = "pls" },
    { "offset-slope", as = "forest-o", slope = false, regressor = "forest" },
  } or { "kmm" }) do
    table.insert(peers, peer)
  end
  for i, peer in ipairs(peers) do
    peers[i] = type(peer) == "string" and { peer } or peer
    peers[i].calibrate = false
  end
  return { "bridge", "ridge", table.unpack(peers) }
end

local parts = suite.conditions(methods)
for _, part in ipairs(parts) do
  part.compare = bridge.against(part.methods)
end

return {
  title = "Regression under real shifts",
  about = "Methods named -c centre each domain by itself, -z standardise it, and -o take only an "
    .. "offset from the labels.",
  chosen = "Every method runs at settings that are the same for all sets. Bridge was designed with "
    .. "its errors on these sets in view, mostly on other draws.",
  sets = suite.sets,
  parts = parts,
  trials = 5,
  baseline = "ridge",
  measures = { "coverage" },
  timed = true,
}
