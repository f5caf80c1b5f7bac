-- Where things are.  The program is <checkout>/build/dadl, or <prefix>/bin/dadl once installed.
local core = require "core"
local util = require "util"

local program = core.program()
local installed = util.folder_of(util.folder_of(program)) .. "/share/dadl"
local checkout = not core.exists(installed) and program:match("^(.*)/build/")
local user_cache = os.getenv("XDG_CACHE_HOME") or (os.getenv("HOME") or ".") .. "/.cache"

return {
  home = checkout or installed, -- holds configs/, experiments/ and paper/published/
  data = checkout and checkout .. "/data" or "data",
  cache = checkout and checkout .. "/build/cache" or user_cache .. "/dadl",
}
