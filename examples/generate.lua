-- Prints made-up spectra of four kinds of fruit as CSV, for the README and the tests.
--
--   lua5.4 generate.lua lab|field ROWS LABELLED SEED [BANDS]
--
-- The field sensor sees the same fruit as the lab's, but each band leaks into the next and has its
-- own gain, and daylight varies.  The first LABELLED rows have a label.  The files beside this are
--   lab.csv: lab 120 120 1      field.csv: field 160 16 2      field-test.csv: field 100 100 3
local field = arg[1] == "field"
local rows, labelled, bands = tonumber(arg[2]), tonumber(arg[3]), tonumber(arg[5] or 12)
math.randomseed(math.tointeger(arg[4]))

local fruits = { "apple", "pear", "plum", "quince" }

local function normal()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end

local function reflectance(fruit, place)
  return 1 + math.exp(-((place - fruit / 5) / 0.16) ^ 2)
end

local cells = { "label" }
for band = 1, bands do
  cells[band + 1] = (bands == 12 and "band" or "channel") .. band
end
print(table.concat(cells, ","))

for row = 1, rows do
  local fruit = (row - 1) % #fruits + 1
  local daylight = field and 0.15 * normal() or 0
  cells[1] = row <= labelled and fruits[fruit] or ""
  for band = 1, bands do
    local place = (band - 0.5) / bands
    local value = reflectance(fruit, place - (field and 0.08 or 0)) + 0.3 * normal()
    if field then
      value = value * (1.5 - place) + daylight + 0.5
    end
    cells[band + 1] = string.format("%.2f", value)
  end
  print(table.concat(cells, ","))
end
