-- From the trials of a part to its numbers.
--   rows         { task, method, setting, value, series, measure, round, trials, mean, sd,
--                  published, published_sd, verdict, unlabelled }
--   means        the same, averaged over the tasks, with no `task`
--   quoted       { task, method, published, published_sd } of printed rows that we do not compute
--   comparisons  see comparisons.lua
--   suite        see suite.lua.  A suite's rows also have `set`, and those of accuracy `scores`.
local comparisons = require "comparisons"
local schema = require "schema"
local scores = require "scores"
local suite = require "suite"
local tasks = require "tasks"
local util = require "util"

local summary = {}

local VERDICT_POINTS = 2

local function printed(published, name, task)
  local column = published and util.find(published.tasks, task)
  for _, row in ipairs(column and published.rows or {}) do
    if row[1] == name then
      return row.mean[column] or nil, row.sd and row.sd[column] or nil
    end
  end
end

local function printed_name(method)
  return method.published == nil and method.label or method.published
end

local function verdict(row, stand_in)
  if stand_in then
    return "stand-in"
  elseif not row.published then
    return nil
  elseif math.abs(row.mean - row.published) <= math.max(VERDICT_POINTS, row.published_sd or 0) then
    return "reproduced"
  end
  return row.mean > row.published and "higher" or "lower"
end

-- One row for a number, and one a round for a series.
local function rows_of(part, cell, measure)
  local results = util.map(cell.jobs, "result")
  local series = util.map(results, measure)
  local main = measure == scores.main(part).name
  local longest = main and cell.entry.label ~= part.probe and 1 or 0
  for _, values in ipairs(series) do
    longest = math.max(longest, type(values) == "table" and #values or 0)
  end
  local rows = {}
  for k = 1, longest do
    local values = util.map(series, function(s) return s[k] == s[k] and s[k] or nil end) -- no NaN
    local row = { part = cell.part, task = cell.task, method = cell.method, setting = cell.setting,
      value = cell.value, series = cell.series, set = cell.set, measure = measure, trials = #values,
      round = (longest > 1 or measure:match("_by_round$")) and k - 1 or nil,
      unlabelled = results[1] and results[1].unlabelled }
    row.mean, row.sd = util.moments(values)
    if main then
      row.published, row.published_sd = printed(part.published, printed_name(cell.entry), cell.task)
      row.verdict = #results < #cell.jobs and "failed"
        or verdict(row, tasks.set_of(part, cell).dataset.stand_in or cell.entry.stand_in)
      row.scores = (part.suite or part.sliced) and scores.means(results) or nil
    end
    rows[#rows + 1] = (row.mean or row.verdict) and row or nil
  end
  return rows
end

-- Over the tasks of each set and then over the sets, and only where every task has a value.
local function complete_mean(group, field, count)
  if #util.map(group, field) == count then
    return scores.mean(group[1].measure, util.map(util.group(group, "set"), function(set)
      return scores.mean(set[1].measure, util.map(set, field))
    end))
  end
  return nil
end

local function means_of(rows, count)
  return util.map(util.group(rows, "method", "setting", "measure", "round"), function(group)
    local r = group[1]
    local mean = { method = r.method, setting = r.setting, value = r.value, series = r.series,
      measure = r.measure, round = r.round, unlabelled = r.unlabelled,
      mean = complete_mean(group, "mean", count),
      published = complete_mean(group, "published", count) }
    return (mean.mean or mean.published) and mean or nil
  end)
end

local function quoted_rows(part)
  local computed, quoted = util.map(part.methods, function(m) return printed_name(m) or nil end), {}
  for _, row in ipairs(part.published and part.published.rows or {}) do
    for _, task in ipairs(util.find(computed, row[1]) and {} or part.tasks) do
      local mean, sd = printed(part.published, row[1], task.name)
      quoted[#quoted + 1] = mean and { task = task.name, method = row[1], setting = "",
        measure = "accuracy", published = mean, published_sd = sd }
    end
  end
  return quoted
end

-- The names of the numbers that a part's trials gave.
local function available(part)
  local names = {}
  for _, cell in ipairs(part.cells) do
    for name, value in pairs(cell.jobs[1].result or {}) do
      names[name] = type(value) == "table" or nil
    end
  end
  return util.keys(names)
end

-- `whole` says that all the spec's methods ran, so that each measure must have come from one.
function summary.rows(part, whole)
  local rows, main = {}, scores.main(part).name
  for _, measure in ipairs(util.append({ main }, part.measures)) do
    if whole and measure ~= main then
      schema.known("measure", measure, available(part))
    end
    for _, cell in ipairs(part.cells) do
      util.append(rows, rows_of(part, cell, measure))
    end
  end
  return rows
end

function summary.of(part, rows)
  local quoted = quoted_rows(part)
  return {
    name = part.name, title = part.title, about = part.about, trials = part.trials,
    tasks = util.map(part.tasks, "name"), sweep = part.axes[1] and part.axes[1].key,
    axes = part.axes, regression = part.regression,
    stand_in = not part.suite and part.sets[1].dataset.stand_in or nil,
    source = part.published and part.published.source,
    rows = rows, quoted = quoted, comparisons = comparisons(part),
    suite = part.suite and suite(part, rows) or nil,
    means = means_of(util.append(util.first(rows, #rows), quoted), #part.tasks),
  }
end

function summary.same_cell(a, b)
  return a.task == b.task and a.method == b.method and a.setting == b.setting
end

function summary.is_percent(measure)
  return measure == "accuracy" or measure == "coverage" or measure:match("_by_round$") ~= nil
    or util.find(scores.names, measure) ~= nil
end

local function rounded(measure, value)
  return value and (summary.is_percent(measure) and "%.2f" or "%.5g"):format(value)
end

function summary.all_rounded(values)
  local texts = {}
  for name, value in pairs(values or {}) do
    texts[name] = rounded(util.find({ "harmed", "rank", "margin" }, name) and "accuracy" or name,
      value)
  end
  return texts
end

-- A row as a file of results has it.
function summary.rounded(row)
  return util.merge(row, summary.all_rounded(row.scores), { mean = rounded(row.measure, row.mean),
    sd = row.mean and rounded(row.measure, row.sd or 0) })
end

return summary
