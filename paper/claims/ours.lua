-- What the report and the README assert.  `make verify` fails if one stops holding.
local util = require "util"

local claims = util.append(util.merge((require "claims.reproduction")), (require "claims.bridge"))
return util.append(claims, (require "claims.streams"))
