-- The papers' tables, which gather means from several specs.  Each function
-- returns a table as src/lab/lua/cells.lua describes it.
local goals = require "goals"
local results = require "results"
local util = require "util"
local k = results.keys

local overviews = {}

local CONDITIONS = { "no-labels", "skewed", "three-a-class", "twenty-drawn" }
local HEADINGS = { "no labels", "skewed", "3 a class", "20 drawn" }

local function shown(value, signed)
  return value and ((signed and "%+.1f" or "%.1f"):format(value):gsub("^%-", "−")) or ""
end

-- A row for each of `rows` and a column for each of `columns`, headed by their first items.
local function grid(corner, rows, columns, cell)
  local function name(item) return type(item) == "table" and item[1] or item end
  return { left = 1, header = util.append({ corner }, util.map(columns, name)),
    rows = util.map(rows, function(row)
      local cells = util.map(columns, function(column) return (cell(row, column)) end)
      if table.concat(cells) == "" then
        util.fail("no result has the row '%s'; correct paper/lua/overviews.lua", name(row))
      end
      return util.merge(util.append({ name(row) }, cells),
        { quoted = type(row) == "table" and row.quoted })
    end) }
end

-- Nil if the place has no such method.
local function mean_of(place, method)
  return util.filter(results.part(place).means, function(mean)
    return mean.method == method and mean.measure == "accuracy"
  end)[1]
end

-- Rows are methods.  A column is { heading, place }, with `printed` for the published means.
local function means(methods, columns)
  return grid("method", methods, columns, function(method, column)
    return shown((mean_of(column[2], method) or {})[column.printed and "published" or "mean"])
  end)
end

local function field_columns(spec)
  local columns = {}
  for i, condition in ipairs(CONDITIONS) do
    columns[i] = { HEADINGS[i], part = condition, place = spec .. "/" .. condition, group = "all" }
  end
  return columns
end

local function of(method, name)
  return function(c) return shown(k.score(c.place, c.group, method, name)) end
end

local function with_interval(method)
  return function(c) return ("%s ± %s"):format(of(method)(c), of(method, "interval")(c)) end
end

local function over_best_peer(c)
  local place = "field-peers/" .. c.part
  return ("%s (%s)"):format(shown(k.score(place, c.group, "bridge", "margin"), true),
    k.peer(place, c.group, "bridge"))
end

local function apply(row, column)
  return row[2](column)
end

local function significance(c)
  return ("%.3f"):format(k.raw_p(c.place, "bridge", "logistic"))
end

function overviews.field()
  return grid("measure", { { "Bridge", with_interval "bridge" },
    { "logistic regression", with_interval "logistic" },
    { "p of that difference", significance },
    { "tasks harmed by Bridge (%)", of("bridge", "harmed") },
    { "Bridge's confidence gap", of("bridge", "confidence_gap") },
    { "Bridge over the best peer, on one draw", over_best_peer },
    { "p of that lead", function(c)
      return ("%.2f"):format(k.p_of_margin("field-peers/" .. c.part, "bridge"))
    end } }, field_columns "field", apply)
end

-- Each method's accuracy in each condition, and what it does in all four.
function overviews.field_peers()
  local function groups(part) return results.part("field-peers/" .. part).suite.groups end
  local methods = util.map(util.append(util.merge(groups "no-labels"), groups "twenty-drawn"),
    function(r) return { method = r.method } end)
  methods = util.distinct(methods, "method")
  for _, oracle in ipairs { "bridge-oracle", "label-shift-oracle" } do
    table.insert(methods, table.remove(methods, util.find(methods, oracle)))
  end
  local function value(place, method, name)
    local record = util.filter(results.part(place).suite.groups, function(r)
      return r.group == "all" and r.method == method
    end)[1]
    return record and record.values[name]
  end
  local columns = util.append(field_columns "field-peers", { { "balanced", "balanced_accuracy" },
    { "harmed", "harmed" }, { "confidence gap", "confidence_gap" } })
  return grid("method", methods, columns, function(method, column)
    if column.place then
      return shown(value(column.place, method, "accuracy"))
    end
    local values = util.map(k.parts("field-peers"),
      function(p) return value(p, method, column[2]) end)
    return shown(#values == #CONDITIONS and util.moments(values))
  end)
end

function overviews.elsewhere()
  return grid("method", { "logistic", "target-only", "sddl", "idl", "idl-shared" },
    field_columns "field-dictionaries", function(method, column)
    local record = util.filter(results.part("field-dictionaries/" .. column.part).suite.groups,
      function(r) return r.group == "all" and r.method == method end)[1]
    return shown(record and record.values.accuracy)
  end)
end

function overviews.goals()
  local function judged(goal, group)
    return ("%s %s"):format(shown(goal[2](group), goal.signed),
      goals.room(goal, group) >= 0 and "met" or "missed")
  end
  return grid("measure", util.append(util.merge(goals.field), goals.images),
    { "goal", { "measured", "all" } }, function(goal, column)
    if column == "goal" then
      return (goal.least and "at least %g" or "at most %g"):format(goal.least or goal.most)
    end
    return judged(goal, column[2])
  end)
end

-- The printed row of a place, task by task, and then ours.
local function by_task(place, methods)
  local columns = util.append(util.map(k.tasks(place), function(task) return { task, task } end),
    { { "mean" } })
  local rows = util.append({ { "sddl (printed)", quoted = true },
    { "± (printed)", quoted = true, spread = k.printed_sd } }, methods)
  table.insert(rows, 4, { "± (ours)", spread = k.sd })
  return grid("method", rows, columns, function(row, column)
    if row.spread then
      return shown(column[2] and row.spread(place, "sddl", column[2]))
    elseif row.quoted then
      return shown(k.printed(place, "sddl", column[2]))
    end
    local reproduced = column[2] and row:match("^sddl")
      and k.verdict(place, row, column[2]) == "reproduced"
    return shown(k.acc(place, row, column[2])) .. (reproduced and "*" or "")
  end)
end

function overviews.one_source()
  return by_task("table2a", { "sddl", "sddl-paper-start", "target-only", "pooled", "spreading" })
end

function overviews.two_sources()
  return by_task("table2b", { "sddl", "target-only", "pooled", "spreading" })
end

function overviews.baselines()
  return means({ "metric", "sgf", "gfk", "rdalr", "fddl", "sddl", "target-only", "pooled" }, {
    { "2(a), printed", "table2a", printed = true }, { "paper's features", "table2a/baselines" },
    { "Gong's features", "table2a-gong" }, { "2(b), printed", "table2b", printed = true },
    { "2(b), ours", "table2b" } })
end

function overviews.faces()
  local real = not results.part("table1/poses").stand_in
  return means({ "pca", "pls", "lda", "cca", "gmlda", "fddl", "sddl", "sddl-relative",
    "target-only", "pooled", "bridge" }, { { "Multi-PIE, printed", "table1/poses", printed = true },
    { real and "Multi-PIE" or "Pointing'04", "table1/poses" },
    not real and { "CMU PIE", "table1/pie" } or nil })
end

function overviews.no_labels()
  return means({ "nn", "svm", "source-only", "gfk", "sa", "coral", "jda", "tjm", "landmarks",
    "sidl", "dlc", "idl", "idl-one-atom", "class-means", "bridge", "MEDA", "AGE-CS", "JPDA" }, {
    { "SURF", "idl-objects" }, { "SURF, quoted", "idl-objects", printed = true },
    { "deep", "idl-deep" }, { "blurred faces", "idl-faces" }, { "PIE", "pie-pairs" },
    { "PIE, quoted", "pie-pairs", printed = true } })
end

local TABLES = { { "Table 2(a)", "table2a/controls" }, { "Table 2(b)", "table2b/controls" } }

local function accuracy(method)
  return function(column) return shown(k.acc(column[2], method)) end
end

local function gain(first, second)
  return function(column) return shown(k.gain(column[2], first, second), true) end
end

function overviews.gains()
  return grid("row", {
    { "(a) target-only", accuracy "target-only-again" },
    { "(b) bridge, source shuffled, no unlabelled rows", accuracy "bridge-labelled-shuffled" },
    { "(c) bridge, source shuffled", accuracy "bridge-shuffled" },
    { "(d) bridge", accuracy "bridge" },
    { "spreading", accuracy "spreading-again" },
    { "Bridge's gain from its classifiers, b − a",
      gain("bridge-labelled-shuffled", "target-only-again") },
    { "Bridge's gain from unlabelled rows, c − b",
      gain("bridge-shuffled", "bridge-labelled-shuffled") },
    { "Bridge's gain from the source's labels, d − c",
      gain("bridge", "bridge-shuffled") },
    { "SDDL's gain from the source's labels", gain("sddl-again", "sddl-shuffled") },
  }, TABLES, apply)
end

function overviews.ablation()
  return grid("without", {
    { "the estimate of the priors", "no-shares" }, { "aligning", "no-alignment" },
    { "both of those", "neither" },
    { "the linear learner", "no-linear" }, { "the kernel learner", "no-kernel" },
    { "the forest", "no-forest" }, { "the atoms", "no-atoms" }, { "the square root", "no-root" },
    { "averaging the landmarks", "no-averaging" }, { "self-training", "start" },
  }, { { "objects, 3 a class", "few" }, { "objects, no labels", "none" },
    { "no labels", "no-labels" }, { "skewed", "skewed" }, { "20 drawn", "twenty-drawn" } },
    function(row, column)
    local place = "bridge-ablation/" .. column[2]
    local change = results.part(place).suite and k.lead or k.gain
    return shown(mean_of(place, row[2]) and change(place, row[2], "bridge"), true)
  end)
end

function overviews.images()
  local function best(place, name)
    return ("%s (%s)"):format(shown(k.quoted(place, name)), name)
  end
  return grid("benchmark", {
    { "Table 2(a): one source, 3 labels a class", "table2a", "sddl", own = "table2a/controls" },
    { "Table 2(b): two sources, 31 classes", "table2b", "SGF*", own = "table2b/controls" },
    { "Office-Caltech, fixed splits, 3 labels a class", "bridge-semi", "OT-GL" },
    { "Office-Caltech, no labels", "idl-objects", "AGLSP" },
    { "CMU PIE, no labels", "pie-pairs", "DTLC" },
    { "USPS and MNIST, no labels", "bridge-transfer/digits", "MEDA" },
  }, { "bridge", "idl", "best quoted" }, function(row, column)
    return column == "best quoted" and best(row[2], row[3])
      or shown((mean_of(row.own or row[2], column) or {}).mean)
  end)
end

-- The mean and deviation over trials, without labels and with five a batch.
function overviews.streams()
  local rows = {}
  for _, place in ipairs(k.parts("streams")) do
    for _, labels in ipairs { 0, 5 } do
      rows[#rows + 1] = { ("%s, %d"):format(place:match("/(.*)"), labels), place, labels }
    end
  end
  return grid("stream, labels a batch", rows,
    { "frozen", "refit", "self-training", "realigned", "one-atom", "update" },
    function(row, method)
    local found = util.filter(results.part(row[2]).rows, function(r)
      return r.method == method and r.measure == "accuracy" and r.value == row[3]
    end)[1]
    return util.words({ shown(found.mean), shown(found.sd) }, " ± ")
  end)
end

return overviews
