-- CSV files as lists of records: tables from a column's name to its text.
local core = require "core"
local util = require "util"

local records = {}

-- Column names are taken in lower case.  Those listed after the path must be there.
function records.read(path, ...)
  local lines = core.read_records(path)
  local header = util.map(table.remove(lines, 1), function(name) return name:lower() end)
  for _, name in ipairs { ... } do
    if not util.find(header, name) then
      util.fail("%s: has no column '%s'; its header must include %s", path, name,
        table.concat({ ... }, ","))
    end
  end
  return util.map(lines, function(cells)
    local record = {}
    for j, name in ipairs(header) do
      record[name] = cells[j]
    end
    return record
  end)
end

local function cell(value)
  return value == nil and "" or core.csv_cell(util.text(value))
end

function records.write(path, columns, list)
  local lines = util.map(list, function(record)
    local cells = util.map(columns, function(name) return cell(record[name]) end)
    return table.concat(cells, ",") .. "\n"
  end)
  core.write(path, table.concat(columns, ",") .. "\n" .. table.concat(lines))
end

return records
