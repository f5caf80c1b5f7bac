-- Scores predictions that other code made on our exported splits.
local core = require "core"
local records = require "records"
local util = require "util"

local outside = {}

local function key(part, setting, task, trial, row)
  return table.concat({ part or "", setting or "", task, util.text(tonumber(trial)),
    util.text(tonumber(row)) }, "\0")
end

local answers_in = util.remember(function(path)
  local answers = {}
  for i, r in ipairs(records.read(path, "task", "trial", "row", "label")) do
    local k = key(r.part, r.setting, r.task, r.trial, r.row)
    if answers[k] then
      util.fail("%s: record %d answers %s, trial %s, row %s a second time; keep one",
        path, i, r.task, r.trial, r.row)
    end
    answers[k] = r.label
  end
  return answers
end)

function outside.score(job)
  local path, cell, test = job.method.predictions, job.cell, job.split.test
  local answers, right, given = answers_in(path), 0, {}
  for i, row in ipairs(test.rows) do
    local number, truth = test.domain.numbers[row], test.domain.labels[row]
    given[i] = answers[key(cell.part, cell.setting, cell.task, job.trial, number)]
      or util.fail("%s: has no label for %s, trial %d, row %d; answer each test row of the "
        .. "splits file, counting rows and trials from 1", path, cell.task, job.trial, number)
    if given[i] == truth or (tonumber(truth) and tonumber(given[i]) == tonumber(truth)) then
      right = right + 1
    end
  end
  return { accuracy = { columns = 1, 100 * right / #test.rows },
    predictions = core.hash(table.concat(given, "\n")):sub(1, 16) }
end

return outside
