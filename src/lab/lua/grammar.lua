-- The keys of specs, data sets and printed numbers; see docs/specs.md and docs/datasets.md.
local s = require "schema"
local util = require "util"

local grammar = {}

local count = s.whole(1, 10000000)
local pixels = s.whole(1, 4096)
local real = s.number(-1e300, 1e300)

local degrade = s.record {
  shrink = s.number(1, 1000), blur = s.number(0, 1000), motion = s.number(0, 1000),
  noise = s.number(0, 10), missing = s.number(0, 1), scramble = s.flag, shuffle_labels = s.flag,
}

local function per_class(least)
  local one = s.by_type { string = s.one_of("all"), otherwise = s.whole(least, 10000000) }
  return s.by_type { table = s.map(one), otherwise = one }
end

local split = s.record {
  source = per_class(1), target = per_class(0), fixed = s.flag, test = count,
  holdout = s.number(0, 1), imbalance = s.number(1, 10000), classes = count,
  rows = count, drawn = s.whole(0, 10000000), skewed = s.flag, unseen = s.whole(0, 10000),
  narrow = s.flag,
}

local set = {
  dataset = s.by_type { table = s.table, otherwise = s.name },
  tasks = s.list(s.text), pairs = s.whole(1, 10000), split = split,
}

local axis = s.record({ key = s.text, values = s.list(s.scalar), method = s.text, label = s.text },
  "key", "values")

local part = util.merge(set, {
  title = s.text, about = s.text, chosen = s.text,
  sets = s.list(s.record(util.merge(set, { name = s.name, group = s.name, among = s.list(s.text) }),
    "dataset")),
  baseline = s.text, peers = s.list(s.text),
  methods = s.list(s.by_type { table = s.table, otherwise = s.text }),
  trials = s.whole(1, 10000),
  seed = s.whole(0, 4294967295),
  degrade = s.record { source = degrade, target = degrade, test = degrade },
  sweep = function(value, place)
    (type(value) == "table" and value[1] and s.list(axis, 2) or axis)(value, place)
  end,
  compare = s.list(s.list(s.text, 2)),
  published = s.name,
  measures = s.list(s.name),
  probe = s.by_type { table = s.list(s.text), otherwise = s.name },
})

grammar.split, grammar.degrade = part.split, part.degrade

grammar.spec = s.record(util.merge(part, {
  plot = s.record {
    s.name, width = s.whole(300, 4000), height = s.whole(100, 4000), xlabel = s.text,
    ylabel = s.text,
  },
  timed = s.flag,
  parts = s.list(s.record(util.merge(part, { name = s.name }), "name")),
}))

-- The keys of a method's entry that are not its parameters.
grammar.entry = {
  s.text, as = s.text, search = s.map(s.list(s.scalar)), unlabelled = s.flag, stand_in = s.flag,
  published = s.by_type { boolean = s.flag, otherwise = s.text }, predictions = s.text,
  shuffle_source = s.flag, true_shares = s.flag, calibrate = s.flag, command = s.list(s.text),
}

local range = s.record({ from = real, to = real, step = count }, "from")
local filter = s.map(s.by_type {
  table = function(value, place) (value[1] and s.list(s.scalar) or range)(value, place) end,
  otherwise = s.scalar,
})

local piece = { file = s.text, features = s.text, label = s.text, response = s.text,
  label_file = s.text }

local level = s.by_type { string = s.one_of("median"), otherwise = real }

local function threshold(value, place)
  s.record { above = level, from = level }(value, place)
  if #util.keys(value) ~= 1 then
    util.fail("'%s' must have one of `above` and `from`", place)
  end
end

grammar.domain = util.merge(piece, {
  fetch = s.name, pieces = s.list(s.record(piece)), format = s.name, transpose = s.flag,
  ignore = s.text, missing = s.text, categorical = s.text, unlabelled = s.text, domain = s.text,
  threshold = threshold, counts_per = s.number(1, 1e12), most_variable = count,
  shape = s.list(pixels, 2), transposed = s.flag,
  folder = s.text, pattern = s.text, fields = s.list(s.text), size = s.list(pixels, 2),
  crop = s.by_type { table = s.list(real, 4), otherwise = s.one_of("beside") },
  widen = s.number(0.1, 10), colour = s.flag, normalise = s.one_of("equalize", "local"),
  generate = s.record({
    classes = s.whole(2, 10000), features = count, centres = s.list(s.list(real)), rows = count,
    spread = s.number(0, 1e6), shift = s.number(0, 1e6),
  }, "rows"),
  rename = s.map(s.text), in_every = s.name, derive = s.code, distinct = s.flag, complete = s.flag,
  where = filter, train = filter, test = filter, degrade = degrade,
})

local domain = util.merge(grammar.domain, { takes = s.list(s.record(grammar.domain)) })

local dataset = s.record(util.merge(domain, {
  title = s.text, stand_in = s.text, domains = s.map(s.record(domain)),
  splits = s.record({ fetch = s.name, file = s.text, names = s.map(s.text) }, "file"),
}))

-- A column that names the domains makes their list optional.
function grammar.dataset(value, place)
  dataset(value, place)
  if not (value.domains or value.domain) then
    util.fail("the key '%s' is missing; add it", util.words({ place, "domains" }, "."))
  end
end

local printed = s.list(s.by_type { boolean = s.flag, otherwise = real }) -- false: not printed

grammar.published = s.record({
  source = s.text, tasks = s.list(s.text),
  rows = s.list(s.record({ s.text, mean = printed, sd = printed }, 1, "mean")),
}, "source", "tasks", "rows")

return grammar
