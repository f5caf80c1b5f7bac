-- Where a domain's rows come from: a file, a folder or a generator.  Each gives a listing:
--   rows      the fields of each row, `label` at least
--   load      a function that turns chosen row numbers into a matrix
--   kinds     of the columns, if there are gaps or categories
--   notices   what the reader decided
local core = require "core"
local places = require "places"
local util = require "util"

local MOST_GENERATED = 10000000

local source = {}

-- The path of a declared file or folder, which must exist.
function source.locate(path, fetch, folder)
  local full = util.within(fetch and places.data .. "/" .. fetch or folder, path)
  if core.exists(full) then
    return full
  elseif fetch then
    util.fail("%s is missing; fetch it with: DATA='%s' '%s/data-fetch/fetch' %s",
      full, places.data, places.home, fetch)
  end
  util.fail("%s is missing; correct the path, which is relative to the spec", full)
end

local READING = { "format", "features", "label", "unlabelled", "missing", "ignore", "categorical",
  "domain", "transpose", "counts_per", "most_variable" }

-- How core.read_tables() should read each piece of a file domain.
local function requests_of(declared, folder)
  return util.map(declared.pieces or { {} }, function(piece)
    local keys, request = util.merge(declared, piece), {}
    for _, key in ipairs(READING) do
      request[key] = keys[key]
    end
    request.label, request.numeric = keys.response or keys.label, keys.response and true
    for _, key in ipairs { "file", "label_file" } do
      request[key] = keys[key] and source.locate(keys[key], keys.fetch, folder)
    end
    if keys.fields then
      request.keep = table.concat(keys.fields, ",")
      request.ignore = util.words({ request.keep, keys.ignore }, ",")
    end
    return request
  end)
end

local function has_file(keys)
  return keys.file or keys.pieces and #util.map(keys.pieces, "file") == #keys.pieces
end

-- The distinct requests of some domains.
function source.requests(takes, folder)
  local requests, seen = {}, {}
  for _, keys in ipairs(util.filter(takes, has_file)) do
    for _, request in ipairs(requests_of(keys, folder)) do
      requests[#requests + 1] = not seen[util.digest(request)] and request or nil
      seen[util.digest(request)] = true
    end
  end
  return requests
end

local read_tables = util.remember(core.read_tables)

local function from_tables(tables, names)
  local rows, x, notices = {}, nil, {}
  for _, loaded in ipairs(tables) do
    if loaded.kinds and next(loaded.kinds.levels) and #tables > 1 then
      util.fail("`pieces` must hold numbers alone; join them into one file")
    end
    for i = 1, core.describe(loaded.x) do
      local row = { label = loaded.labels and loaded.labels[i] or "",
        domain = loaded.domains and loaded.domains[i] }
      for j, name in ipairs(names or {}) do
        row[name] = loaded.kept[(i - 1) * #names + j]
      end
      rows[#rows + 1] = row
    end
    x = x and core.stack(x, loaded.x) or loaded.x
    util.append(notices, loaded.notices or {})
  end
  return { rows = rows, kinds = tables[1].kinds, notices = notices,
    load = function(numbers) return #numbers == #rows and x or core.pick(x, numbers) end }
end

local function from_files(declared, folder, requests)
  local digests = util.map(requests, function(request) return util.digest(request) end)
  return from_tables(util.map(requests_of(declared, folder), function(request)
    return read_tables(requests)[util.find(digests, util.digest(request))]
  end), declared.fields)
end

local list = util.remember(function(folder)
  local files = core.list(folder)
  table.sort(files)
  return files
end)

local function box_beside(image)
  local path = image:gsub("%.[^.]*$", ".txt")
  local numbers = {}
  for word in core.read(path):gmatch("%S+") do
    numbers[#numbers + 1] = tonumber(word)
  end
  if #numbers < 4 then
    util.fail("%s: end it with four numbers: the box's centre x and y, width and height", path)
  end
  local x, y, width, height = table.unpack(numbers, #numbers - 3)
  return { x - width / 2, y - height / 2, width, height }
end

local function widened(box, factor)
  local left, top, width, height = table.unpack(box or util.fail("`widen` needs a `crop`"))
  return { left - (factor - 1) * width / 2, top - (factor - 1) * height / 2,
    factor * width, factor * height }
end

local function from_folder(declared, beside)
  if not (declared.pattern and util.find(declared.fields or {}, "label")) then
    util.fail('a folder needs a `pattern`, and `fields` that include "label"')
  end
  local folder = source.locate(declared.folder, declared.fetch, beside)
  local rows, paths = {}, {}
  for _, file in ipairs(list(folder)) do
    local captures = { util.at("pattern", string.match, file, declared.pattern) }
    if captures[1] and #captures ~= #declared.fields then
      util.fail("the pattern has %d captures, but `fields` names %d", #captures, #declared.fields)
    elseif captures[1] then
      rows[#rows + 1], paths[#paths + 1] = {}, folder .. "/" .. file
      for i, field in ipairs(declared.fields) do
        rows[#rows][field] = captures[i]
      end
    end
  end
  if #rows == 0 then
    util.fail("no file in %s matches the pattern %s; a path there looks like '%s'",
      folder, declared.pattern, list(folder)[1] or "(the folder is empty)")
  end
  local width, height = table.unpack(declared.size or { 0, 0 })
  local function load(numbers)
    local files = util.map(numbers, function(i)
      local box = declared.crop == "beside" and box_beside(paths[i]) or declared.crop
      return { path = paths[i], box = declared.widen and widened(box, declared.widen) or box }
    end)
    return core.read_rows(files, width, height, declared.colour and 3 or 1)
  end
  return { rows = rows, load = load }
end

local function from_generator(g, name, seed)
  local classes = g.centres and #g.centres or g.classes
  local width = g.centres and #g.centres[1] or g.features
  if not (classes and width) then
    util.fail("`generate` needs `centres`, or `classes` and `features`")
  elseif classes * g.rows * width > MOST_GENERATED then
    util.fail("`generate` may make at most %d values; use fewer rows", MOST_GENERATED)
  end
  local common = core.gaussian(classes * width, util.seed(seed, "centres"))
  local moves = core.gaussian(classes * width, util.seed(seed, "shift", name))
  local noise = core.gaussian(classes * g.rows * width, util.seed(seed, "spread", name))
  local values, labels = {}, {}
  for c = 1, classes do
    if g.centres and #g.centres[c] ~= width then
      util.fail("`centres` must all have the same length")
    end
    for _ = 1, g.rows do
      labels[#labels + 1] = tostring(c)
      for j = 1, width do
        local at = (c - 1) * width + j
        local centre = (g.centres and g.centres[c][j] or common[at]) + (g.shift or 0) * moves[at]
        values[#values + 1] = centre + (g.spread or 1) * noise[#values + 1]
      end
    end
  end
  return from_tables { { x = core.matrix(values, width), labels = labels } }
end

-- `requests` are those of all the domains that are read together.
function source.list(keys, folder, requests, name, seed)
  if (has_file(keys) and 1 or 0) + #util.pick(keys, { "folder", "generate" }) ~= 1 then
    util.fail("give it exactly one of `file`, `folder` and `generate`")
  elseif keys.folder then
    return from_folder(keys, folder)
  elseif keys.generate then
    return from_generator(keys.generate, name, seed)
  end
  return from_files(keys, folder, requests)
end

return source
