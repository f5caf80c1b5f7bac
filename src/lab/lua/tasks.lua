-- A task is { name =, domains = { sources..., target }, set = }.  In a suite, `set` is the name of
-- its data set, with which its own name then starts: "wine:red->white".
local dataset = require "dataset"
local schema = require "schema"
local util = require "util"

local tasks = {}

-- With less, no method that learns from the source can do well, and the pair tells nothing.
local LEAST_COVER = 0.7

local function task_of(domains, set)
  local name = table.concat(domains, "+", 1, #domains - 1) .. "->" .. domains[#domains]
  return { name = set.name and set.name .. ":" .. name or name, domains = domains, set = set.name }
end

local function check_names(domains, set)
  for _, name in ipairs(set.dataset.domains and domains or {}) do
    schema.known("domain", name, util.map(util.keys(set.dataset.domains), tostring))
  end
end

-- A stream's domains are its source and then its batches.  It is named after its two ends.
function tasks.stream(domains, set)
  if #domains < 2 then
    util.fail("'stream' needs a source and at least one batch")
  end
  check_names(domains, set)
  return util.merge(task_of({ domains[1], domains[#domains] }, set),
    { domains = domains, stream = true })
end

function tasks.parse(text, set)
  local sources, target = text:match("^%s*(.-)%s*%->%s*(.-)%s*$")
  if not sources then
    util.fail("the task '%s' has no arrow; write it as SOURCE->TARGET, or A+B->TARGET", text)
  end
  local domains = {}
  for name in (sources .. "+"):gmatch("%s*(.-)%s*%+") do
    table.insert(domains, name)
  end
  table.insert(domains, target)
  check_names(domains, set)
  return task_of(domains, set)
end

-- The share of the target's labelled rows whose class the source has.
local function cover(source, target)
  local known = util.set(util.pick(source.labels, source.train))
  local labels = util.filter(util.pick(target.labels, target.test or target.train),
    function(label) return label ~= "" end)
  return #util.filter(labels, function(label) return known[label] end) / math.max(#labels, 1)
end

-- Up to set.pairs ordered pairs of these domains, at random among those with enough cover.
function tasks.draw(set, names, open, seed)
  local all, drawn = {}, {}
  for _, source in ipairs(names) do
    for _, target in ipairs(names) do
      all[#all + 1] = source ~= target and { source, target } or nil
    end
  end
  for _, pair in ipairs(util.shuffled(all, util.seed(seed, "pairs", set.name or ""))) do
    if #drawn < set.pairs and cover(open(pair[1], 1), open(pair[2], 1)) > LEAST_COVER then
      drawn[#drawn + 1] = task_of(pair, set)
    end
  end
  table.sort(drawn, function(a, b) return a.name < b.name end)
  return drawn[1] and drawn or util.fail("no domain has the classes of over %g %% of another's "
    .. "rows; check the labels, or list `tasks`", 100 * LEAST_COVER)
end

-- Reads a part's data.  Gives each set its `open` and its `tasks`, and the part all its `tasks`.
function tasks.settle(part)
  local function settle(set)
    local names
    set.open, names = dataset.open(set, part)
    for _, name in ipairs(set.among or {}) do
      util.at("among", schema.known, "domain", name, names)
    end
    set.tasks = set.tasks or tasks.draw(set, set.among or names, set.open, part.seed)
    return set.tasks
  end
  part.tasks = {}
  for _, set in ipairs(part.sets) do
    util.append(part.tasks, set.name and util.at("set " .. set.name, settle, set) or settle(set))
  end
end

function tasks.role(task, place)
  return (place == #task.domains or task.stream and place > 1) and "target" or "source"
end

function tasks.set_of(part, task)
  return util.filter(part.sets, function(set) return set.name == task.set end)[1]
end

return tasks
