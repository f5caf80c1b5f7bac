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

local part = {
  title = s.text, about = s.text, chosen = s.text,
  dataset = s.by_type { table = s.table, otherwise = s.name },
  tasks = s.list(s.text),
  methods = s.list(s.by_type { table = s.table, otherwise = s.text }),
  split = s.record {
    source = per_class(1), target = per_class(0), fixed = s.flag, test = count,
    holdout = s.number(0, 1), imbalance = s.number(1, 10000), classes = count,
  },
  trials = s.whole(1, 10000),
  seed = s.whole(0, 4294967295),
  degrade = s.record { source = degrade, target = degrade, test = degrade },
  sweep = s.record({ key = s.text, values = s.list(s.scalar) }, "key", "values"),
  compare = s.list(s.list(s.text, 2)),
  published = s.name,
  measures = s.list(s.name),
  probe = s.name,
}

grammar.split, grammar.degrade = part.split, part.degrade

grammar.spec = s.record(util.merge(part, {
  plot = s.record({ s.name, height = s.whole(100, 4000) }, 1),
  parts = s.list(s.record(util.merge(part, { name = s.name }), "name")),
}))

-- The keys of a method's entry that are not its parameters.
grammar.entry = {
  s.text, as = s.text, search = s.map(s.list(s.scalar)), unlabelled = s.flag, stand_in = s.flag,
  published = s.by_type { boolean = s.flag, otherwise = s.text }, predictions = s.text,
}

local range = s.record({ from = real, to = real, step = count }, "from")
local filter = s.map(s.by_type {
  table = function(value, place) (value[1] and s.list(s.scalar) or range)(value, place) end,
  otherwise = s.scalar,
})

grammar.domain = {
  fetch = s.name, file = s.text, features = s.text, label = s.text, label_file = s.text,
  ignore = s.text, shape = s.list(pixels, 2), transposed = s.flag,
  folder = s.text, pattern = s.text, fields = s.list(s.name), size = s.list(pixels, 2),
  crop = s.by_type { table = s.list(real, 4), otherwise = s.one_of("beside") },
  colour = s.flag, normalise = s.one_of("equalize", "local"),
  generate = s.record({
    classes = s.whole(2, 10000), features = count, centres = s.list(s.list(real)), rows = count,
    spread = s.number(0, 1e6), shift = s.number(0, 1e6),
  }, "rows"),
  rename = s.map(s.text), in_every = s.name,
  where = filter, train = filter, test = filter, degrade = degrade,
}

local domain = util.merge(grammar.domain, { takes = s.list(s.record(grammar.domain)) })

grammar.dataset = s.record(util.merge(domain, {
  title = s.text, stand_in = s.text, domains = s.map(s.record(domain)),
  splits = s.record({ fetch = s.name, file = s.text, names = s.map(s.text) }, "file"),
}), "domains")

local printed = s.list(s.by_type { boolean = s.flag, otherwise = real }) -- false: not printed

grammar.published = s.record({
  source = s.text, tasks = s.list(s.text),
  rows = s.list(s.record({ s.text, mean = printed, sd = printed }, 1, "mean")),
}, "source", "tasks", "rows")

return grammar
