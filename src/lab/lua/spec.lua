-- Reads a spec and everything that it names, checks it all, and expands it into parts, each with
-- one variant for each value of its sweep.  No data is read here.
local core = require "core"
local grammar = require "grammar"
local places = require "places"
local schema = require "schema"
local util = require "util"

local MOST_FITS = 100000
local DEFAULTS = { trials = 1, seed = 1, split = {}, degrade = {}, measures = {}, compare = {} }

-- Evaluates and checks a file, noting in the spec each file that was read.
local function read(spec, path, check)
  local value, files = core.evaluate(path, spec.folder, places.home .. "/configs", spec.vars)
  util.append(spec.inputs, files)
  util.at(path, check, value, "")
  return value
end

-- The path of a file that comes with dadl.
local function shipped(what, folder, name, extension)
  folder = places.home .. "/" .. folder
  local names = util.map(core.list(folder), function(file)
    return file:match("^(.*)%." .. extension .. "$")
  end)
  table.sort(names)
  schema.known(what, name, names)
  return ("%s/%s.%s"):format(folder, name, extension)
end

local function parse_task(text, dataset)
  local sources, target = text:match("^%s*(.-)%s*%->%s*(.-)%s*$")
  if not sources then
    util.fail("the task '%s' has no arrow; write it as SOURCE->TARGET, or A+B->TARGET", text)
  end
  local task = { domains = {} }
  for name in (sources .. "+"):gmatch("%s*(.-)%s*%+") do
    table.insert(task.domains, name)
  end
  task.name = table.concat(task.domains, "+") .. "->" .. target
  table.insert(task.domains, target)
  for _, name in ipairs(task.domains) do
    schema.known("domain", name, util.map(util.keys(dataset.domains), tostring))
  end
  return task
end

local function require_distinct(list, field, what, remedy)
  for _, group in ipairs(util.group(list, field)) do
    if #group > 1 then
      util.fail("the %s '%s' appears twice; %s", what, group[1][field], remedy)
    end
  end
end

-- Fills in a method's defaults and the digest of its code, or fails on a bad setting.
local function complete(method)
  method.settings, method.code = core.check_method(method)
  for _, axis in ipairs(method.search) do
    for _, value in ipairs(axis) do
      core.check_method { name = method.name, settings = { [axis.name] = value } }
    end
  end
  return method
end

local function parse_method(entry, folder)
  entry = type(entry) == "string" and { entry } or entry
  local method = { name = entry[1], settings = {}, search = {} }
  for _, key in ipairs(util.keys(entry)) do
    local own = grammar.entry[key]
    if own then
      own(entry[key], tostring(key))
      method[key == "search" and "grid" or key] = entry[key]
    else
      schema.scalar(entry[key], tostring(key))
      method.settings[tostring(key)] = util.text(entry[key])
    end
  end
  for i, name in ipairs(util.keys(method.grid or {})) do
    method.search[i] = util.merge(util.map(method.grid[name], util.text), { name = tostring(name) })
  end
  method.label = method.as or method.name
  if method.predictions and method.as and not method.name then
    return util.merge(method, { predictions = util.within(folder, method.predictions) })
  elseif method.predictions or not method.name then
    util.fail("start the entry with a method's name, or give `predictions` and `as` without one")
  end
  return complete(method)
end

-- A copy of `tree` with the value at the dotted path.
local function with(tree, path, value)
  local head, rest = path:match("^([^.]*)%.(.*)$")
  if not head then
    return util.merge(tree, { [path] = value })
  end
  local branch = type(tree[head]) == "table" and tree[head] or {}
  return util.merge(tree, { [head] = with(branch, rest, value) })
end

local function vary(part, key, value)
  local variant = { split = part.split, degrade = part.degrade, methods = part.methods }
  local section = key:match("^(split)%.") or key:match("^(degrade)%.")
  if section then
    variant = with(variant, key, value)
    grammar[section](variant[section], section)
  else
    local known = util.merge(table.unpack(util.map(part.methods, "settings")))
    schema.known("parameter", key, util.keys(known))
    variant.methods = util.map(part.methods, function(method)
      return method.settings[key] and complete(with(method, "settings." .. key, util.text(value)))
        or method
    end)
  end
  return util.merge(variant, { value = value, setting = key .. "=" .. util.text(value) })
end

local function check_split(part, split)
  if split.fixed and (not part.dataset.splits or split.source or split.target) then
    util.fail("'split.fixed' needs a data set with `splits`, and replaces 'source' and 'target'")
  end
  for _, task in ipairs(part.tasks) do
    for i, domain in ipairs(task.domains) do
      local role = i == #task.domains and "target" or "source"
      if type(split[role]) == "table" and not split[role][domain] then
        util.fail("'split.%s' gives no number for %s; add one", role, domain)
      end
    end
    if split.fixed and #task.domains > 2 then
      util.fail("fixed splits have one source, but the task %s has more", task.name)
    end
  end
end

local function read_dataset(spec, dataset)
  if type(dataset) == "string" then
    local path = shipped("data set", "configs/datasets", dataset, "lua")
    return util.merge({ title = dataset }, read(spec, path, grammar.dataset))
  end
  grammar.dataset(dataset, "dataset")
  return util.merge({ title = "declared in the spec" }, dataset)
end

local function expand(spec, raw)
  for _, key in ipairs { "dataset", "tasks", not raw.probe and "methods" or nil } do
    if not raw[key] then
      util.fail("the key '%s' is missing; add it", key)
    end
  end
  local part = util.merge(raw, { dataset = read_dataset(spec, raw.dataset), folder = spec.folder })
  part.tasks = util.map(raw.tasks, function(text) return parse_task(text, part.dataset) end)
  part.methods = util.map(raw.methods or {}, function(entry, i)
    return util.at(("methods[%d]"):format(i), parse_method, entry, spec.folder)
  end)
  require_distinct(part.tasks, "name", "task", "remove one")
  require_distinct(part.methods, "label", "method", 'tell them apart with `as = "another-name"`')
  for _, pair in ipairs(part.compare) do
    for _, label in ipairs(pair) do
      util.at("compare", schema.known, "method", label, util.map(part.methods, "label"))
    end
  end
  if part.probe then
    schema.known("probe", part.probe, util.keys(select(3, core.codes())))
    part.methods[1] = part.methods[1] or { label = part.probe, settings = {}, search = {} }
  end
  if raw.published then
    part.published = read(spec, shipped("printed table", "paper/published", raw.published, "lua"),
      grammar.published)
  end
  part.variants = not part.sweep
      and { { setting = "", split = part.split, degrade = part.degrade, methods = part.methods } }
    or util.map(part.sweep.values, function(value)
      return util.at("sweep", vary, part, part.sweep.key, value)
    end)
  require_distinct(part.variants, "setting", "sweep value", "remove one")
  for _, variant in ipairs(part.variants) do
    check_split(part, variant.split)
  end
  return part
end

local function expand_all(spec, raw, trials)
  local common = util.merge(DEFAULTS, raw, { name = "" })
  local fits = 0
  common.title, common.about = nil, nil
  spec.parts = util.map(raw.parts or { {} }, function(own)
    local keys = util.merge(common, own)
    if trials and trials ~= keys.trials and keys.trials > 1 then
      spec.quick, keys.trials = true, trials
    end
    local values = keys.sweep and #keys.sweep.values or 1
    fits = fits + keys.trials * values * #(keys.tasks or {}) * #(keys.methods or { keys.probe })
    if fits > MOST_FITS then
      util.fail("it asks for %d fits or more, and the limit is %d; use fewer trials, or split it",
        fits, MOST_FITS)
    end
    return own.name and util.at("part " .. own.name, expand, spec, keys) or expand(spec, keys)
  end)
  require_distinct(spec.parts, "name", "part", "rename one")
  if raw.plot then
    spec.plot = { script = shipped("plot", "experiments/plots", raw.plot[1], "gp"),
      height = raw.plot.height or 400 }
  end
end

-- `trials`, if given, replaces the count of each part that has several trials.
return function(path, vars, trials)
  local spec = { path = path, folder = util.folder_of(path), vars = vars, inputs = {} }
  spec.name = path:match("([^/]*)$"):gsub("%.lua$", "")
  local raw = read(spec, path, grammar.spec)
  spec.title, spec.about = raw.title or spec.name, raw.about
  util.at(path, expand_all, spec, raw, trials)
  return spec
end
