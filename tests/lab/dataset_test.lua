local core = require "core"
local expect = require "expect"
local toy = require "toy"
local util = require "util"

local tests = {}

local CLINIC = "site,x,year,score\na,1,90,3\na,2,91,5\nb,3,92,6\nb,4,93,9\nb,5,94,none\n"

-- The domains a and b of the clinic's file under these keys.
local function domains(folder, keys)
  core.write(folder .. "/clinic.csv", CLINIC)
  local open = toy.part(folder, [[tasks = { "a->b" }, dataset = { file = "clinic.csv",
    label = "score", domain = "site", unlabelled = "none", ]] .. keys .. " }").sets[1].open
  return open("a", 1), open("b", 1)
end

function tests.a_column_names_the_domains_and_is_no_feature(folder)
  local a, b = domains(folder, "")
  expect.same({ a.numbers, b.numbers, b.labels, b.columns },
    { { 1, 2 }, { 3, 4, 5 }, { "6", "9", "" }, 2 })
  expect.refusal("unknown value of site 'c'", toy.part, folder,
    'tasks = { "a->c" }, dataset = { file = "clinic.csv", label = "score", domain = "site" }')
end

function tests.a_threshold_makes_two_classes_and_leaves_unknown_labels(folder)
  for threshold, wanted in pairs {
    ["above = 6"] = { "low", "low", "low", "high", "" },
    ["from = 5"] = { "low", "high", "high", "high", "" },
    ['above = "median"'] = { "low", "low", "high", "high", "" },
  } do
    local a, b = domains(folder, "threshold = { " .. threshold .. " }")
    expect.same(util.append(util.merge(a.labels), b.labels), wanted)
  end
  expect.refusal("one of `above` and `from`", domains, folder, "threshold = {}")
end

function tests.a_function_derives_fields_from_columns_that_are_then_no_features(folder)
  local a, b = domains(folder, [[fields = { "year" }, where = { odd = 1 }, derive = function(row)
    return { odd = row.year % 2, label = row.domain .. row.row }
  end]])
  expect.same({ a.labels, b.labels, b.columns }, { { "a2" }, { "b4" }, 1 })
end

function tests.fields_may_be_listed_in_any_order(folder)
  core.write(folder .. "/t.csv", "p,x,q,label\n1,5,2,u\n2,6,1,v\n")
  local domain = toy.part(folder, [[dataset = { file = "t.csv", fields = { "q", "1" },
    where = { q = 1, ["1"] = 2 }, domains = { A = {}, B = {} } }]]).sets[1].open("A", 1)
  expect.same({ domain.labels, domain.columns }, { { "v" }, 1 })
end

function tests.a_function_must_give_fields_and_has_no_files(folder)
  for problem, body in pairs {
    ["global 'io'"] = "io.open('x')",
    ["gave no table for row 1"] = "",
    ["no named number or text"] = "return { a = {} }",
  } do
    expect.refusal(problem, domains, folder, "derive = function() " .. body .. " end")
  end
  expect.refusal("not this function", toy.part, folder, "title = function() end")
end

function tests.pieces_are_stacked_in_order(folder)
  core.write(folder .. "/1.csv", "x,label\n1,p\n2,q\n")
  core.write(folder .. "/2.csv", "x,label\n3,r\n")
  local domain = toy.part(folder, [[dataset = { domains = { A = {}, B = {} },
    pieces = { { file = "2.csv" }, { file = "1.csv" } } }]]).sets[1].open("A", 1)
  expect.same(domain.labels, { "r", "p", "q" })
  assert(domain.digest == select(3, core.describe(core.matrix({ 3, 1, 2 }, 1))))
end

function tests.pairs_are_drawn_among_those_whose_source_covers_the_target(folder)
  local keys = [[tasks = false, pairs = %d, dataset = {
    generate = { classes = 4, features = 2, rows = 5 },
    domains = { A = {}, B = { where = { label = { 1, 2, 3 } } }, C = { where = { label = 4 } } } }]]
  expect.same(util.map(toy.part(folder, keys:format(9)).tasks, "name"), { "A->B", "A->C", "B->A" })
  assert(#toy.part(folder, keys:format(2)).tasks == 2)
end

function tests.pairs_can_be_kept_to_some_domains(folder)
  local keys = [[dataset = false, tasks = false,
    sets = { { name = "s", dataset = generated(2), among = { "A", "%s" } } }]]
  expect.same(util.map(toy.part(folder, keys:format "C").tasks, "name"), { "s:A->C", "s:C->A" })
  expect.refusal("unknown domain 'D'", toy.part, folder, keys:format "D")
end

return tests
