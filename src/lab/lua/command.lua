-- A method that is an outside command.  It is run in the spec's folder, once a trial, with two more
-- arguments: a MAT file of the split and a seed.  It prints a class, or in a regression a number,
-- for each test row.  The file has no test labels, and its test rows are shuffled, as their order
-- could give labels away.
local core = require "core"
local outside = require "outside"
local util = require "util"

local command = {}

-- Completes a method's entry.  Its `code` covers the words, and the files that they name, which are
-- added to `inputs`.
function command.complete(method, folder, inputs)
  local texts = util.map(method.command, function(word)
    local path = util.within(folder, word)
    local readable, text = pcall(core.read, path)
    inputs[#inputs + 1] = readable and word:sub(1, 1) ~= "/" and path or nil
    return word .. "\0" .. (readable and text or "")
  end)
  return util.merge(method, { folder = folder, code = util.digest(texts) })
end

local function quoted(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

local function start(job)
  local s, file = job.split, os.tmpname()
  local order = core.permutation(#s.test.rows, util.seed(s.seed, "test order"))
  local test = util.merge(s.test,
    { rows = util.pick(s.test.rows, order), labels = util.pick(s.test.labels, order),
      values = s.test.values and util.pick(s.test.values, order) })
  core.export(file, util.merge(s, { test = test }))
  local words = util.append(util.merge(job.method.command), { file, util.text(s.seed) })
  return { job = job, truth = test.values or test.labels, file = file,
    pipe = assert(io.popen(
    ("cd %s && exec %s </dev/null"):format(quoted(job.method.folder),
      table.concat(util.map(words, quoted), " ")))) }
end

local function answers(lines, classes)
  local predicted, confidences = {}, {}
  for _, line in ipairs(lines) do
    local class, comma, confidence = line:match("^([^,]*)(,?)(.*)$")
    class, confidence = math.tointeger(tonumber(class) or 0) or 0, tonumber(confidence)
    if class < 1 or class > classes
      or comma ~= "" and not (confidence and confidence >= 0 and confidence <= 1) then
      util.fail("printed '%s'; print only lines of a class from 1 to %d, and perhaps a comma and a "
        .. "confidence from 0 to 1", line:sub(1, 60), classes)
    end
    predicted[#predicted + 1], confidences[#confidences + 1] = class, confidence
  end
  return predicted, #confidences == #predicted and confidences or nil
end

local function finish(running)
  local text, s = running.pipe:read("a"), running.job.split
  local succeeded, how, status = running.pipe:close()
  os.remove(running.file)
  if not succeeded then
    util.fail("ended with %s %d; see its messages above", how == "exit" and "status" or how, status)
  end
  local lines = {}
  for line in text:gmatch("[^\r\n]+") do
    lines[#lines + 1] = line
  end
  local predicted, confidences = answers(s.spread and {} or lines, s.classes)
  if #lines ~= #running.truth then
    util.fail("printed %d lines; print one for each of the %d rows of X_test", #lines,
      #running.truth)
  end
  local result = s.spread and outside.value_result(running.truth, lines, s.spread)
    or outside.result(running.truth, predicted, s.classes, confidences)
  result.unlabelled = s[#s].unlabelled.rows[1] and "yes" or "no"
  core.store(running.job.path, "return " .. util.serialise(result))
end

-- As core.run: for each job, "" once its result is in the cache, or else the error.
function command.run(jobs, at_a_time)
  local running, errors = {}, {}
  for i, job in ipairs(jobs) do
    for next_job = #running + 1, math.min(i + at_a_time - 1, #jobs) do
      running[next_job] = start(jobs[next_job])
    end
    local done, problem = pcall(finish, running[i])
    errors[i] = done and "" or ("%s %s"):format(table.concat(job.method.command, " "), problem)
  end
  return errors
end

return command
