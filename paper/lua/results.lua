-- The results in reports/, by key.  A place is "spec/part", or a spec's name for its first part.  A
-- key that does not exist is an error; a spec that has not run raises NOT_RUN, which `attempt`
-- catches.
local util = require "util"

local results = {}

local NOT_RUN = {}

-- The folder of results that were replayed from the references, if those stand in for reports/.
-- They have no figures and no protocols.
results.replayed = os.getenv("REPLAYED")

function results.read(path)
  local file = io.open(path, "rb")
  local text = file and file:read("a")
  return file and file:close() and text
end

local loaded = {}

-- Nil if the spec has not run.
function results.of(name)
  if not results.read("experiments/" .. name .. ".lua") then
    util.fail("there is no spec experiments/%s.lua; correct the key", name)
  end
  local path = ("%s/%s.results.lua"):format(results.replayed or "reports", name)
  if not loaded[name] and results.read(path) then
    loaded[name] = assert(loadfile(path, "t", {}))()
    for input, text in pairs(loaded[name].inputs) do
      if results.read(input) ~= text then
        util.fail("%s is stale, as %s has changed; run 'make %s'", path, input, name)
      end
    end
  end
  return loaded[name]
end

-- What f returns, or nothing if it needed a spec that has not run.
function results.attempt(f, ...)
  local outcome = table.pack(pcall(f, ...))
  if not outcome[1] and outcome[2] ~= NOT_RUN then
    error(outcome[2], 0)
  end
  return table.unpack(outcome, 2, outcome[1] and outcome.n or 1)
end

function results.part(place)
  local name, part = place:match("^([^/]*)/?(.*)$")
  local all = results.of(name) or error(NOT_RUN)
  return util.filter(all.parts, function(p) return p.name == part or part == "" end)[1]
    or util.fail("%s has no part '%s'; correct the key", name, part)
end

local function lookup(place, list, field, wanted)
  local row = util.filter(list, function(r)
    for key, value in pairs(wanted) do
      if (r[key] or false) ~= value then
        return false
      end
    end
    return true
  end)[1]
  if not (row and row[field]) and results.of(place:match("^[^/]*")).quick then
    error(NOT_RUN)
  end
  return row and row[field] or util.fail("%s has no %s for %s; correct the key", place, field,
    util.serialise(wanted):gsub("%s+", " "))
end

-- Without a task, the mean over the tasks.  `at` is a sweep's value, or a round.
local function cell(field, place, measure, method, task, at)
  local part = results.part(place)
  local rows = task and util.append(util.first(part.rows, #part.rows), part.quoted) or part.means
  return lookup(place, rows, field, { measure = measure, method = method, task = task,
    [part.sweep and "value" or "round"] = at or false })
end

-- What the text and the claims may call.
local keys = {}
results.keys = keys

function keys.measure(place, ...) return cell("mean", place, ...) + 0.0 end
function keys.acc(place, ...) return keys.measure(place, "accuracy", ...) end
function keys.printed(place, ...) return cell("published", place, "accuracy", ...) + 0.0 end
function keys.verdict(place, ...) return cell("verdict", place, "accuracy", ...) end
function keys.tasks(place) return results.part(place).tasks end

-- A quoted mean, whether or not its tasks' own figures are known.
function keys.quoted(place, method)
  return (require("published.means")[place] or {})[method] or keys.printed(place, method)
end

function keys.gain(place, first, second, ...)
  return keys.acc(place, first, ...) - keys.acc(place, second, ...)
end

-- Wilcoxon's p across tasks, after Holm's correction.
function keys.p(place, first, second)
  return lookup(place, results.part(place).comparisons, "holm",
    { first = first, second = second, task = false })
end

-- The same p, uncorrected.
function keys.raw_p(place, first, second)
  return lookup(place, results.part(place).comparisons, "p",
    { first = first, second = second, task = false })
end

-- The standard deviation over trials, and the one that is printed.
function keys.sd(place, ...) return cell("sd", place, "accuracy", ...) + 0.0 end
function keys.printed_sd(place, ...) return cell("published_sd", place, "accuracy", ...) + 0.0 end

-- How many tasks pass a test.
function keys.count(place, test)
  return #util.filter(keys.tasks(place), test)
end

-- The least gain, on any task, of a method over the best of some others.
function keys.least_gain(place, method, ...)
  local least = math.huge
  for _, task in ipairs(keys.tasks(place)) do
    for _, other in ipairs { ... } do
      least = math.min(least, keys.gain(place, method, other, task))
    end
  end
  return least
end

-- On how many tasks a method beats all of some others.
function keys.wins(place, method, ...)
  local others = { ... }
  return keys.count(place, function(task)
    return not util.filter(others, function(o) return keys.gain(place, method, o, task) <= 0 end)[1]
  end)
end

-- The mean over the tasks of the best of some methods on each, picked in hindsight.
function keys.best_by_task(place, ...)
  local methods = { ... }
  return (util.moments(util.map(keys.tasks(place), function(task)
    return math.max(table.unpack(util.map(methods,
      function(method) return keys.acc(place, method, task) end)))
  end)))
end

-- The widest distance of any method's mean from this one's.
function keys.widest(place, method)
  return math.max(table.unpack(util.map(results.part(place).means, function(mean)
    return mean.measure == "accuracy" and math.abs(keys.gain(place, mean.method, method)) or nil
  end)))
end

-- Our mean less the printed one.
function keys.gap(place, ...)
  return keys.acc(place, ...) - keys.printed(place, ...)
end

function keys.reproduced(place, method)
  return keys.count(place, function(t) return keys.verdict(place, method, t) == "reproduced" end)
end

local function of_suite(place, group, method, field)
  return lookup(place, results.part(place).suite.groups, field, { group = group, method = method })
end

-- Of a suite: a method's accuracy on a group of sets, or another value such as "harmed".
function keys.score(place, group, method, name)
  return (of_suite(place, group, method, "values")[name or "accuracy"]
    or util.fail("%s has no %s for %s; correct the key", place, name, method)) + 0.0
end

-- How far one method is above another, on all the sets.
function keys.lead(place, first, second)
  return keys.score(place, "all", first) - keys.score(place, "all", second)
end

-- Its accuracy on one set.
function keys.on_set(place, set, method)
  local sets = results.part(place).suite.sets
  return lookup(place, sets, "values", { set = set, method = method }).accuracy + 0.0
end

-- The most accurate of the other methods.
function keys.peer(place, group, method)
  return of_suite(place, group, method, "best_peer")
end

-- The places of a spec's parts.
function keys.parts(name)
  return util.map((results.of(name) or error(NOT_RUN)).parts,
    function(part) return name .. "/" .. part.name end)
end

-- A score's mean over the parts of a spec.
function keys.overall(name, ...)
  local arguments = { ... }
  return (util.moments(util.map(keys.parts(name), function(place)
    return keys.score(place, table.unpack(arguments))
  end)))
end

-- The p of a method's lead over the best of the others, which favours it, as it is uncorrected.
function keys.p_of_margin(place, method)
  return keys.raw_p(place, method, keys.peer(place, "all", method))
end

function keys.signed(value)
  return ("%+.1f"):format(value)
end

function keys.digits(count, value)
  return ("%." .. count .. "f"):format(value)
end

return results
