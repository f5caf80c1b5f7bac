-- Arranges a part's summary as tables; see cells.lua.
local cells = require "cells"
local curves = require "curves"
local scores = require "scores"
local suite_tables = require "suite_tables"
local summary = require "summary"
local util = require "util"

local MARKS = { reproduced = "≈", higher = "↑", lower = "↓", failed = "failed" }

local function figure(measure, mean, sd)
  local format = summary.is_percent(measure) and "%.1f" or "%.3g"
  return mean and format:format(mean) .. (sd and " ± " .. format:format(sd) or "") or ""
end

local function ours(row)
  local text = figure(row.measure, row.mean, row.sd)
  return MARKS[row.verdict] and (text .. " " .. MARKS[row.verdict]):gsub("^ ", "") or text
end

local function theirs(row)
  return figure(row.measure, row.published, row.published_sd)
end

local function any(rows, field, value)
  local values = util.map(rows, field)
  return value and util.find(values, value) or not value and values[1]
end

local function legend(part, rows)
  local phrases = {}
  local function add(condition, text)
    phrases[#phrases + 1] = condition and text or nil
  end
  add(any(rows, "sd"), ("Mean ± standard deviation over %d trials."):format(part.trials))
  add(any(rows, "unlabelled", "yes"), "† Sees unlabelled target rows.")
  add(any(rows, "published"), ("Printed and quoted rows are from %s."):format(part.source))
  add(any(rows, "verdict", "reproduced") or any(rows, "verdict", "higher")
    or any(rows, "verdict", "lower"),
    "Ours is ≈ reproduced (within 2 points or the printed ±), ↑ higher or ↓ lower.")
  add(part.stand_in, ("The data stand in for %s, so nothing is compared."):format(part.stand_in))
  add(not part.stand_in and any(rows, "verdict", "stand-in"),
    "A printed row with no marks above it was measured on other data, and is not compared.")
  return table.concat(phrases, " ")
end

-- Rounds run across the table if there are any, else the sweep's values, else the tasks.
local function measure_table(part, measure, computed)
  local rows = util.first(computed, #computed)
  local across = any(rows, "round") and "round" or part.sweep and "setting" or "task"
  for _, row in ipairs(across == "task" and part.quoted or {}) do
    rows[#rows + 1] = row.measure == measure and row or nil
  end
  for _, mean in ipairs(#part.tasks > 1 and part.means or {}) do
    local shown = mean.measure == measure and (across == "task" or mean.mean)
    rows[#rows + 1] = shown and util.merge(mean, { task = "mean" }) or nil
  end
  local two_keys = across == "setting" and part.axes[2]
  rows = util.map(rows, function(row)
    return util.merge({ round = 0 }, row, two_keys and { setting = "=" .. util.text(row.value),
      series = row.series:match("=(.*)") } or nil)
  end)
  local down = util.filter({ "method", "task", "setting" }, function(field)
    return field ~= across and (field ~= "setting" or part.sweep)
  end)
  down[#down + 1] = two_keys and "series" or nil
  local columns = util.distinct(rows, across)
  local t = { id = measure, rows = {}, left = #down, across = across, legend = legend(part, rows) }
  t.caption = (summary.is_percent(measure) and "%s (%%)" or "%s"):format(measure:gsub("_", " "))
    .. (across == "setting" and " by " .. curves.axis_name(part.axes[1]) or "")
  t.header = util.append(util.first(down, #down), util.map(columns, function(column)
    return across == "setting" and column:match("=(.*)") or util.text(column)
  end))
  t.header[#down] = two_keys and curves.axis_name(two_keys) or t.header[#down]
  local function add(group, name, text, quoted)
    local line = util.pick(util.merge(group[1], { method = name }), down)
    for j, column in ipairs(columns) do
      local row = util.filter(group, function(r) return r[across] == column end)[1]
      line[#down + j] = row and text(row) or ""
    end
    t.rows[#t.rows + 1] = util.merge(line, { quoted = quoted })
  end
  for _, same_method in ipairs(util.group(rows, "method")) do
    for _, group in ipairs(util.group(same_method, table.unpack(down))) do
      local name, computes = group[1].method, any(group, "trials") or any(group, "mean")
      if computes then
        add(group, name .. (any(group, "unlabelled", "yes") and " †" or ""), ours)
      end
      if any(group, "published") then
        add(group, name .. (computes and " (printed)" or " (quoted)"), theirs, true)
      end
    end
  end
  for _, rivals in ipairs(util.group(t.rows, table.unpack({ 2, 3 }, 1, #down - 1))) do
    for column = #down + 1, #t.header do
      cells.mark_best(rivals, column, scores.direction(measure))
    end
  end
  return t
end

local function across_legend(shown, unit)
  local function lacks(field)
    return #util.map(shown, field) < #shown
  end
  if lacks("p") then
    return ("With only %d %s, no outcome of Wilcoxon's signed-rank test is significant, so there "
      .. "is no p."):format(shown[1].units, unit)
  end
  return "Wilcoxon's signed-rank test." .. (lacks("holm") and (" With %d %s, no outcome would "
    .. "survive Holm's correction for %d tests."):format(shown[1].units, unit, #shown) or "")
end

-- A difference within a task has an interval, and one across tasks has none.
local function comparison_table(part, within)
  local shown = util.filter(part.comparisons, function(c)
    return within and c.task and c.p or not within and not c.task
  end)
  local unit = part.suite and not within and "sets" or "tasks"
  local columns = util.filter({
    { "comparison", function(c)
      return c.first .. " - " .. c.second .. (c.setting ~= "" and ", " .. c.setting or "")
    end },
    { "task", "task", needs = "task" },
    { "difference", function(c) return ("%+.1f"):format(c.difference) end },
    { "95 % interval", function(c) return ("%+.1f to %+.1f"):format(c.low, c.high) end,
      needs = "low" },
    { "p", function(c) return cells.probability(c.p) end, needs = "p" },
    { "p (Holm)", function(c) return cells.probability(c.holm) end, needs = "holm" },
  }, function(column) return not column.needs or any(shown, column.needs) end)
  local kind = within and "within" or "across"
  return shown[1] and {
    id = "differences-" .. kind, comparison = kind, left = within and 2 or 1,
    caption = ("paired differences %s %s (%s)"):format(kind, unit,
      part.regression and "100 ln of the second's error over the first's" or "points"),
    header = util.map(columns, function(column) return column[1] end),
    rows = util.map(shown, function(c)
      return util.map(columns, function(column) return util.map({ c }, column[2])[1] end)
    end),
    legend = within and "The corrected resampled t test." or across_legend(shown, unit),
    detail = within and #part.tasks > 1,
  }
end

return function(part)
  local tables = part.suite and suite_tables.of_part(part)
    or util.map(util.group(part.rows, "measure"), function(rows)
      return util.merge(measure_table(part, rows[1].measure, rows), { measure = rows[1].measure })
    end)
  tables[#tables + 1] = comparison_table(part, false)
  tables[#tables + 1] = comparison_table(part, true)
  return tables
end
