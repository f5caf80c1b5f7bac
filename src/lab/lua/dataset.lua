-- Turns a data set's declaration into domains:
--   x, rows, columns, digest   the matrix
--   kinds                      if it has gaps or categories: what core.read_tables() says of them
--   checksum                   of the rows and labels as read, before any degrading
--   labels, numbers            each row's class ("" if unknown) and its place in the file
--   values                     under `response`: each row's number, and its class is then NUMERIC
--   train, test                   the rows under those filters; `test` is nil without one
--   width, height              if the rows are images
local core = require "core"
local fields = require "fields"
local grammar = require "grammar"
local schema = require "schema"
local source = require "source"
local util = require "util"

local dataset = {}

local NUMERIC = "number" -- the one class of a regression, by which splits draw its rows

-- A domain's keys, over the data set's defaults: one table for each take.
local function takes_of(declared, name)
  local domains = declared.domains or {}
  local own = util.merge(declared, domains[name] or domains[tonumber(name)])
  return util.map(own.takes or { {} }, function(take)
    local keys = {}
    for key, value in pairs(util.merge(own, take)) do
      keys[key] = grammar.domain[key] and value
    end
    return keys
  end)
end

local function declared_names(declared)
  return declared.domains and util.map(util.keys(declared.domains), tostring)
end

-- Where a column names the domains, and none is declared, they share their keys.
local function takes_in_use(set)
  local names, takes = set.tasks and {} or declared_names(set.dataset) or { "" }, {}
  for _, task in ipairs(set.tasks or {}) do
    util.append(names, task.domains)
  end
  for _, name in ipairs(names) do
    util.append(takes, takes_of(set.dataset, name))
  end
  return takes
end

-- The names in the manifest that a part needs.
function dataset.fetches(part)
  local names = {}
  for _, set in ipairs(part.sets) do
    util.append(names, util.map(takes_in_use(set), "fetch"))
    names[#names + 1] = util.merge(part.split, set.split).fixed and set.dataset.splits.fetch or nil
  end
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

-- The fields of a row that has this one, if any has: `derive` may leave it out of some.
local function field_names(rows, field)
  for _, row in ipairs(rows) do
    if row[field] then
      return util.keys(row)
    end
  end
  return util.keys(rows[1])
end

-- The positions of the rows that pass a filter.
local function passing(rows, filter, key)
  for field in pairs(filter or {}) do
    util.at(key, schema.known, "field", field, field_names(rows, field))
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
  util.at("in_every", schema.known, "field", field, field_names(rows, field))
  local values, complete = #util.distinct(rows, field), {}
  for _, class in ipairs(util.group(rows, "label")) do
    complete[class[1].label] = #util.distinct(class, field) == values
  end
  local kept = util.filter(numbers, function(i) return complete[rows[i].label] end)
  return #kept > 0 and kept or util.fail("no class has rows in every %s; add those missing", field)
end

-- Applies the keys `distinct` and `complete` to the numbered rows.
local function sound(listing, numbers, keys)
  local digests, whole = core.row_digests(listing.load(numbers))
  local seen = {}
  return util.map(numbers, function(number, i)
    local key = digests[i] .. " " .. listing.rows[number].label
    local kept = not (keys.distinct and seen[key]) and (whole[i] or not keys.complete)
    seen[key] = true
    return kept and number or nil
  end)
end

local function with_values(domain)
  domain.values = util.map(domain.labels, function(label, i)
    return label == "" and 0 or tonumber(label)
      or util.fail("row %d has the response '%s', which is no number; name it in `unlabelled`",
        domain.numbers[i], label)
  end)
  domain.labels = util.map(domain.labels, function(label) return label ~= "" and NUMERIC or "" end)
end

local function with_matrix(domain, x)
  local rows, columns, digest = core.describe(x)
  digest = domain.kinds and util.digest(digest, domain.kinds):sub(1, #digest) or digest
  return util.merge(domain, { x = x, rows = rows, columns = columns, digest = digest })
end

local function transformed(domain, steps, seed)
  local spatial = steps.shrink or steps.blur or steps.motion or steps["local"] or steps.transpose
    or steps.turn
  if spatial and (not domain.width or domain.width * domain.height ~= domain.columns) then
    util.fail("%s: blurring, shrinking, turning, transposing and local normalisation need grey "
      .. "images; give the domain a `shape` that matches its %d features", domain.name,
      domain.columns)
  elseif domain.kinds and (spatial or steps.noise or steps.missing or steps.equalize) then
    util.fail("%s: has gaps or categories, so it can be degraded only by `scramble` and "
      .. "`shuffle_labels`", domain.name)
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
    for _, field in ipairs(steps.shuffle_labels and { "labels", "values" } or {}) do
      copy[field] = domain[field] and util.shuffled(domain[field], seed)
    end
    degraded[key] = util.merge(copy, { identity = key, depth = domain.depth + 1 })
  end
  return degraded[key]
end

-- The keys that only choose among a source's rows, or change them afterwards.
local AFTER_LISTING = { "where", "train", "test", "in_every", "degrade", "normalise", "distinct",
  "complete" }

-- All the rows of a source with their fields, read once for the domains that share it.
local listed = util.remember(function(keys, folder, requests, name, seed)
  local listing = source.list(keys, folder, requests, name, seed)
  fields.complete(listing.rows, keys)
  return listing
end)

local function listing_of(name, keys, folder, seed, requests)
  keys = util.merge(keys)
  for _, key in ipairs(AFTER_LISTING) do
    keys[key] = nil
  end
  return listed(keys, folder, requests, keys.generate and name, keys.generate and seed)
end

local function domain_values(rows)
  return util.filter(util.keys(util.set(util.map(rows, "domain"))), function(value)
    return value ~= ""
  end)
end

-- `requests` are all the files of the set, which are read together so that their columns agree.
local build = util.remember(function(name, keys, folder, seed, requests)
  local listing = listing_of(name, keys, folder, seed, requests)
  local all, where = listing.rows, keys.where
  if keys.domain and not (where and where.domain) then
    schema.known("value of " .. keys.domain, name, domain_values(all))
    where = util.merge(where, { domain = name })
  end
  local numbers = passing(all, where, "where")
  numbers = keys.in_every and in_every(all, numbers, keys.in_every) or numbers
  numbers = (keys.distinct or keys.complete) and sound(listing, numbers, keys) or numbers
  local rows = util.pick(all, numbers)
  local shape = keys.size or keys.shape or {}
  local domain = with_matrix({
    name = name, labels = util.map(rows, "label"), numbers = numbers, depth = 0,
    train = passing(rows, keys.train, "train"),
    test = keys.test and passing(rows, keys.test, "test"), kinds = listing.kinds,
    notices = listing.notices, width = shape[1], height = shape[2],
    identity = util.digest(name, keys, folder, seed, requests),
  }, listing.load(numbers))
  domain.checksum = core.hash(domain.digest .. table.concat(domain.labels, "\n"))
  if keys.response then
    with_values(domain)
  end
  if keys.transposed or keys.normalise then
    domain = transformed(domain, { transpose = keys.transposed, [keys.normalise or "none"] = true })
  end
  return dataset.degrade(domain, keys.degrade, seed)
end)

-- A function from a domain's name and a trial's number to the domain; and the domains' names.
function dataset.open(set, part)
  local requests = source.requests(takes_in_use(set), part.folder)
  local takes = util.remember(function(name)
    return util.map(takes_of(set.dataset, name), function(keys)
      return util.at("domain " .. name, build, name, keys, part.folder, part.seed, requests)
    end)
  end)
  local function open(name, trial)
    return takes(name)[(trial - 1) % #takes(name) + 1]
  end
  return open, declared_names(set.dataset) or domain_values(
    listing_of("", takes_of(set.dataset, "")[1], part.folder, part.seed, requests).rows)
end

return dataset
