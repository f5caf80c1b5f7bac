-- Expands a part's sweep into variants: { split =, degrade =, methods =, setting = }, where
-- `setting` is "" or "atoms=4" or "atoms=4 dim=60".  `value` is that of the first key, and
-- `series` is the second key's share of the setting, which makes the curves of a figure.
local core = require "core"
local grammar = require "grammar"
local schema = require "schema"
local util = require "util"

local sweep = {}

-- Fills in a method's defaults and the digest of its code, or fails on a bad setting.
function sweep.complete(method)
  method.settings, method.code = core.check_method(method)
  for _, axis in ipairs(method.search) do
    for _, value in ipairs(axis) do
      core.check_method(util.merge(method, { settings = { [axis.name] = value } }))
    end
  end
  return method
end

-- The key `sweep` as a list of none, one or two axes.
function sweep.axes(declared)
  return declared and declared[1] and declared or { declared }
end

-- A copy of `tree` with the value at the dotted path.
local function with(tree, path, value)
  local head, rest = path:match("^([^.]*)%.(.*)$")
  if not head then
    return util.merge(tree, { [path] = value })
  end
  local branch = type(tree[head]) == "table" and tree[head] or {}
  return util.merge(tree, { [head] = with(branch, rest, value) })
end

local function with_parameter(methods, axis, value)
  local function chosen(method)
    return method.label == (axis.method or method.label)
  end
  if axis.method then
    schema.known("method", axis.method, util.map(methods, "label"))
  end
  local known = util.merge(table.unpack(util.map(util.filter(methods, chosen), "settings")))
  schema.known("parameter", axis.key, util.keys(known))
  return util.map(methods, function(method)
    return chosen(method) and method.settings[axis.key]
      and sweep.complete(with(method, "settings." .. axis.key, util.text(value))) or method
  end)
end

local function vary(variant, axis, value)
  local section = axis.key:match("^(split)%.") or axis.key:match("^(degrade)%.")
  if section and axis.method then
    util.fail("all methods share '%s', so it cannot vary for %s alone; remove `method`", axis.key,
      axis.method)
  elseif section then
    variant = with(variant, axis.key, value)
    grammar[section](variant[section], section)
  else
    variant = with(variant, "methods", with_parameter(variant.methods, axis, value))
  end
  local setting = axis.key .. "=" .. util.text(value)
  return util.merge(variant, variant.setting == "" and { value = value, setting = setting }
    or { series = setting, setting = variant.setting .. " " .. setting })
end

function sweep.variants(part)
  local variants = { { setting = "", split = part.split, degrade = part.degrade,
    methods = part.methods } }
  local first, second = table.unpack(part.axes)
  if second and first.key == second.key and (first.method == second.method
      or not (first.method and second.method)) then
    util.fail("both axes set '%s'; remove one", first.key)
  end
  for _, axis in ipairs(part.axes) do
    local coarser = variants
    variants = {}
    for _, variant in ipairs(coarser) do
      util.append(variants, util.map(axis.values, function(v) return vary(variant, axis, v) end))
    end
  end
  return variants
end

return sweep
