-- Decides what the usual figure shows: a list of strips from dots.lua and panels from curves.lua.
local curves = require "curves"
local dots = require "dots"
local scores = require "scores"
local suite_tables = require "suite_tables"
local util = require "util"

local MOST_PANELS = 10 -- in a figure that shows each task by itself

local function is_curve(part, rows)
  return rows[1].round or part.sweep and rows[1].measure ~= "kept"
end

local function has_dots(part)
  return not part.sweep and util.find(util.map(part.rows, "measure"), scores.main(part).name)
    and not util.find(util.map(part.rows, "measure"), "accuracy_by_round")
end

return function(results)
  local panels, count = {}, 0
  local with_dots = util.filter(results.parts, has_dots)
  for _, part in ipairs(with_dots) do
    count = count + #part.tasks + (#part.tasks > 1 and 1 or 0)
  end
  local together = suite_tables.alike(with_dots)
  panels[1] = together and dots.of_suites(with_dots) or nil
  for _, part in ipairs(results.parts) do
    for _, rows in ipairs(util.group(part.rows, "measure")) do
      if is_curve(part, rows) then
        util.append(panels, curves.of(part, rows))
      elseif rows[1].measure == scores.main(part).name and has_dots(part) and not together then
        panels[#panels + 1] = part.suite and dots.of_suites { part }
          or dots.of_tasks(part, rows, count <= MOST_PANELS)
      end
    end
  end
  return panels
end
