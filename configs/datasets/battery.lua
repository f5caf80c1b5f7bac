local domains = {}
for _, protocol in ipairs { "2C", "3C", "R2.5", "RW" } do
  local cells = {}
  for k = 1, 4 do
    cells[k] = { file = ("%s_battery-%d.csv"):format(protocol, k) }
  end
  domains[protocol] = { pieces = cells }
end

return {
  title = "The capacity of lithium-ion cells, from charging curves under four protocols",
  fetch = "battery",
  response = "capacity",
  missing = "inf,-inf",
  complete = true,
  domains = domains,
}
