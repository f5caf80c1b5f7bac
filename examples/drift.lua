-- Prints one week of made-up readings from six ageing gas sensors as CSV, for docs/update.md.
--
--   lua5.4 drift.lua WEEK [LABELLED [DEAD]]
--
-- There are 400 rows, of which the first LABELLED have a label; all, by default.  The sensor
-- numbered DEAD reads 0.  With age, the peak of each gas's response creeps along the sensors.
local week, labelled, dead = tonumber(arg[1]), tonumber(arg[2] or 400), tonumber(arg[3] or 0)
math.randomseed(week)

local function normal()
  return math.sqrt(-2 * math.log(1 - math.random())) * math.cos(2 * math.pi * math.random())
end

local gases = { "ethanol", "acetone", "ammonia", "toluene" }
print("label,s1,s2,s3,s4,s5,s6")
for row = 1, 400 do
  local gas = math.random(#gases)
  local cells = { row <= labelled and gases[gas] or "" }
  for sensor = 1, 6 do
    local response = (1 + gas / 8) * math.exp(-(sensor - gas - 0.25 * week) ^ 2 / 2)
    cells[sensor + 1] = sensor == dead and "0" or ("%.3f"):format(1 + response + 0.15 * normal())
  end
  print(table.concat(cells, ","))
end
