-- `dadl verify`: do we match ourselves?  Verdicts are not compared; they answer another question.
local records = require "records"
local scores = require "scores"
local summary = require "summary"
local util = require "util"

local KEY = { "part", "setting", "task", "method", "measure", "round" }

local function read(path)
  local rows, by_name = records.read(path, "task", "method", "trials", "mean"), {}
  for _, row in ipairs(rows) do
    row.name = util.words(util.pick(row, KEY), " ")
    if row.note == "quick look" then
      util.fail("%s: is a quick look, which is never verified; run the spec in full", path)
    elseif by_name[row.name] then
      util.fail("%s: has the row '%s' twice; write it afresh", path, row.name)
    end
    by_name[row.name] = row
  end
  return rows, by_name
end

-- Percentages may differ by `tolerance` points, and other measures by that percentage of the mean.
local function differences(ours, reference, tolerance, found)
  local allowed = summary.is_percent(reference.measure or "accuracy") and tolerance
    or tolerance / 100 * math.abs(tonumber(reference.mean) or 0)
  for _, column in ipairs(util.append({ "trials", "mean", "sd", "published" }, scores.names)) do
    local a, b = tonumber(ours[column]), tonumber(reference[column])
    local slack = (column == "trials" or column == "published") and 0 or allowed
    if ours[column] ~= reference[column] and not (a and b and math.abs(a - b) <= slack + 1e-9) then
      found[#found + 1] = ("%s: %s is %s, and the reference has %s%s"):format(ours.name,
        column, ours[column], reference[column], a and b and (" (%+.4g)"):format(a - b) or "")
    end
  end
end

return function(arguments)
  local rows, ours = read(arguments.result)
  local reference_rows, reference = read(arguments.reference)
  local found = {}
  for _, row in ipairs(reference_rows) do
    if ours[row.name] then
      differences(ours[row.name], row, tonumber(arguments.tolerance), found)
    else
      found[#found + 1] = row.name .. ": is missing from the results"
    end
  end
  for _, row in ipairs(rows) do
    found[#found + 1] = not reference[row.name] and row.name .. ": is not in the reference" or nil
  end
  if found[1] then
    local prefix = arguments.result .. ": "
    return table.concat(util.map(found, function(line) return prefix .. line .. "\n" end)),
      ("%s differs from %s in %d places"):format(arguments.result, arguments.reference, #found)
  end
  return ("%s: %d rows match the reference\n"):format(arguments.result, #rows)
end
