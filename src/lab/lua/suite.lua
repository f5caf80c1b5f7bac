-- The summary of a part that has several sets.  Each value is averaged over the tasks of a set and
-- then over sets, and is absent unless every task gave it.
--   names    of the values, in order
--   sets     { set, group, setting, method, tasks, values }
--   groups   { group, setting, method, sets, values, best_peer }; "all" joins several groups
--   tests    { group, setting, sets, p }: Friedman's test that the methods rank alike
-- Besides the main score (see scores.lua), the others and the part's measures, the values are
--   interval with several trials, half the width of a 95 % interval of the accuracy over draws
--   harmed   the percentage of tasks far behind the `baseline`
--   rank     by the main score on a set, from 1; equals share their mean rank
--   margin   accuracy less that of the best other method among the `peers`; or `ratio`, of errors
-- An oracle, which is told the target's true shares, gets no rank and is nobody's peer.
local core = require "core"
local scores = require "scores"
local util = require "util"

local EQUAL = 1e-9 -- scores closer than this differ by rounding
local NORMAL_975 = 1.96

local function is_oracle(part, label)
  return util.filter(part.methods, function(m) return m.label == label and m.true_shares end)[1]
end

-- One record for each cell, with all its values.  Also marks the rows of accuracy as harmed or not.
local function task_records(part, rows)
  local records = util.map(util.group(rows, "task", "setting", "method"), function(group)
    local values = {}
    for _, row in ipairs(group) do
      if not row.round and row.verdict ~= "failed" then
        values = util.merge(values, row.scores, { [row.measure] = row.mean })
        if row.measure == "accuracy" and row.sd and row.trials > 1 then
          values.interval = NORMAL_975 * row.sd / math.sqrt(row.trials)
        end
      end
    end
    return { task = group[1].task, set = group[1].set, setting = group[1].setting,
      method = group[1].method, values = values, scores = group[1].scores }
  end)
  local main = scores.main(part)
  for _, rivals in ipairs(util.group(records, "task", "setting")) do
    local baseline = util.filter(rivals, function(r) return r.method == part.baseline end)[1]
    for _, r in ipairs(baseline and baseline.values[main.name] and rivals or {}) do
      if r.values[main.name] then
        local behind = main.lead(baseline.values[main.name], r.values[main.name])
        r.values.harmed = behind > main.harm + EQUAL and 100 or 0
        r.scores.harmed = r.values.harmed
      end
    end
  end
  return records
end

local function averaged(records, count)
  local means, all = {}, util.map(records, "values")
  for name in pairs(all[1]) do
    local values = util.map(all, name)
    means[name] = #values == count and scores.mean(name, values) or nil
  end
  if means.interval then -- the tasks are drawn independently, so their variances add
    local squares = util.map(all, function(values) return values.interval ^ 2 end)
    means.interval = math.sqrt(util.moments(squares) / count)
  end
  return means
end

-- Ranks the methods that have a score on every set, so that all sets rank the same ones.
local function add_ranks(part, records)
  local ranked, main = {}, scores.main(part)
  for _, own in ipairs(util.group(records, "method")) do
    local complete = #util.map(util.map(own, "values"), main.name) == #part.sets
    util.append(ranked, complete and not is_oracle(part, own[1].method) and own or {})
  end
  for _, rivals in ipairs(util.group(ranked, "set")) do
    for _, r in ipairs(rivals) do
      r.values.rank = 0.5
      for _, other in ipairs(rivals) do
        local lead = main.lead(other.values[main.name], r.values[main.name])
        r.values.rank = r.values.rank + (lead > EQUAL and 1 or lead >= -EQUAL and 0.5 or 0)
      end
    end
  end
end

local function add_margins(part, rivals)
  local main = scores.main(part)
  for _, r in ipairs(rivals) do
    local best, its
    for _, other in ipairs(rivals) do
      local score = other.values[main.name]
      if other ~= r and score and not is_oracle(part, other.method)
          and (not part.peers or util.find(part.peers, other.method))
          and (not best or main.lead(score, its) > 0) then
        best, its = other, score
      end
    end
    if best and r.values[main.name] then
      r.best_peer, r.values[main.margin] = best.method, main.against(r.values[main.name], its)
    end
  end
end

-- Friedman's statistic in the form that allows ties (Conover 1999, section 5.8).  No p is given
-- if even sets that all ranked the methods alike would not be significant.
local function friedman(records)
  records = util.filter(records, function(r) return r.values.rank end)
  local methods = util.group(records, "method")
  local k, n, between, total = #methods, #util.distinct(records, "set"), 0, 0
  if k < 2 or (k == 2 and 2 ^ (1 - n) or core.chi_square_tail(n * (k - 1), k - 1))
      >= scores.SIGNIFICANT or n < 3 then
    return nil
  end
  for _, own in ipairs(methods) do
    local sum = 0
    for _, r in ipairs(own) do
      local deviation = r.values.rank - (k + 1) / 2
      sum, total = sum + deviation, total + deviation ^ 2
    end
    between = between + sum ^ 2
  end
  return total > 0 and core.chi_square_tail((k - 1) * between / total, k - 1) or 1
end

local function set_records(part, records)
  local list = {}
  for _, set in ipairs(part.sets) do
    local own = util.filter(records, function(r) return r.set == set.name end)
    util.append(list, util.map(util.group(own, "setting", "method"), function(group)
      return { set = set.name, group = set.group or "all", setting = group[1].setting,
        method = group[1].method, tasks = #set.tasks, values = averaged(group, #set.tasks) }
    end))
  end
  return list
end

local function add_group(summary, part, name, records)
  local count = #util.distinct(records, "set")
  for _, same_setting in ipairs(util.group(records, "setting")) do
    local setting = same_setting[1].setting
    local rivals = util.map(util.group(same_setting, "method"), function(own)
      local values = averaged(own, count)
      values[scores.main(part).margin] = nil
      return { group = name, setting = setting, method = own[1].method, sets = count,
        values = values }
    end)
    add_margins(part, rivals)
    util.append(summary.groups, rivals)
    table.insert(summary.tests,
      { group = name, setting = setting, sets = count, p = friedman(same_setting) })
  end
end

return function(part, rows)
  local summary = { sets = set_records(part, task_records(part, rows)), groups = {}, tests = {},
    baseline = part.baseline, regression = part.regression,
    oracles = util.map(part.methods, function(m) return m.true_shares and m.label or nil end) }
  local main = scores.main(part)
  summary.names = util.append(util.append({ main.name }, main.others),
    { "harmed", "rank", main.margin,
      part.trials > 1 and not part.regression and "interval" or nil })
  util.append(summary.names, util.filter(part.measures, function(name)
    return not util.find(summary.names, name)
  end))
  for _, same_setting in ipairs(util.group(summary.sets, "setting")) do
    add_ranks(part, same_setting)
    for _, rivals in ipairs(util.group(same_setting, "set")) do
      add_margins(part, rivals)
    end
  end
  local groups = util.group(summary.sets, "group")
  for _, records in ipairs(groups) do
    if records[1].group ~= "all" then
      add_group(summary, part, records[1].group, records)
    end
  end
  if #groups > 1 or groups[1] and groups[1][1].group == "all" then
    add_group(summary, part, "all", summary.sets)
  end
  return summary
end
