-- West, east, south and north, in degrees.
local REGIONS = {
  Bay = { -123, -121.5, 37, 38.5 },
  LosAngeles = { -118.8, -117.5, 33.5, 34.5 },
  SanDiego = { -117.5, -116.5, 32.5, 33.4 },
  Valley = { -121.4, -118.8, 35.2, 38 },
}
local CEILING = 500000 -- higher values were all recorded as 500001

local domains = {}
for name, box in pairs(REGIONS) do
  domains[name] = { where = { ["1"] = { from = box[1], to = box[2] },
    ["2"] = { from = box[3], to = box[4] }, value = { from = 0, to = CEILING } } }
end

return {
  title = "The logarithm of house values, in four regions of California",
  fetch = "california-housing",
  file = "cal_housing.data",
  format = "csv",
  response = "9",
  fields = { "1", "2" }, -- longitude and latitude
  derive = function(row) return { value = row.label, label = math.log(row.label) } end,
  domains = domains,
}
