-- Evaluates a spec, which is code that its user runs, like a Makefile.  It is given no files, clock
-- or random numbers, so that its table follows from the texts that it read and from `vars`.
local core = require "core"
local places = require "places"
local util = require "util"

local function environment(vars)
  local env = { vars = util.merge(vars), math = util.merge(math), string = util.merge(string),
    table = util.merge(table), assert = assert, error = error, ipairs = ipairs, pairs = pairs,
    select = select, tonumber = tonumber, tostring = tostring, type = type }
  env.math.random, env.math.randomseed = nil, nil
  return env
end

-- Returns the file's table, and the paths of the files that were read.
return function(path, folder, vars)
  local env, loaded, files = environment(vars), {}, {}
  local function run(file)
    local chunk, problem = loadfile(file, "t", env)
    files[#files + 1] = file
    return ((chunk or error(problem, 0))())
  end
  function env.require(name)
    local near = ("%s/%s.lua"):format(folder, name)
    if loaded[name] == nil then
      loaded[name] = run(near ~= path and core.exists(near) and near
        or ("%s/configs/%s.lua"):format(places.home, name))
    end
    return loaded[name]
  end
  local done, value = pcall(run, path)
  if not done then
    value = tostring(value)
    util.fail("%s%s", value:find(path, 1, true) and "" or path .. ": ", value)
  elseif type(value) ~= "table" then
    util.fail("%s: returns no table; end it with `return { ... }`", path)
  end
  return value, files
end
