-- `dadl run`: from a spec to its reports.  Returns what to print; why to fail, if at all; and
-- any warnings.
local core = require "core"
local dataset = require "dataset"
local export = require "export"
local outside = require "outside"
local places = require "places"
local plan = require "plan"
local protocol = require "protocol"
local read_spec = require "spec"
local render = require "render"
local replay = require "replay"
local schema = require "schema"
local slice = require "slice"
local suite_tables = require "suite_tables"
local summary = require "summary"
local tables = require "tables"
local util = require "util"
local write_outputs = require "outputs"

local MOST_SHOWN = 5 -- of the failures, or of the classes in a warning

local function keep_methods(spec, list)
  local wanted, known = {}, {}
  for _, part in ipairs(spec.parts) do
    util.append(known, part.methods)
  end
  for label in list:gmatch("[^,]+") do
    util.at(spec.path, schema.known, "method", label, util.distinct(known, "label"))
    wanted[label] = true
  end
  spec.parts = util.filter(spec.parts, function(part)
    for _, variant in ipairs(part.variants) do
      variant.methods = util.filter(variant.methods, function(m) return wanted[m.label] end)
    end
    return part.variants[1].methods[1]
  end)
  spec.plot.script = nil
end

local function needs(spec)
  local names = {}
  for _, part in ipairs(spec.parts) do
    for _, name in ipairs(dataset.fetches(part)) do
      names[name .. "\n"] = true
    end
  end
  return table.concat(util.keys(names))
end

local function failures_of(groups)
  local failures = {}
  for _, group in ipairs(groups) do
    util.append(failures, util.map(group, function(job)
      local c = job.cell
      local place = util.words({ c.part, c.setting, c.task, c.method }, ", ")
      return job.error and ("%s, trial %d: %s"):format(place, job.trial, job.error)
    end))
  end
  return failures
end

local function warnings_of(spec)
  local warnings = {}
  for _, part in ipairs(spec.parts) do
    for _, same_task in ipairs(util.group(part.splits or {}, "task")) do
      local classes = {}
      for _, drawn in ipairs(same_task) do
        classes = util.merge(classes, util.set(drawn.split.untested))
      end
      classes = util.keys(classes)
      warnings[#warnings + 1] = classes[1] and ("%s: a split leaves no test rows of class %s%s, so "
        .. "no score covers it"):format(util.words({ part.name, same_task[1].task }, ", "),
        table.concat(util.first(classes, MOST_SHOWN), ", "),
        #classes > MOST_SHOWN and ", ..." or "")
    end
  end
  return util.append(warnings, outside.warnings())
end

local function complaint(failures)
  return failures[1] and ("%d trials failed:\n  %s%s"):format(#failures,
    table.concat(util.first(failures, MOST_SHOWN), "\n  "),
    #failures > MOST_SHOWN and "\n  ..." or "")
end

-- A job's shard follows from its digest, so that costly methods spread evenly.
local function shard_of(group, shards)
  return tonumber(group[1].path:match("(%x%x%x%x%x%x%x%x)%.lua$"), 16) % shards + 1
end

local function require_shards(spec, missing, shards)
  local lost = {}
  for _, group in ipairs(missing) do
    lost[shard_of(group, shards)] = true
  end
  lost = util.keys(lost)
  if lost[1] then
    util.fail("%s: %d trials are missing; lost shards: %s (of %d).\nRedo each alone, as in: "
      .. "dadl run %s --shard %d/%d", spec.path, #missing, table.concat(lost, ","), shards,
      spec.path, lost[1], shards)
  end
end

local function gather(spec, failures, whole)
  local results = { name = spec.name, title = spec.title, about = spec.about, failures = failures,
    warnings = warnings_of(spec), inputs = {} }
  if spec.quick or not whole then
    results.quick = "Quick look: not the spec's full protocol, and not to be quoted or verified."
  end
  -- The texts that these results came from, so that the report can tell when they are stale.
  for _, path in ipairs(spec.inputs) do
    local inside = path:sub(1, #places.home + 1) == places.home .. "/"
    results.inputs[inside and path:sub(#places.home + 2) or path] = core.read(path)
  end
  results.parts = util.map(spec.parts, function(part)
    local numbers = summary.of(part,
      part.rows or util.at(spec.path, summary.rows, part, whole and not failures[1]))
    return util.merge(numbers,
      { tables = tables(numbers), protocol = not part.rows and protocol(part) or nil })
  end)
  results.overview = suite_tables.of_spec(results.parts)
  return results
end

return function(arguments)
  local vars = {}
  for name, value in pairs(arguments) do
    if name:match("^var ") then
      vars[name:sub(5)] = value
    end
  end
  places.data, places.cache = arguments.data or places.data, arguments.cache or places.cache
  local spec = read_spec(arguments.spec, vars, tonumber(arguments.trials))
  if arguments.methods then
    keep_methods(spec, arguments.methods)
  end
  if arguments.slice then
    slice.cut(spec)
  end
  if arguments.needs then
    return needs(spec)
  end

  if arguments.export then
    return export(spec, arguments.export)
  end

  local base = arguments.out .. "/" .. spec.name
  if arguments.replay then
    replay(spec, arguments.replay)
    local results = gather(spec, {}, true)
    core.make_folder(arguments.out)
    core.write(base .. ".results.lua", "return " .. util.serialise(results) .. "\n")
    return render.results(results, "terminal")
  end

  outside.last_splits = base .. ".splits.csv"
  local groups = plan.lay_out(spec)
  local shard, shards = tonumber(arguments.shard), tonumber(arguments.shards)
  if shard then
    groups = util.filter(groups, function(group) return shard_of(group, shards) == shard end)
  else
    core.make_folder(arguments.out)
  end
  local missing = plan.recall(groups)
  if shards and not shard then
    require_shards(spec, missing, shards)
  end
  plan.compute(missing, tonumber(arguments.jobs))
  local failures = failures_of(groups)
  local tally = ("%d trials computed, %d from the cache."):format(#missing, #groups - #missing)
  if shard then
    return ("Shard %d of %d: %s\n"):format(shard, shards, tally), complaint(failures)
  elseif arguments.slice then
    slice.write(spec, base .. ".slice.csv")
    return ("%s Wrote %s.slice.csv\n"):format(tally, base), complaint(failures)
  end

  local results = gather(spec, failures, not arguments.methods)
  local remark = write_outputs(spec, results, base)
  return ("%s\n%s Wrote %s.*\n%s"):format(render.results(results, "terminal"), tally, base,
    remark and remark .. "\n" or ""), complaint(failures),
    table.concat(util.map(results.warnings, function(warning)
      return "dadl: warning: " .. render.one_line(warning) .. "\n"
    end))
end
