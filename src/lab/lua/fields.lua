-- Gives the rows of a source their final fields, by the keys `derive`, `threshold` and `rename`.
local util = require "util"

local fields = {}

local function derive(rows, call)
  for _, row in ipairs(rows) do
    local more = call(util.merge(row))
    if type(more) ~= "table" then
      util.fail("gave no table for row %d; return one of fields, or {}", row.row)
    end
    for name, value in pairs(more) do
      if type(name) ~= "string" or type(value) == "table" or type(value) == "function" then
        util.fail("gave row %d a field '%s' that is no named number or text", row.row, name)
      end
      row[name] = util.text(value)
    end
  end
end

local function median(values)
  table.sort(values)
  return (values[(#values + 1) // 2] + values[#values // 2 + 1]) / 2
end

local function apply_threshold(rows, threshold)
  local known = util.filter(rows, function(row) return row.label ~= "" end)
  local values = util.map(known, function(row)
    return tonumber(row.label)
      or util.fail("row %d has the label '%s', which is no number; name it in `unlabelled`",
        row.row, row.label)
  end)
  local level = threshold.above or threshold.from
  level = level == "median" and values[1] and median(util.merge(values)) or level
  for i, row in ipairs(known) do
    row.label = (values[i] > level or threshold.from and values[i] == level) and "high" or "low"
  end
end

function fields.complete(rows, keys)
  for i, row in ipairs(rows) do
    row.row = i
  end
  if keys.derive then
    util.at("derive", derive, rows, keys.derive)
  end
  if keys.threshold then
    util.at("threshold", apply_threshold, rows, keys.threshold)
  end
  local rename, seen = keys.rename or {}, {}
  for _, row in ipairs(rows) do
    row.label = rename[row.label] or rename[tonumber(row.label)] or row.label
    seen[row.label] = (seen[row.label] or 0) + 1
    row.nth = seen[row.label]
  end
end

return fields
