-- Draws the split of one trial.  Each random choice has a seed of its own, from the spec's seed,
-- the task and the trial's number, so changing one size leaves the other choices as they were.
--
-- A split is a list of domains { labelled =, unlabelled = }, the target last, with `test` and
-- `source_test`.  Each of those is a selection: { domain =, rows =, labels =, digest = }, with
-- `values` in a regression, whose split also has the `spread` of the whole target's.
local core = require "core"
local dataset = require "dataset"
local source = require "source"
local tasks = require "tasks"
local util = require "util"

local split = {}

-- A skewed target keeps one class in SKEW_CLASSES; of two classes, it has SKEW_ODDS rows to one.
local SKEW_CLASSES, SKEW_ODDS = 3, 9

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
  local excluded = util.set(others)
  return util.filter(rows, function(row) return not excluded[row] end)
end

-- At most `count` of the rows, at random and in the order of the file.
local function sample(rows, count, seed)
  local taken = util.first(util.shuffled(rows, seed), count)
  table.sort(taken)
  return taken
end

-- Applies the key `rows`.
local function capped(domain, count, seed)
  return count and util.merge(domain, { train = sample(domain.train, count, seed),
    test = domain.test and sample(domain.test, count, seed) }) or domain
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
  local declared = tasks.set_of(part, task).dataset.splits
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

-- Applies the key `skewed`: how many rows each class keeps, of those classes that a source has.
local function skew(domain, rows, taught, seed)
  local classes = by_class(domain, rows, seed("skewed rows"))
  local order = util.shuffled(util.filter(util.keys(classes), function(label)
    return taught[label]
  end), seed("skewed classes"))
  local sizes = {}
  if #order == 2 then
    local common, rare = #classes[order[1]], #classes[order[2]]
    sizes[order[2]] = math.max(1, math.min(rare, common // SKEW_ODDS))
    sizes[order[1]] = SKEW_ODDS * sizes[order[2]]
  else
    for _, label in ipairs(util.first(order, math.max(1, #order // SKEW_CLASSES))) do
      sizes[label] = #classes[label]
    end
  end
  classes[""] = util.filter(rows, function(row) return domain.labels[row] == "" end)
  return take(classes, function(label, members)
    return label == "" and #members or sizes[label] or 0
  end)
end

-- Applies the key `narrow`: the upper or the lower half of the labelled rows, by their responses.
local function narrow(domain, rows, seed)
  local order = util.shuffled(util.filter(rows, function(row) return domain.labels[row] ~= "" end),
    seed("narrow rows"))
  local side, place = util.shuffled({ 1, -1 }, seed("narrow side"))[1], {}
  for i, row in ipairs(order) do
    place[row] = i
  end
  table.sort(order, function(a, b)
    local gap = side * (domain.values[a] - domain.values[b])
    return gap < 0 or gap == 0 and place[a] < place[b]
  end)
  return without(rows, table.move(order, #order // 2 + 1, #order, 1, {}))
end

local function draw_target(domain, sizes, seed, notes)
  if not sizes.drawn then
    return draw(domain, domain.train, sizes.target or 0, seed, notes)
  end
  local known = util.filter(domain.train, function(row) return domain.labels[row] ~= "" end)
  return sample(known, sizes.drawn, seed)
end

-- The classes that have labelled rows but no test rows, so that accuracy says nothing of them.
local function untested(domain, labelled, test)
  local tested = util.set(util.pick(domain.labels, test))
  return util.filter(util.keys(util.set(util.pick(domain.labels, labelled))), function(label)
    return not tested[label]
  end)
end

-- The target's rows: labelled, unlabelled and scored.  `taught` holds the sources' classes.
local function divide_target(domain, sizes, seed, fixed, taught, notes)
  if (sizes.skewed or sizes.narrow) and fixed then
    util.fail("'split.%s' cannot thin fixed splits; use 'classes' or 'imbalance'",
      sizes.skewed and "skewed" or "narrow")
  elseif sizes.skewed or sizes.narrow then
    local rows = domain.test or domain.train
    local kept = sizes.narrow and narrow(domain, rows, seed) or skew(domain, rows, taught, seed)
    domain = util.merge(domain, domain.test and { test = kept } or { train = kept })
  end
  local labelled = fixed and fixed("train.target", domain)
    or draw_target(domain, sizes, seed("target"), notes)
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
    util.fail("%s has no labelled rows left to test on; lower 'split.%s'", domain.name,
      sizes.drawn and "drawn" or "target")
  end
  table.sort(unlabelled)
  -- Files are often sorted by class, so their order would give labels away.
  return labelled, util.shuffled(unlabelled, seed("order")), test
end

-- A function that makes selections, with the classes of these domains numbered from 1.  An unknown
-- class is one more than their count.  Also returns their names.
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
    local values = domain.values and util.pick(domain.values, rows)
    local digest = util.digest(domain.digest, table.concat(rows, " "),
      table.concat(values or labels, " "))
    return { domain = domain, rows = rows, labels = labels, values = values, digest = digest }
  end, classes
end

-- The target as the test rows show it.  Shuffling their labels touches no other row's.
local function test_view(target, test, steps, seed)
  local view = dataset.degrade(target, steps, seed)
  if steps and steps.shuffle_labels then
    local field = target.values and "values" or "labels"
    view = util.merge(view, { labels = target.labels }, { [field] = util.merge(target[field]) })
    for i, row in ipairs(util.shuffled(test, util.seed(seed, "test labels"))) do
      view[field][test[i]] = target[field][row]
    end
  end
  return view
end

local function seal(s)
  local digests = util.map(s, function(d) return d.labelled.digest .. d.unlabelled.digest end)
  s.digest = util.digest(digests, s.test.digest, s.source_test.digest, s.classes, s.seed, s.width,
    s.shares or s.spread)
  return s
end

-- Applies the key `unseen`: that many of the classes which the sources and the target share leave
-- the sources.  Returns the classes that the sources are left with.
local function hide_classes(sources, target, count, seed)
  local taught = {}
  for _, domain in ipairs(sources) do
    taught = util.merge(taught, util.set(util.pick(domain.labels, domain.train)))
  end
  taught[""] = nil
  if not count or count == 0 then
    return taught
  end
  local shared = util.filter(util.keys(by_class(target, target.test or target.train, 0)),
    function(label) return taught[label] end)
  if count >= #shared or #util.keys(taught) - count < 2 then
    util.fail("'split.unseen' must leave the source two classes, and one of the target's %d; "
      .. "lower it", #shared)
  end
  for _, label in ipairs(util.first(util.shuffled(shared, seed), count)) do
    taught[label] = nil
  end
  for i, domain in ipairs(sources) do
    sources[i] = util.merge(domain, { train = util.filter(domain.train, function(row)
      return taught[domain.labels[row]] or domain.labels[row] == ""
    end) })
  end
  return taught
end

local function spread_of(target)
  local rows = util.filter(target.test or target.train, function(row)
    return target.labels[row] ~= ""
  end)
  local sd = select(2, util.moments(util.pick(target.values, rows)))
  return sd and sd > 0 and sd or util.fail("the response of %s does not vary", target.name)
end

function split.draw(part, variant, task, trial)
  local set = tasks.set_of(part, task)
  local sizes = util.merge(variant.split, set.split)
  local function seed(purpose)
    return util.seed(part.seed, task.name, trial, purpose)
  end
  local fixed = sizes.fixed and function(field, domain)
    return published_rows(part, task, trial, field, domain)
  end
  local domains = util.map(task.domains, function(name, i)
    local steps = variant.degrade[tasks.role(task, i)]
    local domain = dataset.degrade(set.open(name, trial), steps, part.seed)
    return capped(domain, sizes.rows, seed("rows of " .. name))
  end)
  local choose, classes = selector(domains)
  local target = table.remove(domains)
  local batches = {} -- of a stream, before its last
  while task.stream and domains[2] do
    table.insert(batches, table.remove(domains, 2))
  end
  local taught = hide_classes(domains, target, sizes.unseen, seed("unseen"))
  local s = { classes = #classes, names = classes, seed = seed("fit"), width = target.width,
    height = target.height, notes = {}, source_test = choose(domains[1], domains[1].test or {}),
    spread = target.values and spread_of(target) }
  for i, domain in ipairs(domains) do
    local rows = fixed and fixed("train.source", domain)
      or draw(domain, domain.train, sizes.source or "all", seed(domain.name), s.notes)
    if fixed and sizes.unseen then
      rows = util.filter(rows, function(row) return taught[domain.labels[row]] end)
    end
    s[i] = { labelled = choose(domain, rows),
      unlabelled = choose(domain, without(domain.train, rows)) }
  end
  for _, batch in ipairs(batches) do
    local labelled, unlabelled = divide_target(batch, sizes,
      function(purpose) return seed(purpose .. " of " .. batch.name) end, nil, taught, s.notes)
    s[#s + 1] = { labelled = choose(batch, labelled), unlabelled = choose(batch, unlabelled) }
  end
  local labelled, unlabelled, test = divide_target(target, sizes, seed, fixed, taught, s.notes)
  local view = test_view(target, test, variant.degrade.test, part.seed)
  s[#s + 1] = { labelled = choose(target, labelled), unlabelled = choose(view, unlabelled) }
  s.test, s.untested = choose(view, test), untested(target, labelled, test)
  return seal(s)
end

-- The shares of the classes among the test rows.
local function shares_of(s)
  local shares = util.map(s.names, function() return 0 end)
  for _, class in ipairs(s.test.labels) do
    shares[class] = shares[class] + 1
  end
  return util.map(shares, function(count) return count / #s.test.labels end)
end

-- The split as one entry of `methods` gets it, under its keys `unlabelled`, `shuffle_source` and
-- `true_shares`.
function split.for_method(s, method)
  if method.unlabelled ~= false and not method.shuffle_source and not method.true_shares then
    return s
  end
  local copy = util.merge(s, { shares = method.true_shares and shares_of(s) or nil })
  for i, d in ipairs(s) do
    copy[i] = util.merge(d)
    if method.unlabelled == false then
      copy[i].unlabelled = util.merge(d.unlabelled,
        { rows = {}, labels = {}, values = d.unlabelled.values and {}, digest = "" })
    end
    if method.shuffle_source and i < #s then
      local field = d.labelled.values and "values" or "labels"
      local labels = util.shuffled(d.labelled[field], util.seed(s.seed, "shuffle", i))
      copy[i].labelled = util.merge(d.labelled,
        { [field] = labels, digest = util.digest(d.labelled.digest, table.concat(labels, " ")) })
    end
  end
  return seal(copy)
end

-- A short name for the rows and labels of a split, whatever their order and the method's seed.
function split.fingerprint(s)
  local function sorted(selection)
    local rows = util.merge(selection.rows)
    table.sort(rows)
    return selection.domain.digest .. table.concat(rows, " ")
  end
  local digests = util.map(s, function(d) return d.labelled.digest .. sorted(d.unlabelled) end)
  return "s" .. util.digest(digests, s.test.digest):sub(1, 11)
end

return split
