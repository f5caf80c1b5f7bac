-- Turns a data set's declaration into domains:
--   x, rows, columns, digest   the matrix
--   checksum                   of the rows and labels as read, before any degrading
--   labels, numbers            each row's class ("" if unknown) and its place in the file
--   train, test                the rows under those filters; `test` is nil without one
--   width, height              if the rows are images
local core = require "core"
local grammar = require "grammar"
local schema = require "schema"
local source = require "source"
local util = require "util"

local dataset = {}

-- A domain's keys, over the data set's defaults: one table for each take.
local function takes_of(declared, name)
  local own = util.merge(declared, declared.domains[name] or declared.domains[tonumber(name)])
  return util.map(own.takes or { {} }, function(take)
    local keys = {}
    for key, value in pairs(util.merge(own, take)) do
      keys[key] = grammar.domain[key] and value
    end
    return keys
  end)
end

local function takes_in_use(part)
  local takes = {}
  for _, task in ipairs(part.tasks) do
    for _, name in ipairs(task.domains) do
      util.append(takes, takes_of(part.dataset, name))
    end
  end
  return takes
end

-- The names in the manifest that a part needs.
function dataset.fetches(part)
  local names = util.map(takes_in_use(part), "fetch")
  names[#names + 1] = part.split.fixed and part.dataset.splits.fetch or nil
  return names
end

local function allows(wanted, value)
  local number = tonumber(value)
  if type(wanted) ~= "table" then
    return util.text(wanted) == value or (number ~= nil and tonumber(wanted) == number)
  elseif wanted.from then
    return number ~= nil and number >= wanted.from and number <= (wanted.to or math.huge)
      and (not wanted.step or (number - wanted.from) % wanted.step == 0)
  end
  return #util.filter(wanted, function(one) return allows(one, value) end) > 0
end

-- The positions of the rows that pass a filter.
local function passing(rows, filter, key)
  for field in pairs(filter or {}) do
    util.at(key, schema.known, "field", field, util.keys(rows[1]))
  end
  local kept = util.map(rows, function(row, i)
    for field, wanted in pairs(filter or {}) do
      if not allows(wanted, row[field]) then
        return nil
      end
    end
    return i
  end)
  return #kept > 0 and kept or util.fail("no row passes the filter `%s`; widen it", key)
end

-- Those of the numbered rows whose class has rows with every value of the field.
local function in_every(rows, numbers, field)
  util.at("in_every", schema.known, "field", field, util.keys(rows[1]))
  local values, complete = #util.distinct(rows, field), {}
  for _, class in ipairs(util.group(rows, "label")) do
    complete[class[1].label] = #util.distinct(class, field) == values
  end
  local kept = util.filter(numbers, function(i) return complete[rows[i].label] end)
  return #kept > 0 and kept or util.fail("no class has rows in every %s; add those missing", field)
end

local function with_matrix(domain, x)
  local rows, columns, digest = core.describe(x)
  return util.merge(domain, { x = x, rows = rows, columns = columns, digest = digest })
end

local function transformed(domain, steps, seed)
  local spatial = steps.shrink or steps.blur or steps.motion or steps["local"] or steps.transpose
  if spatial and (not domain.width or domain.width * domain.height ~= domain.columns) then
    util.fail("%s: blurring, shrinking, transposing and local normalisation need grey images; "
      .. "give the domain a `shape` that matches its %d features", domain.name, domain.columns)
  end
  return with_matrix(domain, core.transform(domain.x, steps, domain.width, seed))
end

local degraded = {}

-- A degraded copy of a domain.  The same steps and seed give the same copy.
function dataset.degrade(domain, steps, seed)
  if not steps or not next(steps) then
    return domain
  end
  local key = util.digest(domain.identity, steps, seed)
  if not degraded[key] then
    seed = util.seed(seed, "degrade", domain.name, domain.depth)
    local copy = transformed(domain, steps, seed)
    copy.labels = steps.shuffle_labels and util.shuffled(domain.labels, seed) or domain.labels
    degraded[key] = util.merge(copy, { identity = key, depth = domain.depth + 1 })
  end
  return degraded[key]
end

local read_tables = util.remember(core.read_tables)

-- `requests` are all the files of the part, which are read together so that their columns agree.
local build = util.remember(function(name, keys, folder, seed, requests, request)
  local all, load
  if #util.pick(keys, { "file", "folder", "generate" }) ~= 1 then
    util.fail("give it exactly one of `file`, `folder` and `generate`")
  elseif keys.file then
    all, load = source.from_table(read_tables(requests)[request])
  elseif keys.folder then
    all, load = source.from_folder(keys, folder)
  else
    all, load = source.from_generator(keys.generate, name, seed)
  end
  local seen = {}
  for i, row in ipairs(all) do
    local rename = keys.rename or {}
    row.label = rename[row.label] or rename[tonumber(row.label)] or row.label
    seen[row.label] = (seen[row.label] or 0) + 1
    row.row, row.nth = i, seen[row.label]
  end
  local numbers = passing(all, keys.where, "where")
  numbers = keys.in_every and in_every(all, numbers, keys.in_every) or numbers
  local rows = util.pick(all, numbers)
  local shape = keys.size or keys.shape or {}
  local domain = with_matrix({
    name = name, labels = util.map(rows, "label"), numbers = numbers, depth = 0,
    train = passing(rows, keys.train, "train"),
    test = keys.test and passing(rows, keys.test, "test"),
    width = shape[1], height = shape[2], identity = util.digest(name, keys, folder, seed, requests),
  }, load(numbers))
  domain.checksum = core.hash(domain.digest .. table.concat(domain.labels, "\n"))
  if keys.transposed or keys.normalise then
    domain = transformed(domain, { transpose = keys.transposed, [keys.normalise or "none"] = true })
  end
  return dataset.degrade(domain, keys.degrade, seed)
end)

-- A function from a domain's name and a trial's number to the domain.
function dataset.open(part)
  local requests, position = {}, {}
  for _, keys in ipairs(util.filter(takes_in_use(part), function(k) return k.file end)) do
    local request = source.request(keys, part.folder)
    local key = util.digest(request)
    if not position[key] then
      requests[#requests + 1], position[key] = request, #requests + 1
    end
  end
  local takes = util.remember(function(name)
    return util.map(takes_of(part.dataset, name), function(keys)
      local request = keys.file and position[util.digest(source.request(keys, part.folder))]
      return util.at("domain " .. name, build,
        name, keys, part.folder, part.seed, requests, request)
    end)
  end)
  return function(name, trial)
    return takes(name)[(trial - 1) % #takes(name) + 1]
  end
end

return dataset
