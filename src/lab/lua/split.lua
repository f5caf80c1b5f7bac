-- Draws the split of one trial.  Each random choice has a seed of its own, from the spec's seed,
-- the task and the trial's number, so changing one size leaves the other choices as they were.
--
-- A split is a list of domains { labelled =, unlabelled = }, the target last, with `test` and
-- `source_test`.  Each of those is a selection: { domain =, data =, rows =, labels =, digest = }.
local core = require "core"
local dataset = require "dataset"
local source = require "source"
local util = require "util"

local split = {}

-- The labelled rows among `rows`, by class, each class in random order.
local function by_class(domain, rows, seed)
  local classes = {}
  for _, row in ipairs(util.shuffled(rows, seed)) do
    local label = domain.labels[row]
    classes[label] = classes[label] or {}
    table.insert(classes[label], row)
  end
  classes[""] = nil
  return classes
end

-- The first size(label, rows) rows of each class, in the order of the file.
local function take(classes, size)
  local taken = {}
  for label, rows in pairs(classes) do
    util.append(taken, util.first(rows, size(label, rows)))
  end
  table.sort(taken)
  return taken
end

local function without(rows, others)
  local excluded = {}
  for _, row in ipairs(others) do
    excluded[row] = true
  end
  return util.filter(rows, function(row) return not excluded[row] end)
end

local function draw(domain, rows, wanted, seed, notes)
  wanted = type(wanted) == "table" and wanted[domain.name] or wanted
  return take(by_class(domain, rows, seed), function(label, members)
    if wanted ~= "all" and #members < wanted then
      local note = "%s has only %d of class %s, and all are taken"
      notes[note:format(domain.name, #members, label)] = true
    end
    return wanted == "all" and #members or wanted
  end)
end

local function published_rows(part, task, trial, field, domain)
  local declared = part.dataset.splits
  local names = declared.names or {}
  local file = declared.file:gsub("{(%a+)}", {
    source = names[task.domains[1]] or task.domains[1],
    target = names[task.domains[2]] or task.domains[2],
  })
  local path = source.locate(file, declared.fetch, part.folder)
  local rows = core.read_indices(path, field, trial)
  table.sort(rows)
  if (rows[#rows] or 0) > domain.rows then
    util.fail("%s: names row %d, but %s has %d rows", path, rows[#rows], domain.name, domain.rows)
  end
  return rows
end

-- Applies the keys `test` and `imbalance`.
local function thin(domain, rows, sizes, seed)
  local classes = by_class(domain, rows, seed("test rows"))
  local order = util.shuffled(util.keys(classes), seed("class sizes"))
  local largest = sizes.test or math.huge
  for _, members in pairs((sizes.imbalance or 1) > 1 and classes or {}) do
    largest = math.min(largest, #members)
  end
  return take(classes, function(label)
    local rank = (util.find(order, label) - 1) / math.max(#order - 1, 1)
    return math.max(1, math.floor(largest / (sizes.imbalance or 1) ^ rank + 0.5))
  end)
end

-- The target's rows: labelled, unlabelled and scored.
local function divide_target(domain, sizes, seed, fixed, notes)
  local labelled = fixed and fixed("train.target", domain)
    or draw(domain, domain.train, sizes.target or 0, seed("target"), notes)
  local pool = fixed and fixed("test.target", domain)
    or without(domain.test or domain.train, labelled)
  if sizes.classes then
    local labels = util.keys(by_class(domain, pool, 0))
    local kept = util.first(util.shuffled(labels, seed("classes")), sizes.classes)
    local function in_kept(row)
      return domain.labels[row] == "" or util.find(kept, domain.labels[row])
    end
    labelled, pool = util.filter(labelled, in_kept), util.filter(pool, in_kept)
  end
  local test = thin(domain, pool, sizes, seed)
  local unlabelled = util.filter(pool, function(row) return domain.labels[row] == "" end)
  if (sizes.holdout or 0) > 0 then
    local hidden = take(by_class(domain, test, seed("holdout")), function(_, members)
      return math.ceil(sizes.holdout * #members)
    end)
    util.append(unlabelled, without(test, hidden))
    test = hidden
  else
    util.append(unlabelled, test)
  end
  if #test == 0 then
    util.fail("%s has no labelled rows left to test on; lower 'split.target'", domain.name)
  end
  table.sort(unlabelled)
  -- Files are often sorted by class, so their order would give labels away.
  return labelled, util.shuffled(unlabelled, seed("order")), test
end

-- A function that makes selections, with the classes of these domains numbered from 1.  An unknown
-- class is one more than their count, which it also returns.
local function selector(domains)
  local number = {}
  for _, domain in ipairs(domains) do
    for _, label in ipairs(domain.labels) do
      number[label] = true
    end
  end
  number[""] = nil
  local classes = util.keys(number)
  for i, label in ipairs(classes) do
    number[label] = i
  end
  number[""] = #classes + 1
  return function(domain, rows)
    local labels = util.pick(number, util.pick(domain.labels, rows))
    local digest = util.digest(domain.digest, table.concat(rows, " "), table.concat(labels, " "))
    return { domain = domain, data = domain.x, rows = rows, labels = labels, digest = digest }
  end, #classes
end

-- The target as the test rows show it.  Shuffling their labels touches no other row's.
local function test_view(target, test, steps, seed)
  local view = dataset.degrade(target, steps, seed)
  if steps and steps.shuffle_labels then
    view = util.merge(view, { labels = util.merge(target.labels) })
    for i, row in ipairs(util.shuffled(test, util.seed(seed, "test labels"))) do
      view.labels[test[i]] = target.labels[row]
    end
  end
  return view
end

local function seal(s)
  local digests = util.map(s, function(d) return d.labelled.digest .. d.unlabelled.digest end)
  s.digest = util.digest(digests, s.test.digest, s.source_test.digest, s.classes, s.seed, s.width)
  return s
end

function split.draw(part, variant, task, trial, open)
  local function seed(purpose)
    return util.seed(part.seed, task.name, trial, purpose)
  end
  local fixed = variant.split.fixed and function(field, domain)
    return published_rows(part, task, trial, field, domain)
  end
  local domains = util.map(task.domains, function(name, i)
    local role = i == #task.domains and "target" or "source"
    return dataset.degrade(open(name, trial), variant.degrade[role], part.seed)
  end)
  local choose, classes = selector(domains)
  local target = table.remove(domains)
  local s = { classes = classes, seed = seed("fit"), width = target.width, height = target.height,
    notes = {}, source_test = choose(domains[1], domains[1].test or {}) }
  for i, domain in ipairs(domains) do
    local rows = fixed and fixed("train.source", domain)
      or draw(domain, domain.train, variant.split.source or "all", seed(domain.name), s.notes)
    local others = without(domain.train, rows)
    s[i] = { labelled = choose(domain, rows), unlabelled = choose(domain, others) }
  end
  local labelled, unlabelled, test = divide_target(target, variant.split, seed, fixed, s.notes)
  local view = test_view(target, test, variant.degrade.test, part.seed)
  s[#s + 1] = { labelled = choose(target, labelled), unlabelled = choose(view, unlabelled) }
  s.test = choose(view, test)
  return seal(s)
end

-- The same split with no unlabelled rows.
function split.withhold(s)
  local copy = util.merge(s)
  for i, d in ipairs(s) do
    copy[i] = { labelled = d.labelled,
      unlabelled = { data = d.labelled.data, rows = {}, labels = {}, digest = "" } }
  end
  return seal(copy)
end

return split
