-- Summaries of made-up accuracies, against figures worked out by hand.
local comparisons = require "comparisons"
local expect = require "expect"
local suite = require "suite"
local util = require "util"

local tests = {}

local METHODS = { { label = "new" }, { label = "plain" }, { label = "other" },
  { label = "oracle", true_shares = true } }

-- Each set is { group, tasks... }, and each task the accuracies of METHODS; false if it failed.
local function summarise(sets)
  local part = { sets = {}, methods = METHODS, measures = {}, trials = 1, baseline = "plain" }
  local rows = {}
  for s, set in ipairs(sets) do
    part.sets[s] = { name = "s" .. s, group = set[1], tasks = { table.unpack(set, 2) } }
    for t, task in ipairs(part.sets[s].tasks) do
      for m, method in ipairs(METHODS) do
        rows[#rows + 1] = { set = "s" .. s, task = s .. ":" .. t, setting = "", scores = {},
          method = method.label, measure = "accuracy", mean = task[m] or nil,
          verdict = not task[m] and "failed" or nil }
      end
    end
  end
  return suite(part, rows)
end

local function record(summary, group, method)
  return util.filter(summary.groups, function(r)
    return r.group == group and r.method == method
  end)[1]
end

local SETS = {
  { "open", { 50, 60, 70, 99 }, { 49, 60, 50, 99 } },
  { "aside", { 90, 70, 60, 99 } },
}

function tests.each_set_counts_once_however_many_tasks_it_has()
  expect.same(record(summarise(SETS), "all", "new").values,
    { accuracy = (49.5 + 90) / 2, harmed = 25, rank = 2, margin = 69.75 - 65 })
end

function tests.groups_are_reported_apart_and_together()
  local summary = summarise(SETS)
  expect.same(util.distinct(summary.groups, "group"), { "open", "aside", "all" })
  expect.same(record(summary, "aside", "new").values,
    { accuracy = 90, harmed = 0, rank = 1, margin = 20 })
  expect.same(record(summary, "open", "other").values.rank, 1.5)
end

function tests.an_oracle_has_no_rank_and_is_no_peer()
  local summary = summarise(SETS)
  assert(not record(summary, "all", "oracle").values.rank)
  assert(record(summary, "all", "new").best_peer == "plain")
end

function tests.a_failed_task_leaves_no_mean_that_would_flatter()
  local summary = summarise { { "open", { false, 60, 50, 9 }, { 99, 60, 50, 9 } },
    { "open", { 99, 60, 50, 9 } } }
  expect.same(record(summary, "open", "new").values, {})
  expect.same(record(summary, "open", "plain").values.rank, 1)
end

function tests.friedmans_test_allows_ties_and_needs_enough_sets()
  local alike, tied = { "all", { 3, 2, 1, 0 } }, { "all", { 3, 3, 1, 0 } }
  assert(not summarise { alike, alike }.tests[1].p)
  -- The rank sums less their mean are -3.5, -0.5 and 4, and the ranks less theirs have squares that
  -- sum to 7.5.  So the statistic is 2 * 28.5 / 7.5, with two degrees of freedom.
  expect.same(summarise { alike, alike, alike, tied }.tests[1].p, math.exp(-28.5 / 7.5))
end

-- The comparison across this many tasks, all won by the first method, made `times` times.
local function across(tasks, times)
  local part = { compare = {}, cells = {} }
  for i = 1, times do
    part.compare[i] = { "a", "b" }
  end
  for task = 1, tasks do
    for method, accuracy in pairs { a = 50 + task, b = 50 } do
      table.insert(part.cells, { task = task, method = method, setting = "",
        jobs = { { split = {}, result = { accuracy = { accuracy } } } } })
    end
  end
  local found = util.filter(comparisons(part), function(c) return not c.task end)[1]
  return { found.difference, p = found.p, holm = found.holm }
end

function tests.a_test_that_cannot_be_significant_gives_no_p()
  expect.same(across(5, 1), { 3 })
  expect.same(across(6, 1), { 3.5, p = 2 / 64, holm = 2 / 64 })
  expect.same(across(6, 2), { 3.5, p = 2 / 64 })
end

return tests
