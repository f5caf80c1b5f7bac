-- The paired comparisons of a part: a list of
--   { first, second, setting, task, difference, low, high, p, holm }   within a task, by its trials
--   { first, second, setting, units, difference, p, holm }             across tasks, or across sets
-- A test that no outcome could make significant gives no p.
local core = require "core"
local scores = require "scores"
local util = require "util"

local function within_task(a, b, main)
  local paired = util.map(a.jobs, function(job, trial)
    local other = b.jobs[trial].result
    return job.result and other and { job.result[main.name][1], other[main.name][1] }
  end)
  local function mean(side)
    return (util.moments(util.map(paired, function(both) return both[side] end)))
  end
  local differences = util.map(paired, function(both) return main.lead(both[1], both[2]) end)
  local found = { task = a.task, set = a.set, difference = util.moments(differences),
    of_means = paired[1] and main.lead(mean(1), mean(2)) }
  if #differences > 1 then
    local s, training = a.jobs[1].split, 0
    for _, domain in ipairs(s) do
      training = training + #domain.labelled.rows
    end
    local ratio = #s.test.rows / training
    found.low, found.high, found.p = select(2, core.paired_interval(differences, ratio))
  end
  return found.difference and found
end

-- The p of Wilcoxon's test when all the differences have one sign.
local function least_p(units)
  return 2 ^ (1 - units)
end

-- The tasks of one set share their data, so in a suite each set counts once.  Tasks are compared
-- by their means, as in the tables.
local function across(found, unit)
  local differences = util.map(util.group(found, unit), function(group)
    return (util.moments(util.map(group, "of_means")))
  end)
  return #differences > 1 and { units = #differences, difference = util.moments(differences),
    p = least_p(#differences) < scores.SIGNIFICANT and core.wilcoxon(differences) or nil } or nil
end

local function correct(family)
  family = util.filter(family, function(c) return c.p end)
  for i, p in ipairs(core.holm(util.map(family, "p"))) do
    local units = family[i].units
    family[i].holm = (not units or #family * least_p(units) < scores.SIGNIFICANT) and p or nil
  end
end

return function(part)
  local all = {}
  for _, pair in ipairs(part.compare) do
    for _, same_setting in ipairs(util.group(part.cells, "setting")) do
      local found = util.map(util.group(same_setting, "task"), function(cells)
        local labels = util.map(cells, "method")
        local a, b = cells[util.find(labels, pair[1])], cells[util.find(labels, pair[2])]
        return a and b and within_task(a, b, scores.main(part))
      end)
      found[#found + 1] = across(found, part.suite and "set" or "task")
      for _, c in ipairs(found) do
        all[#all + 1] = util.merge(c, { part = part.name, first = pair[1], second = pair[2],
          setting = same_setting[1].setting })
      end
    end
  end
  correct(util.filter(all, function(c) return c.task end))
  correct(util.filter(all, function(c) return not c.task end))
  return all
end
