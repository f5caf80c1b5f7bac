-- Gives a spec's parts the rows of a file of results, in place of running them, so that the report
-- can be built from tests/reference/ with no data.  The file has means and no trials, so there are
-- no protocols, and no tests within a task.
local records = require "records"
local scores = require "scores"
local util = require "util"

local function row_of(record, part)
  local row = { part = record.part, task = record.task, method = record.method,
    setting = record.setting, measure = record.measure }
  for _, name in ipairs { "trials", "mean", "sd", "published", "published_sd", "round" } do
    row[name] = tonumber(record[name])
  end
  for _, name in ipairs { "verdict", "unlabelled", "set" } do
    row[name] = record[name] ~= "" and record[name] or nil
  end
  row.sd = row.trials > 1 and row.sd or nil
  row.scores = part.suite and row.measure == scores.main(part).name and {} or nil
  for _, name in ipairs(row.scores and scores.names or {}) do
    row.scores[name] = tonumber(record[name])
  end
  local variant = util.filter(part.variants, function(v) return v.setting == row.setting end)[1]
    or util.fail("the spec has no setting '%s'; write the file afresh", row.setting)
  return util.merge(row, { value = variant.value, series = variant.series })
end

local function replay(part, lines)
  part.rows = util.map(lines, function(r) return r.part == part.name and row_of(r, part) or nil end)
  part.tasks = util.map(util.group(part.rows, "task"), function(rows)
    return { name = rows[1].task, set = rows[1].set }
  end)
  for _, set in ipairs(part.sets) do
    set.tasks = util.filter(part.tasks, function(task) return task.set == set.name end)
  end
  part.cells = util.map(part.rows, function(row)
    return row.measure == scores.main(part).name
      and util.merge(row, { jobs = { { result = { [row.measure] = { row.mean } } } } }) or nil
  end)
  local have = util.set(util.map(part.rows, "method"))
  for _, method in ipairs(part.methods) do
    if not have[method.label] then
      util.fail("has no row of %s; write it afresh", util.words({ part.name, method.label }, ", "))
    end
  end
end

return function(spec, path)
  local lines = records.read(path, "part", "setting", "task", "method", "measure", "trials")
  for _, part in ipairs(spec.parts) do
    util.at(path, replay, part, lines)
  end
end
