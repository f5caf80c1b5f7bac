-- Scores predictions that other code made on our exported splits, and refuses those that were made
-- on others.
--
-- A file says which split it answers in the column `split`.  Without that column, its rows are the
-- only evidence, and a target without labels has the same test rows under every seed.  Such a file
-- is therefore held to the split that it was first scored on, or else to that of the last run.
local core = require "core"
local places = require "places"
local records = require "records"
local split = require "split"
local util = require "util"

-- `last_splits` is the path of the last run's NAME.splits.csv.
local outside = {}

local unproven = {}

local function trial_key(r)
  return table.concat({ r.part or "", r.setting or "", r.task, util.text(tonumber(r.trial)) }, "\0")
end

-- For each trial: its records by row.
local answers_in = util.remember(function(path)
  local trials = {}
  for i, r in ipairs(records.read(path, "task", "trial", "row", "label")) do
    local answers, row = trials[trial_key(r)] or {}, util.text(tonumber(r.row))
    if answers[row] then
      util.fail("%s: record %d answers %s, trial %s, row %s a second time; keep one",
        path, i, r.task, r.trial, r.row)
    end
    trials[trial_key(r)], answers[row] = answers, r
  end
  return trials
end)

local splits_in = util.remember(function(path)
  local fingerprints = {}
  for _, r in ipairs(core.exists(path) and records.read(path, "task", "trial") or {}) do
    fingerprints[trial_key(r)] = r.split
  end
  return fingerprints
end)

local digest_of = util.remember(function(path) return core.hash(core.read(path)) end)

local function refuse(job, evidence)
  util.fail("%s: its answers for %s, trial %d were made for another seed or split (%s); make them "
    .. "afresh from this spec's splits, and copy the column `split` into them",
    job.method.predictions, job.cell.task, job.trial, evidence)
end

local function require_same_split(job, key, given)
  local path, ours = job.method.predictions, split.fingerprint(job.split)
  for _, record in ipairs(given[1].split and given or {}) do
    if record.split ~= ours then
      refuse(job, ("they name %s, and this is %s"):format(record.split, ours))
    end
  end
  if given[1].split then
    return
  end
  local memo = ("%s/%s.split"):format(places.cache, util.digest(digest_of(path), key))
  if core.exists(memo) then
    if core.read(memo) ~= ours then
      refuse(job, "they were scored on another before")
    end
  elseif (splits_in(outside.last_splits)[key] or ours) ~= ours then
    refuse(job, outside.last_splits .. " lists another")
  else
    core.make_folder(places.cache)
    core.write(memo, ours)
  end
  unproven[path] = unproven[path] or #job.split[#job.split].labelled.rows == 0 or nil
end

-- The class of each answer.  A label that is no class gets a number of its own.
local function classes_of(given, names)
  local number, count = {}, #names
  for i, name in ipairs(names) do
    number[tonumber(name) or name] = i
  end
  for i, name in ipairs(names) do
    number[name] = i
  end
  local classes = util.map(given, function(record)
    if not (number[record.label] or number[tonumber(record.label)]) then
      count = count + 1
      number[record.label] = count
    end
    return number[record.label] or number[tonumber(record.label)]
  end)
  return classes, count
end

local function confidences_of(given, path)
  return given[1].confidence and util.map(given, function(record)
    local value = tonumber(record.confidence)
    return value and value >= 0 and value <= 1 and value
      or util.fail("%s: the confidence '%s' for %s, trial %s, row %s is no number from 0 to 1",
        path, record.confidence, record.task, record.trial, record.row)
  end)
end

-- A trial's result, from the classes that outside code gave and its confidences, if any.
function outside.result(truth, predicted, classes, confidences)
  local result = { predictions = core.hash(table.concat(predicted, " ")):sub(1, 16) }
  for name, value in pairs(core.score(truth, predicted, classes, confidences)) do
    result[name] = { columns = 1, value }
  end
  return result
end

-- The same of a regression, from the texts of its answers.
function outside.value_result(truth, texts, spread)
  local result = outside.result(truth, util.map(texts, function(text)
    local value = tonumber(text)
    return value and math.abs(value) < math.huge and value
      or util.fail("answered '%s', which is no number", text:sub(1, 60))
  end), 1)
  return util.merge(result, { error = { columns = 1, result.rmse[1] / spread } })
end

function outside.score(job)
  local path, cell, test = job.method.predictions, job.cell, job.split.test
  local key = trial_key(util.merge(cell, { trial = job.trial }))
  local answers = answers_in(path)[key] or {}
  local given = util.map(util.pick(test.domain.numbers, test.rows), function(number)
    return answers[util.text(number)]
      or util.fail("%s: has no label for %s, trial %d, row %d; answer each test row of the "
        .. "splits file, counting rows and trials from 1", path, cell.task, job.trial, number)
  end)
  require_same_split(job, key, given)
  if test.values then
    return util.at(path, outside.value_result, test.values, util.map(given, "label"),
      job.split.spread)
  end
  local predicted, classes = classes_of(given, job.split.names)
  return outside.result(test.labels, predicted, classes, confidences_of(given, path))
end

function outside.warnings()
  return util.map(util.keys(unproven), function(path)
    return path .. ": has no column `split`, so nothing in it shows which source rows it learned "
      .. "from; copy that column from the splits file"
  end)
end

return outside
