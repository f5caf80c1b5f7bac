-- Decides what a strip of dot plots shows.  Its panels share the names of their lines:
--   { kind = "dots", title =, xlabel =, names =, rules = the lines that have a rule above them,
--     one_range = whether the panels share their range,
--     panels = { { title =, marks = { { line =, at =, spread =, style = } } } } }
local scores = require "scores"
local styles = require "styles"
local util = require "util"

local dots = {}

local VERDICTS = {
  higher = { point = 9, text = "higher than printed" },
  lower = { point = 11, text = "lower than printed" },
  reproduced = { point = 5, text = "reproduced" },
}
local PRINTED = { shape = "point", point = 12, size = 1.1, colour = 0, text = "printed or quoted" }
local ONE_TASK = { shape = "tick", colour = styles.FAINT, text = "one task" }

local function add(marks, line, at, style, spread)
  marks[#marks + 1] = at and { line = line, at = at, style = style, spread = spread } or nil
end

local function add_result(marks, line, row)
  local colour = styles.colour(row.method)
  add(marks, line, row.published, PRINTED)
  add(marks, line, row.sd and row.mean, { shape = "range", colour = colour, legend = styles.INK,
    text = "± 1 s.d. over trials" }, row.sd)
  add(marks, line, row.mean, util.merge({ shape = "point", point = 7, size = 0.7, colour = colour,
    legend = styles.INK, text = "mean" }, VERDICTS[row.verdict]))
end

-- A part's methods: a panel for each task and for their mean, or else all in one panel.
function dots.of_tasks(part, rows, each_task)
  local all = util.append(util.first(rows, #rows), part.quoted)
  local methods = util.distinct(all, "method")
  local main = scores.main(part)
  local strip = { kind = "dots", title = part.title or part.name, xlabel = main.heading, rules = {},
    panels = {} }
  strip.names = util.map(util.group(all, "method"), function(group)
    return group[1].method .. (not group[1].trials and " (quoted)"
      or group[1].unlabelled == "yes" and " †" or "")
  end)
  local function add_panel(title, shown, marks)
    for _, row in ipairs(shown) do
      add_result(marks, util.find(methods, row.method), row)
    end
    table.insert(strip.panels, { title = title, marks = marks })
  end
  for _, group in ipairs((each_task or #part.tasks == 1) and util.group(all, "task") or {}) do
    add_panel(group[1].task, group, {})
  end
  if #part.tasks > 1 then
    local ticks = {}
    for _, row in ipairs(each_task and {} or rows) do
      add(ticks, util.find(methods, row.method), row.mean, ONE_TASK)
    end
    add_panel(each_task and "mean" or #part.tasks .. " tasks",
      util.filter(part.means, function(r) return r.measure == main.name end), ticks)
  end
  return strip
end

local MOST_RIVALS = 4 -- that have marks of their own; more cannot be told apart

-- The methods that a suite's figure names besides the first: each part's best, then its next best.
local function rivals_of(parts)
  local main, ranked = scores.main(parts[1]), {}
  for _, part in ipairs(parts) do
    local suite = part.suite
    local peers = util.filter(suite.groups, function(r)
      return r.group == suite.groups[#suite.groups].group and r.values[main.name]
        and not util.find({ suite.sets[1].method, suite.baseline }, r.method)
        and not util.find(suite.oracles, r.method)
    end)
    for _, r in ipairs(peers) do
      local ahead = #util.filter(peers, function(other)
        return main.lead(other.values[main.name], r.values[main.name]) > 0
      end)
      ranked[#ranked + 1] = { method = r.method, ahead = ahead, place = #ranked }
    end
  end
  table.sort(ranked, function(a, b)
    return a.ahead < b.ahead or a.ahead == b.ahead and a.place < b.place
  end)
  return util.first(util.distinct(ranked, "method"), MOST_RIVALS)
end

-- A method's layer and style.  The first method stands out against its rivals and the crowd.
local function suite_style(suite, rivals, style_of, method)
  if method == suite.baseline then
    return 2, { shape = "tick", colour = 0, text = method .. " (the baseline)" }
  elseif util.find(suite.oracles, method) then
    return 3, { shape = "point", point = util.find(suite.oracles, method) == 1 and 1 or 2,
      size = 0.7, colour = styles.INK, text = method .. " (told the true shares)" }
  elseif method == suite.sets[1].method then
    return 4, { shape = "point", point = 7, size = 0.75, colour = styles.colour(method),
      text = method }
  elseif util.find(rivals, method) then
    return 3, util.merge(style_of(method), { shape = "point", text = method })
  end
  return 1, { shape = "point", point = 7, size = 0.3, colour = styles.FAINT,
    text = "each other method" }
end

-- A record's score or, if the suite has a baseline, its lead over that on the same line.
local function suite_value(suite, main, records, r)
  local own = r.values[main.name]
  if not (own and suite.baseline) then
    return own
  end
  local baseline = util.filter(records, function(other)
    return other.method == suite.baseline and other.set == r.set and other.group == r.group
  end)[1]
  return baseline and baseline.values[main.name] and main.lead(own, baseline.values[main.name])
end

local function suite_line(record)
  return record.set or (record.group == "all" and "mean of all" or "mean of " .. record.group)
end

-- Suites of the same sets: a line for each set and for each group's mean, and a panel for each.
function dots.of_suites(parts)
  local main = scores.main(parts[1])
  local strip = { kind = "dots", title = "", xlabel = main.heading, names = {}, rules = {},
    panels = {}, one_range = not parts[1].suite.baseline }
  local first, rivals, style_of = parts[1].suite, rivals_of(parts), styles.for_curves()
  strip.xlabel = first.baseline and main.lead_heading or strip.xlabel
  for _, group in ipairs(util.distinct(first.groups, "group")) do
    strip.rules[#strip.rules + 1] = strip.names[1] and #strip.names + 1
    util.append(strip.names,
      util.distinct(util.filter(first.sets, function(r) return r.group == group end), "set"))
    table.insert(strip.names, suite_line { group = group })
  end
  for i, part in ipairs(parts) do
    local marks, records = {}, util.append(util.merge(part.suite.sets), part.suite.groups)
    for layer = 1, 4 do
      for _, r in ipairs(records) do
        local own, style = suite_style(part.suite, rivals, style_of, r.method)
        add(marks, util.find(strip.names, suite_line(r)),
          own == layer and suite_value(part.suite, main, records, r), style)
      end
    end
    strip.panels[i] = { title = part.title or part.name, marks = marks }
  end
  return strip
end

return dots
