-- Judges the claims of paper/claims.lua.
local results = require "results"
local util = require "util"

local function judge(claim)
  if not claim.test then
    return util.merge(claim, { outcome = "cannot be tested", evidence = claim.why })
  end
  local found = table.pack(results.attempt(claim.test))
  return util.merge(claim, found.n == 0 and { outcome = "not run", evidence = "" } or {
    outcome = found[1] and "holds" or "does not hold",
    evidence = found[2]:format(table.unpack(found, 3, found.n)),
  })
end

-- `whose` is "sddl", "idl" or "ours".  Each claim gains an `outcome` and its `evidence`.
return function(whose)
  return util.map(require("claims")[whose] or util.fail("there are no claims '%s'", whose), judge)
end
