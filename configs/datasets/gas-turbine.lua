local domains = {}
for _, year in ipairs { "2011", "2013", "2014", "2015" } do
  domains[year] = { file = "gt_" .. year .. ".csv" }
end

return {
  title = "The nitrogen oxides from a gas turbine, in four years",
  fetch = "gas-turbine",
  response = "11",
  ignore = "10", -- the other emission
  domains = domains,
}
