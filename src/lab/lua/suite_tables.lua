-- Arranges the summary of a suite as tables; see suite.lua and cells.lua.
local cells = require "cells"
local scores = require "scores"
local util = require "util"

local suite_tables = {}

local HEADINGS = { balanced_accuracy = "balanced", macro_f1 = "macro-F1",
  calibration_error = "calibration error", confidence_gap = "confidence gap", rank = "mean rank",
  interval = "accuracy ±" }

local FORMATS = { margin = "%+.1f", error = "%.3f", ratio = "%.3f", rmse = "%.3g", mae = "%.3g",
  coverage = "%.1f", interval = "%.1f" }

local function figure(name, value)
  local format = FORMATS[name] or scores.direction(name) and "%.1f" or "%.3g"
  return value and format:format(value) or ""
end

local function sets_text(group, count)
  return (group == "all" and "all %d" or "the %d " .. group):format(count)
    .. (count == 1 and " set" or " sets")
end

local function row_of(suite, record, texts)
  local name = util.words({ record.method, record.setting }, ", ")
  return util.merge(util.append({ name }, texts),
    { oracle = util.find(suite.oracles, record.method) and true })
end

local function mark_best(t, direction)
  for column = 2, #t.header do
    cells.mark_best(t.rows, column, direction(column - 1))
  end
  return t
end

local function oracle_legend(suite)
  return suite.oracles[1] and ("An oracle, told the true class shares, and not ranked: %s.")
    :format(table.concat(suite.oracles, ", ")) or ""
end

local function scores_legend(suite, group, names)
  local tests = util.filter(suite.tests, function(test) return test.group == group end)
  local main = scores.main(suite)
  local p = #tests == 1 and tests[1].p and cells.probability(tests[1].p)
  return util.words({
    suite.regression and "Means over each set's tasks, then over sets; that of errors is geometric."
      or "Means over each set's tasks, then over sets.",
    util.find(names, "harmed") and ("Harmed: the share of tasks %s %s.")
      :format(main.harm_text, suite.baseline) or "",
    util.find(names, main.margin) and main.margin_text or "",
    util.find(names, "interval") and "±: a 95 % interval, over draws of these tasks." or "",
    p and ("Friedman's test of the ranks: p %s."):format(p:gsub("^%d", "= %0")) or "",
    oracle_legend(suite),
  }, " ")
end

local function scores_table(suite, records)
  local group = records[1].group
  local names = util.filter(suite.names, function(name)
    return util.map(util.map(records, "values"), name)[1]
  end)
  return mark_best({
    id = group, left = 1, group = group, detail = group ~= suite.groups[#suite.groups].group,
    caption = (suite.regression and "scores on " or "scores (%) on ")
      .. sets_text(group, records[1].sets),
    header = util.append({ "method" }, util.map(names, function(name)
      return HEADINGS[name] or (name:gsub("_", " "))
    end)),
    rows = util.map(records, function(r)
      return row_of(suite, r, util.map(names, function(n) return figure(n, r.values[n]) end))
    end),
    legend = scores_legend(suite, group, names),
  }, function(k) return scores.direction(names[k]) end)
end

local function sets_table(suite)
  local main = scores.main(suite)
  return mark_best({
    id = "sets", left = 1, measure = main.name, across = "set", caption = main.heading .. " by set",
    header = util.append({ "method" }, util.distinct(suite.sets, "set")),
    rows = util.map(util.group(suite.sets, "setting", "method"), function(own)
      return row_of(suite, own[1],
        util.map(own, function(r) return figure(main.name, r.values[main.name]) end))
    end),
    legend = oracle_legend(suite),
  }, function() return scores.direction(main.name) end)
end

function suite_tables.of_part(part)
  local tables = util.map(util.group(part.suite.groups, "group"), function(records)
    return scores_table(part.suite, records)
  end)
  return util.append(tables, { part.suite.sets[1] and sets_table(part.suite) })
end

-- The main score on one group of sets with a column for each part, and the first method's margin.
local function overview(parts, records)
  local main = scores.main(parts[1])
  local function across(own, text)
    return util.map(parts, function(part)
      local record = util.filter(own, function(r) return r.part == part.name end)[1]
      return record and text(record) or ""
    end)
  end
  local methods, oracles = util.group(records, "method"), {}
  for _, part in ipairs(parts) do
    util.append(oracles, part.suite.oracles)
  end
  local joined = { oracles = util.keys(util.set(oracles)) }
  local t = mark_best({
    id = records[1].group, left = 1, legend = oracle_legend(joined),
    caption = main.heading .. " on " .. sets_text(records[1].group, records[1].sets),
    header = util.append({ "method" }, util.map(parts, "name")),
    rows = util.map(methods, function(own)
      return row_of(joined, own[1],
        across(own, function(r) return figure(main.name, r.values[main.name]) end))
    end),
  }, function() return scores.direction(main.name) end)
  local first = methods[1]
  if util.map(first, "best_peer")[1] then
    table.insert(t.rows, util.append({ "best peer" }, across(first, function(r)
      return r.best_peer
    end)))
    table.insert(t.rows, util.append({ main.margin .. " of " .. first[1].method },
      across(first, function(r) return figure(main.margin, r.values[main.margin]) end)))
  end
  return t
end

-- Whether these are several parts, all suites of the same sets.
function suite_tables.alike(parts)
  local function sets(part)
    return part.suite and util.digest(util.map(util.group(part.suite.sets, "set"), function(own)
      return { own[1].set, own[1].group }
    end))
  end
  return #parts > 1 and parts[1].suite ~= nil
    and #util.filter(parts, function(part) return sets(part) == sets(parts[1]) end) == #parts
end

-- Tables that set the parts side by side, if those without a sweep are alike.
function suite_tables.of_spec(parts)
  parts = util.filter(parts, function(part) return not part.sweep end)
  local records = {}
  for _, part in ipairs(suite_tables.alike(parts) and parts or {}) do
    for _, record in ipairs(part.suite.groups) do
      records[#records + 1] = record.values[scores.main(part).name]
        and util.merge(record, { part = part.name })
    end
  end
  return util.map(util.group(records, "group"), function(own) return overview(parts, own) end)
end

return suite_tables
