-- The Census Bureau's regions, by the states' FIPS codes.
local function states(...)
  return { where = { state = { ... } } }
end

-- Columns 2 to 5 name the community.  The others are of its police, and were mostly gaps.
local ignored = { 2, 3, 4, 5, 122, 123, 124, 125, 127 }
for column = 102, 118 do
  table.insert(ignored, column)
end

return {
  title = "Violent crime in communities of four census regions",
  fetch = "crime",
  file = "communities.data",
  format = "csv",
  response = "ViolentCrimesPerPop",
  ignore = table.concat(ignored, ","),
  fields = { "state" },
  domains = {
    Northeast = states(9, 23, 25, 33, 34, 36, 42, 44, 50),
    Midwest = states(17, 18, 19, 20, 26, 27, 29, 31, 38, 39, 46, 55),
    South = states(1, 5, 10, 11, 12, 13, 21, 22, 24, 28, 37, 40, 45, 47, 48, 51, 54),
    West = states(2, 4, 6, 8, 15, 16, 30, 32, 35, 41, 49, 53, 56),
  },
}
