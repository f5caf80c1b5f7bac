-- Decides what the usual figure shows.  A panel is one of
--   { kind = "dots", title =, names =, groups = { { title =, rows = } } }   methods, task by task
--   { kind = "lines", title =, subject =, xlabel =, ylabel =, tics =,
--     series = { { name =, points =, mark = } } }
local summary = require "summary"
local util = require "util"

local MOST_PANELS = 4 -- of one task each; with more tasks, lines show their mean

local function named(row)
  return row.method .. (row.unlabelled == "yes" and " †" or "")
end

local function dots(part, rows)
  local all = util.append(util.first(rows, #rows), part.quoted)
  local panel = { kind = "dots", title = part.title or part.name, stand_in = part.stand_in }
  panel.methods = util.distinct(all, "method")
  panel.names = util.map(util.group(all, "method"), function(group)
    return group[1].trials and named(group[1]) or group[1].method .. " (quoted)"
  end)
  panel.groups = util.map(util.group(all, "task"), function(group)
    return { title = group[1].task, rows = group }
  end)
  if #part.tasks > 1 then
    table.insert(panel.groups, { title = "mean",
      rows = util.filter(part.means, function(r) return r.measure == "accuracy" end) })
  end
  return panel
end

-- Values that are texts, or that span decades, are spaced evenly.
local function sweep_axis(rows)
  local values = util.distinct(rows, "value")
  local numbers = util.filter(values, function(v) return type(v) == "number" end)
  table.sort(numbers)
  local even = #numbers < #values
    or #numbers > 2 and numbers[2] > 0
      and numbers[#numbers] - numbers[1] > (#numbers + 4) * (numbers[2] - numbers[1])
  local tics = util.map(values, function(v, i) return { util.text(v), even and i or v } end)
  return tics, function(row) return tics[util.find(values, row.value)][2] end
end

local function series_of(part, rows, name, position)
  rows = util.map(rows, function(r) return util.merge(r, { name = name(r) }) end)
  return util.map(util.group(rows, "name"), function(group)
    local first = group[1]
    local kept = util.filter(part.rows, function(r)
      return r.measure == "kept" and summary.same_cell(r, first)
    end)[1]
    return { name = first.name, mark = first.round and kept and math.floor(kept.mean + 0.5),
      points = util.map(group, function(r)
        return r.mean and { position(r), r.mean, r.sd or 0 }
      end) }
  end)
end

local function lines(part, rows)
  local measure, by_round = rows[1].measure, rows[1].round ~= nil
  local tics, position = nil, function(row) return row.round or 0 end
  if not by_round then
    tics, position = sweep_axis(rows)
  end
  local function variant(row)
    return named(row) .. (by_round and row.setting ~= "" and ", " .. row.setting or "")
  end
  local function panel(subject, shown, name)
    return { kind = "lines", title = part.title or part.name, subject = subject, tics = tics,
      xlabel = by_round and "round" or part.sweep, series = series_of(part, shown, name, position),
      ylabel = measure:gsub("_by_round$", ""):gsub("_", " ")
        .. (summary.is_percent(measure) and " (%)" or "") }
  end
  if #util.group(rows, "method", by_round and "setting" or "method") == 1 then
    return { panel(variant(rows[1]), rows, function(row) return row.task end) }
  elseif #part.tasks > MOST_PANELS then
    local means = util.filter(part.means, function(r) return r.measure == measure and r.mean end)
    return { panel(("mean of %d tasks"):format(#part.tasks), means, variant) }
  end
  return util.map(util.group(rows, "task"), function(group)
    return panel(group[1].task, group, variant)
  end)
end

return function(results)
  local panels = {}
  for _, part in ipairs(results.parts) do
    local has_accuracy_series = util.find(util.map(part.rows, "measure"), "accuracy_by_round")
    for _, rows in ipairs(util.group(part.rows, "measure")) do
      local measure = rows[1].measure
      if rows[1].round or part.sweep and measure ~= "kept" then
        util.append(panels, lines(part, rows))
      elseif measure == "accuracy" and not has_accuracy_series then
        panels[#panels + 1] = dots(part, rows)
      end
    end
  end
  return panels
end
