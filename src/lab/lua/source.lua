-- Where a domain's rows come from: a file, a folder or a generator.  Each gives the rows'
-- fields (`label` at least) and a function that turns chosen row numbers into a matrix.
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

-- How core.read_tables() should read a file domain.
function source.request(declared, folder)
  local function locate(path)
    return path and source.locate(path, declared.fetch, folder)
  end
  return { file = locate(declared.file), label_file = locate(declared.label_file),
    features = declared.features, label = declared.label, ignore = declared.ignore }
end

function source.from_table(loaded)
  local rows = {}
  for i = 1, core.describe(loaded.x) do
    rows[i] = { label = loaded.labels and loaded.labels[i] or "" }
  end
  return rows, function(numbers)
    return #numbers == #rows and loaded.x or core.pick(loaded.x, numbers)
  end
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

function source.from_folder(declared, beside)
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
  return rows, function(numbers)
    local files = util.map(numbers, function(i)
      return { path = paths[i],
        box = declared.crop == "beside" and box_beside(paths[i]) or declared.crop }
    end)
    return core.read_rows(files, width, height, declared.colour and 3 or 1)
  end
end

function source.from_generator(g, name, seed)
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
  return source.from_table { x = core.matrix(values, width), labels = labels }
end

return source
