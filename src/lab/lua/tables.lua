-- Arranges a part's summary as tables of plain text:
--   { caption =, header = { ... }, rows = { { ..., quoted = } }, legend =,
--     left = how many columns hold names,
--     measure = and across = "round", "setting" or "task"; or comparison = "across" or "within" }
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
  rows = util.map(rows, function(row) return util.merge({ round = 0 }, row) end)
  local down = util.filter({ "method", "task", "setting" }, function(field)
    return field ~= across and (field ~= "setting" or part.sweep)
  end)
  local columns = util.distinct(rows, across)
  local t = { rows = {}, left = #down, across = across, legend = legend(part, rows) }
  t.caption = (summary.is_percent(measure) and "%s (%%)" or "%s"):format(measure:gsub("_", " "))
    .. (across == "setting" and " by " .. part.sweep or "")
  t.header = util.append(util.first(down, #down), util.map(columns, function(column)
    return across == "setting" and column:match("=(.*)") or util.text(column)
  end))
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
  return t
end

-- A difference within a task has an interval, and one across tasks has none.
local function comparison_table(comparisons, within)
  local function probability(p)
    return p < 0.001 and "< 0.001" or ("%.3f"):format(p)
  end
  local function line(name, task, difference, interval, p, holm)
    return within and { name, task, difference, interval, p, holm } or { name, difference, p, holm }
  end
  local rows = util.map(comparisons, function(c)
    return c.p and (c.task ~= nil) == within and line(
      c.first .. " - " .. c.second .. (c.setting ~= "" and ", " .. c.setting or ""), c.task,
      ("%+.1f"):format(c.difference), c.low and ("%+.1f to %+.1f"):format(c.low, c.high),
      probability(c.p), probability(c.holm)) or nil
  end)
  return rows[1] and {
    caption = "paired differences " .. (within and "within" or "across") .. " tasks (points)",
    header = line("comparison", "task", "difference", "95 % interval", "p", "p (Holm)"),
    rows = rows, left = within and 2 or 1, comparison = within and "within" or "across",
    legend = within and "The corrected resampled t test." or "Wilcoxon's signed-rank test.",
  }
end

return function(part)
  local tables = util.map(util.group(part.rows, "measure"), function(rows)
    return util.merge(measure_table(part, rows[1].measure, rows), { measure = rows[1].measure })
  end)
  tables[#tables + 1] = comparison_table(part.comparisons, false)
  tables[#tables + 1] = comparison_table(part.comparisons, true)
  return tables
end
