local domains = {}
for _, half in ipairs { "2011a", "2011b", "2012a", "2012b" } do
  domains[half] = { where = { half = half } }
end

return {
  title = "The logarithm of hourly bicycle rentals, in four half-years",
  fetch = "bike-sharing",
  file = "hour.csv",
  response = "cnt",
  ignore = "instant,dteday,season,weekday,casual,registered", -- the last two sum to the response
  categorical = "hr,weathersit",
  fields = { "yr", "mnth" },
  derive = function(row)
    return { label = math.log(row.label),
      half = 2011 + row.yr .. (tonumber(row.mnth) <= 6 and "a" or "b") }
  end,
  domains = domains,
}
