-- Reads a spec and everything that it names, checks it all, and expands it into parts, each with
-- its data sets, and one variant for each setting of its sweep.  No data is read here.
local command = require "command"
local core = require "core"
local evaluate = require "evaluate"
local grammar = require "grammar"
local places = require "places"
local schema = require "schema"
local sweep = require "sweep"
local tasks = require "tasks"
local util = require "util"

local MOST_FITS = 100000
local PAIRS = 3 -- of a set in a suite that lists no tasks
local DEFAULTS = { trials = 1, seed = 1, split = {}, degrade = {}, measures = {}, compare = {} }

-- Evaluates and checks a file, noting in the spec each file that was read.
local function read(spec, path, check)
  local value, files = evaluate(path, spec.folder, spec.vars)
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

local function require_distinct(list, field, what, remedy)
  for _, group in ipairs(util.group(list, field)) do
    if #group > 1 then
      util.fail("the %s '%s' appears twice; %s", what, group[1][field], remedy)
    end
  end
end

local function parse_method(entry, spec, regression)
  entry = type(entry) == "string" and { entry } or entry
  local method = { name = entry[1], settings = {}, search = {}, regression = regression }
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
  if method.scorer and not method.grid then
    util.fail("`scorer` says how to choose in a search; give `search`, or remove it")
  end
  method.label = method.as or method.name
  if #util.pick(method, { "name", "predictions", "command" }) ~= 1 or not method.label then
    util.fail("start the entry with a method's name, or give `as` and one of `command` and "
      .. "`predictions`")
  elseif method.name then
    return sweep.complete(method)
  elseif next(method.settings) or method.grid then
    util.fail("outside code has no parameters here; remove '%s'", next(method.settings) or "search")
  end
  return method.command and command.complete(method, spec.folder, spec.inputs)
    or util.merge(method, { predictions = util.within(spec.folder, method.predictions) })
end

local function check_split(set, split)
  if split.fixed and (not set.dataset.splits or split.source or split.target or split.drawn
      or split.rows) then
    util.fail("'split.fixed' needs a data set with `splits`, and replaces 'source', 'target', "
      .. "'drawn' and 'rows'")
  elseif split.drawn and split.target then
    util.fail("'split.drawn' and 'split.target' both give the target its labels; remove one")
  elseif split.narrow and not set.dataset.response then
    util.fail("'split.narrow' needs a data set with a `response`; for classes, use 'skewed'")
  elseif set.dataset.response and (split.skewed or split.unseen or split.classes) then
    util.fail("'split.skewed', 'unseen' and 'classes' need classes; for a response, use 'narrow'")
  elseif split.skewed and (split.classes or split.imbalance) then
    util.fail("'split.skewed' replaces 'classes' and 'imbalance'; remove it or them")
  end
  for _, task in ipairs(set.tasks or {}) do
    for i, domain in ipairs(task.domains) do
      local role = tasks.role(task, i)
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
    spec.datasets[dataset] = spec.datasets[dataset] or read(spec, path, grammar.dataset)
    return util.merge({ title = dataset }, spec.datasets[dataset])
  end
  grammar.dataset(dataset, "dataset")
  return util.merge({ title = "declared in the spec" }, dataset)
end

-- A set is a data set with its `tasks`, or with the number of `pairs` to draw once it is read.
local function read_set(spec, raw, name)
  local set = { name = name, dataset = read_dataset(spec, raw.dataset), group = raw.group,
    split = name and raw.split, among = raw.among,
    pairs = not raw.tasks and (raw.pairs or PAIRS) or nil }
  if raw.stream and (raw.tasks or raw.pairs) then
    util.fail("'stream' replaces 'tasks' and 'pairs'; remove it or them")
  elseif raw.stream then
    set.tasks, set.pairs = { tasks.stream(raw.stream, set) }, nil
  elseif raw.tasks then
    set.tasks = util.map(raw.tasks, function(text) return tasks.parse(text, set) end)
    require_distinct(set.tasks, "name", "task", "remove one")
  end
  return set
end

-- A part that is no suite has one set, without a name.
local function read_sets(spec, raw)
  if not raw.sets then
    return { read_set(spec, raw) }
  elseif raw.dataset or raw.tasks or raw.published then
    util.fail("'sets' replaces 'dataset' and 'tasks', and has no 'published'; remove it or them")
  end
  local sets = util.map(raw.sets, function(own, i)
    local name = own.name or type(own.dataset) == "string" and own.dataset
      or util.fail("sets[%d] declares its data set in place, so give it a `name`", i)
    return util.at("set " .. name, read_set, spec, util.merge({ pairs = raw.pairs }, own), name)
  end)
  require_distinct(sets, "name", "set", 'tell them apart with `name = "another-name"`')
  return sets
end

local function check_labels(part)
  local function check(key, labels)
    for _, label in ipairs(labels) do
      util.at(key, schema.known, "method", label, util.map(part.methods, "label"))
    end
  end
  for _, pair in ipairs(part.compare) do
    check("compare", pair)
  end
  check("baseline", { part.baseline })
  check("peers", part.peers or {})
  if (part.baseline or part.peers) and not part.suite then
    util.fail("'baseline' and 'peers' belong to a suite; list its data sets in 'sets'")
  end
end

-- Each entry says how it follows a stream, and only there.
local function check_streams(part)
  for _, set in ipairs(part.sets) do
    local stream, split = set.tasks and set.tasks[1].stream, util.merge(part.split, set.split)
    for _, method in ipairs(part.methods) do
      if stream and not (method.follow and method.name) or method.follow and not stream then
        util.fail("'%s': in a `stream`, and only there, an entry has a method's name and `follow`",
          method.label)
      end
    end
    if stream and (split.holdout or split.fixed or part.probe or part.degrade.test) then
      util.fail("a `stream` takes no 'split.holdout', 'split.fixed', 'degrade.test' or 'probe'")
    end
  end
end

local function expand(spec, raw)
  local given = { dataset = raw.dataset or raw.sets, methods = raw.methods or raw.probe,
    tasks = raw.tasks or raw.pairs or raw.sets or raw.stream }
  for _, key in ipairs { "dataset", "tasks", "methods" } do
    if not given[key] then
      util.fail("the key '%s' is missing; add it", key)
    end
  end
  local part = util.merge(raw,
    { sets = read_sets(spec, raw), suite = raw.sets ~= nil, folder = spec.folder })
  part.regression = part.sets[1].dataset.response and true
  for _, set in ipairs(part.sets) do
    if (set.dataset.response and true) ~= part.regression then
      util.fail("some sets have a `response` and some have classes; give each kind its own part")
    end
  end
  if part.regression and (raw.probe or raw.published) then
    util.fail("'probe' and 'published' are for classes; remove them")
  end
  part.methods = util.map(raw.methods or {}, function(entry, i)
    return util.at(("methods[%d]"):format(i), parse_method, entry, spec, part.regression)
  end)
  require_distinct(part.methods, "label", "method", 'tell them apart with `as = "another-name"`')
  check_labels(part)
  check_streams(part)
  if type(part.probe) == "table" then
    part.probe, part.probe_words = part.probe[1], { table.unpack(part.probe, 2) }
  end
  if part.probe then
    schema.known("probe", part.probe, util.keys(select(3, core.codes())))
    part.methods[1] = part.methods[1] or { label = part.probe, settings = {}, search = {} }
  end
  if raw.published then
    part.published = read(spec, shipped("printed table", "paper/published", raw.published, "lua"),
      grammar.published)
  end
  part.axes = sweep.axes(raw.sweep)
  part.variants = util.at("sweep", sweep.variants, part)
  require_distinct(part.variants, "setting", "sweep value", "remove one")
  for _, variant in ipairs(part.variants) do
    for _, set in ipairs(part.sets) do
      check_split(set, util.merge(variant.split, set.split))
    end
  end
  return part
end

local function fits_of(keys)
  local count = 0
  for _, set in ipairs(keys.sets or { keys }) do
    local listed = set.stream or set.tasks
    count = count + (listed and #listed or set.pairs or keys.pairs or PAIRS)
  end
  for _, axis in ipairs(sweep.axes(keys.sweep)) do
    count = count * #axis.values
  end
  return count * keys.trials * #(keys.methods or { keys.probe })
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
    fits = fits + fits_of(keys)
    if fits > MOST_FITS then
      util.fail("it asks for %d fits or more, and the limit is %d; use fewer trials, or split it",
        fits, MOST_FITS)
    end
    return own.name and util.at("part " .. own.name, expand, spec, keys) or expand(spec, keys)
  end)
  require_distinct(spec.parts, "name", "part", "rename one")
  spec.timed, spec.plot = raw.timed, util.merge(raw.plot)
  spec.plot.script = spec.plot[1] and shipped("plot", "experiments/plots", spec.plot[1], "gp")
end

-- `trials`, if given, replaces the count of each part that has several trials.
return function(path, vars, trials)
  local spec = { path = path, folder = util.folder_of(path), vars = vars, inputs = {},
    datasets = {} }
  spec.name = path:match("([^/]*)$"):gsub("%.lua$", "")
  local raw = read(spec, path, grammar.spec)
  spec.title, spec.about = raw.title or spec.name, raw.about
  util.at(path, expand_all, spec, raw, trials)
  return spec
end
