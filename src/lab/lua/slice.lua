-- The slice of a spec: the few of its trials that `make verify-quick` reruns.  Each method of each
-- part keeps its first trial, on one task and at one setting of the sweep.  A digest of the names
-- picks those, so the methods spread over the tasks, and a new method moves no other's pick.
local records = require "records"
local scores = require "scores"
local summary = require "summary"
local util = require "util"

local slice = {}

local function pick(part, method, list, field)
  local function order(item)
    return util.seed(part.sliced, part.name, method.label, item[field] or "")
  end
  list = util.first(list, #list)
  table.sort(list, function(a, b) return order(a) < order(b) end)
  return list[1]
end

-- Marks each part as `sliced`, and drops the sets that no method picks, so that they are not read.
function slice.cut(spec)
  for _, part in ipairs(spec.parts) do
    part.sliced = spec.name
    local picked = util.set(util.map(part.methods, function(method)
      return pick(part, method, part.sets, "name")
    end))
    part.sets = util.filter(part.sets, function(set) return picked[set] end)
  end
end

-- Whether this is the method's one cell in the part.
function slice.keeps(part, variant, task, method)
  return variant == pick(part, method, part.variants, "setting")
    and task == pick(part, method, pick(part, method, part.sets, "name").tasks, "name")
end

-- In the form that `dadl verify` reads.  `runs` is the registered method behind a row's label.
function slice.write(spec, path)
  local rows = {}
  for _, part in ipairs(spec.parts) do
    local runs = {}
    for _, method in ipairs(part.methods) do
      runs[method.label] = method.name
    end
    util.append(rows, util.map(summary.rows(part), function(row)
      return util.merge(summary.rounded(row), { runs = runs[row.method] })
    end))
  end
  records.write(path, util.append({ "runs", "part", "setting", "task", "method", "measure", "round",
    "trials", "mean" }, scores.names), rows)
end

return slice
