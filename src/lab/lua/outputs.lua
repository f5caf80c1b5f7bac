-- Writes all the files of a finished run.  docs/specs.md lists them.
local core = require "core"
local plot = require "plot"
local records = require "records"
local render = require "render"
local summary = require "summary"
local util = require "util"

local function rounded(measure, value)
  return value and (summary.is_percent(measure) and "%.2f" or "%.5g"):format(value)
end

local function result_records(results, part)
  return util.map(part.rows, function(r)
    return util.merge(r, { mean = rounded(r.measure, r.mean), note = results.quick and "quick look",
      sd = r.mean and rounded(r.measure, r.sd or 0) })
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
        predictions = result.predictions, settings = entries(result, "set_", " "),
        notes = entries(result, "note_", "; ") })
    end
  end
  return list
end

local function split_records(part)
  local list = {}
  for _, drawn in ipairs(part.splits) do
    local function add(role, selection)
      local numbers = util.pick(selection.domain.numbers, selection.rows)
      list[#list + 1] = numbers[1] and util.merge(drawn,
        { domain = selection.domain.name, role = role, rows = table.concat(numbers, " ") })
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

-- Returns a remark, or nil.
return function(spec, results, base)
  local function write(extension, columns, parts, records_of)
    local list = {}
    for _, part in ipairs(parts) do
      util.append(list, records_of(part))
    end
    records.write(base .. extension, columns, list)
  end
  write(".csv", { "task", "method", "trials", "mean", "sd", "published", "verdict", "published_sd",
    "unlabelled", "part", "setting", "measure", "round", "note" },
    results.parts, function(part) return result_records(results, part) end)
  write(".trials.csv", { "task", "method", "trial", "accuracy", "part", "setting", "predictions",
    "settings", "notes", "error" }, spec.parts, trial_records)
  write(".splits.csv", { "task", "trial", "domain", "role", "part", "setting", "rows" },
    spec.parts, split_records)
  write(".comparisons.csv", { "first", "second", "task", "difference", "low", "high", "p", "holm",
    "part", "setting" }, results.parts, comparison_records)
  core.write(base .. ".md", render.results(results, "md"))
  core.write(base .. ".tex", render.results(results, "tex"))
  core.write(base .. ".results.lua", "return " .. util.serialise(results) .. "\n")
  return plot(spec, results, base)
end
