-- Writes all the files of a finished run.  docs/specs.md lists them.
local core = require "core"
local plot = require "plot"
local records = require "records"
local render = require "render"
local scores = require "scores"
local split = require "split"
local summary = require "summary"
local util = require "util"

local function result_records(results, part)
  return util.map(part.rows, function(r)
    return util.merge(summary.rounded(r), { note = results.quick and "quick look" })
  end)
end

local function entries(result, prefix, separator)
  return table.concat(util.map(util.keys(result), function(key)
    local name = key:match("^" .. prefix .. "(.*)")
    return name and name .. "=" .. result[key]
  end), separator)
end

local function trial_records(part)
  local list = {}
  for _, cell in ipairs(part.cells) do
    for trial, job in ipairs(cell.jobs) do
      local result = job.result or {}
      list[#list + 1] = util.merge(cell, { trial = trial, error = job.error,
        accuracy = result.accuracy and ("%.4f"):format(result.accuracy[1]),
        rmse = result.rmse and ("%.6g"):format(result.rmse[1]),
        seconds = result.seconds, predictions = result.predictions,
        settings = entries(result, "set_", " "),
        notes = entries(result, "note_", "; ") })
    end
  end
  return list
end

local function split_records(part)
  local list = {}
  for _, drawn in ipairs(part.splits) do
    local fingerprint = split.fingerprint(drawn.split)
    local function add(role, selection)
      local numbers = util.pick(selection.domain.numbers, selection.rows)
      list[#list + 1] = numbers[1] and util.merge(drawn, { domain = selection.domain.name,
        role = role, rows = table.concat(numbers, " "), split = fingerprint })
    end
    for _, domain in ipairs(drawn.split) do
      add("labelled", domain.labelled)
      add("unlabelled", domain.unlabelled)
    end
    add("test", drawn.split.test)
  end
  return list
end

local function comparison_records(part)
  return util.map(part.comparisons, function(c)
    local record = util.merge({ task = "all" }, c)
    for _, field in ipairs { "difference", "low", "high", "p", "holm" } do
      record[field] = c[field] and ("%.4g"):format(c[field])
    end
    return record
  end)
end

local function suite_records(part, field)
  return util.map(part.suite and part.suite[field] or {}, function(r)
    local test = not r.set and util.filter(part.suite.tests, function(t)
      return t.group == r.group and t.setting == r.setting
    end)[1]
    return util.merge(summary.all_rounded(r.values), r,
      { part = part.name, friedman_p = test and test.p and ("%.4g"):format(test.p) or nil })
  end)
end

-- Each table of some results, with its name among the spec's files and the words for its caption.
local function floats(results)
  local list = {}
  local function add(tables, part)
    for _, t in ipairs(tables or {}) do
      list[#list + 1] = { table = t, name = util.words({ part.name or "", t.id or "" }, "."),
        words = util.words({ results.quick and "Quick look" or "", results.title,
          part.title or part.name }, ". ") }
    end
  end
  add(results.overview, {})
  for _, part in ipairs(results.parts or {}) do
    add(part.tables, part)
  end
  return list
end

-- Replaces the tables of the last run, which may have had other parts.
local function write_floats(results, base)
  local last = loadfile(base .. ".results.lua", "t", {})
  for _, float in ipairs(floats(last and last() or {})) do
    os.remove(("%s.table.%s.tex"):format(base, (float.name:gsub("/", ""))))
  end
  for _, float in ipairs(floats(results)) do
    local label = (results.name .. "." .. float.name):gsub("[^%w]", "-")
    core.write(("%s.table.%s.tex"):format(base, float.name),
      render.float(float.table, float.words, label))
  end
end

-- Returns a remark, or nil.
return function(spec, results, base)
  local function write(extension, columns, parts, records_of, ...)
    if not columns then
      return os.remove(base .. extension)
    end
    local list = {}
    for _, part in ipairs(parts) do
      util.append(list, records_of(part, ...))
    end
    records.write(base .. extension, columns, list)
  end
  local values = {}
  for _, suite in ipairs(util.map(results.parts, "suite")) do
    util.append(values, util.filter(suite.names, function(n) return not util.find(values, n) end))
  end
  write(".csv", util.append({ "task", "method", "trials", "mean", "sd", "published", "verdict",
    "published_sd", "unlabelled", "part", "setting", "measure", "round", "note" },
    values[1] and util.append(util.append({ "set" }, scores.names), { "harmed" }) or {}),
    results.parts, function(part) return result_records(results, part) end)
  write(".sets.csv", values[1] and util.append({ "part", "setting", "set", "group", "method",
    "tasks" }, values), results.parts, suite_records, "sets")
  write(".summary.csv", values[1] and util.append(util.append({ "part", "setting", "group",
    "method", "sets" }, values), { "best_peer", "friedman_p" }),
    results.parts, suite_records, "groups")
  write(".trials.csv", util.append({ "task", "method", "trial", "accuracy", "part", "setting",
    "predictions", "settings", "notes", "error" },
    util.map(spec.parts, "regression")[1] and { "rmse" } or {}), spec.parts, trial_records)
  write(".times.csv", spec.timed and { "task", "method", "trial", "seconds", "part", "setting",
    "set" }, spec.parts, trial_records)
  write(".splits.csv", { "task", "trial", "domain", "role", "part", "setting", "rows", "split" },
    spec.parts, split_records)
  write(".comparisons.csv", { "first", "second", "task", "difference", "low", "high", "p", "holm",
    "part", "setting" }, results.parts, comparison_records)
  core.write(base .. ".md", render.results(results, "md"))
  core.write(base .. ".tex", render.results(results, "tex"))
  write_floats(results, base)
  core.write(base .. ".results.lua", "return " .. util.serialise(results) .. "\n")
  return plot(spec, results, base)
end
