-- The keys of specs, data sets and printed numbers, each with its check and its meaning.
-- `make manual` copies the meanings, which are Markdown, into docs/methods.md.
local s = require "schema"
local util = require "util"

local grammar = { sections = {} }

-- From a list of { key, check, meaning }, the checks by key.  Key 1 is a table's first item.
local function keys(title, list)
  table.insert(grammar.sections, { title = title, keys = list })
  local checks = {}
  for _, key in ipairs(list) do
    checks[key[1]] = key[2]
  end
  return checks
end

local count = s.whole(1, 10000000)
local pixels = s.whole(1, 4096)
local real = s.number(-1e300, 1e300)

-- A check that is defined further down, so that the reference can start with the spec.
local function later(name)
  return function(value, place) grammar[name](value, place) end
end

local degrade = later "steps"

local part = keys("Keys of a spec", {
  { "title", s.text, "One line. The default is the file's name." },
  { "about", s.text, "A caption." },
  { "chosen", s.text, "How the settings were chosen. It is printed with the protocol." },
  { "dataset", s.by_type { table = s.table, otherwise = s.name },
    "A name in `configs/datasets/`, or a table of [a data set's keys](#keys-of-a-data-set)." },
  { "tasks", s.list(s.text), [[A list of tasks such as `"C->A"`, or `"D+A->W"` for several
    sources.]] },
  { "pairs", s.whole(1, 10000), [[In place of `tasks`: up to this many ordered pairs of domains,
    drawn among those where the source has the classes of over 70 % of the target's rows.]] },
  { "stream", s.list(s.text), [[In place of `tasks`: a source, and then the batches of a
    [stream](update.md#streams-in-specs) in their order.]] },
  { "sets", s.list(later "set"), "In place of `dataset`: the [sets](#keys-of-a-set) of a suite." },
  { "baseline", s.text, "The method against which a suite measures gain and harm." },
  { "peers", s.list(s.text), [[The methods among which a suite finds the best rival. The default
    is all but oracles.]] },
  { "methods", s.list(s.by_type { table = s.table, otherwise = s.text }), [[Each is a name, or a
    table of a name, its parameters and [an entry's keys](#keys-of-an-entry).]] },
  { "split", later "split", [[Which rows have labels: see [a split's keys](#keys-of-a-split). The
    default is all of the sources' and none of the target's.]] },
  { "trials", s.whole(1, 10000), "Random splits of each task. The default is 1." },
  { "seed", s.whole(0, 4294967295), [[A trial's random numbers derive from this, the task and the
    trial's number. The default is 1.]] },
  { "degrade", s.record { source = degrade, target = degrade, test = degrade }, [[The
    [steps](#steps-that-degrade) for each of `source`, `target` and `test`, which is the test rows
    alone.]] },
  { "sweep", function(value, place)
    (type(value) == "table" and value[1] and s.list(grammar.axis, 2) or grammar.axis)(value, place)
  end, [[A [sweep](#keys-of-a-sweep), or a list of two that run in every combination. The first
    runs along a figure's axis, and the second makes its curves.]] },
  { "compare", s.list(s.list(s.text, 2)), "Pairs of methods, for paired tests." },
  { "published", s.name, "A name in `paper/published/`: printed numbers to show beside ours." },
  { "measures", s.list(s.name), [[Further numbers to report: [metrics](validate.md#metrics), what a
    method records with `dadl_record()`, or what a probe measures. A series gets a row for each
    round, from 0, averaged over the trials that reached it, and a panel in the figure, which marks
    the round that the method records as `kept`.]] },
  { "probe", s.by_type { table = s.list(s.text), otherwise = s.name }, [[Code that [examines each
    fitted model](extending.md#probes-and-plots): a name, or a list of a name and words for it.]] },
})

grammar.degrade = part.degrade

grammar.spec = s.record(util.merge(part, keys("Keys of a whole spec only", {
  { "plot", later "plot", "The [figure's keys](#keys-of-a-plot)." },
  { "timed", s.flag, "`true` also writes each trial's processor seconds to `NAME.times.csv`." },
  { "parts", s.list(s.record(util.merge(part, { name = s.name }), "name")), [[A list of tables.
    Each has a `name`, and replaces any [keys of the spec](#keys-of-a-spec). The parts share one
    report and one figure.]] },
})))

-- Those of a method's entry that are not its parameters.
grammar.entry = keys("Keys of an entry", {
  { 1, s.text, "The method's name." },
  { "command", s.list(s.text), "In place of that: an [outside command](extending.md#a-command)." },
  { "predictions", s.text, [[Or a file of [outside predictions](specs.md#outside-predictions),
    relative to the spec.]] },
  { "as", s.text, "The name in the results, to tell two settings of one method apart." },
  { "search", s.map(s.list(s.scalar)), [[A grid such as `{ atoms = { 2, 4 } }`,
    [searched](fitting.md#choosing-parameters) in each trial without test labels.]] },
  { "scorer", s.text, [[What that search goes by, with no need of target labels: `reverse`,
    `weighted`, `agreement` or `density`.]] },
  { "follow", s.one_of("update", "frozen", "refit", "self-training"), [[How it follows a `stream`:
    `"update"`, `"frozen"`, `"refit"` with the source, or `"self-training"` on its own answers.]] },
  { "unlabelled", s.flag, "`false` withholds all unlabelled rows, from preprocessing too." },
  { "shuffle_source", s.flag, [[`true` shuffles the sources' labels for this entry alone. What it
    still gains does not come from those labels.]] },
  { "true_shares", s.flag, [[`true` makes the entry an oracle, which is told the class shares of
    the test rows. It has no rank and is nobody's rival.]] },
  { "calibrate", s.flag, "`false` leaves out the measures of calibration, and their extra fits." },
  { "published", s.by_type { boolean = s.flag, otherwise = s.text },
    "The printed row to compare with, if not the row of the same name; `false` for none." },
  { "stand_in", s.flag, "`true` if the printed row was measured on other data." },
})

local function per_class(least)
  local one = s.by_type { string = s.one_of("all"), otherwise = s.whole(least, 10000000) }
  return s.by_type { table = s.map(one), otherwise = one }
end

grammar.split = s.record(keys("Keys of a split", {
  { "rows", count, "Each domain is first cut to this many rows, at random." },
  { "source", per_class(1), [[Labels for each class in a source: a number, `"all"` (the default),
    or one for each domain, as in `{ A = 20, D = 8 }`. A smaller class gives all it has.]] },
  { "target", per_class(0), "The same for the target. The default is 0." },
  { "drawn", s.whole(0, 10000000), "In place of `target`: this many labels, of any classes." },
  { "fixed", s.flag, "`true` takes the data set's published splits in place of those four keys." },
  { "test", count, "At most this many test rows of each class." },
  { "holdout", s.number(0, 1),
    "This share of the test rows is hidden from fitting, and only those are scored." },
  { "imbalance", s.number(1, 10000), [[Thins the test rows, so that class sizes fall geometrically
    by this factor, in a random order of classes.]] },
  { "classes", count, "The target keeps only this many classes, drawn at random." },
  { "skewed", s.flag, [[`true`: of the classes that it shares with the sources, the target keeps a
    third (rounded down, at least one), drawn at random. Of two classes it keeps nine rows of one
    to each row of the other.]] },
  { "unseen", s.whole(0, 10000), "The sources lose this many of the target's classes, at random." },
  { "narrow", s.flag, "`true`: the target keeps the upper or the lower half of its responses." },
}))

grammar.steps = s.record(keys("Steps that degrade", {
  { "turn", s.number(0, 360), [[Turns an image anticlockwise by this many degrees. The steps run in
    the order of this table.]] },
  { "shrink", s.number(1, 1000), "Lowers an image's resolution by this factor, then enlarges it." },
  { "blur", s.number(0, 1000), "Gaussian blur of an image; the standard deviation in pixels." },
  { "motion", s.number(0, 1000), "Horizontal motion blur of an image; the length in pixels." },
  { "noise", s.number(0, 10), [[Gaussian noise; the standard deviation as a share of the domain's
    range of values, to which the result is clipped.]] },
  { "missing", s.number(0, 1), "This share of the values becomes zero." },
  { "scramble", s.flag, [[`true` shuffles each column on its own. A table with gaps or categories
    takes only this step and the next.]] },
  { "shuffle_labels", s.flag, "`true` shuffles the labels." },
}))

grammar.axis = s.record(keys("Keys of a sweep", {
  { "key", s.text, "What varies: a parameter, `split.KEY` or `degrade.ROLE.KEY`. Required." },
  { "values", s.list(s.scalar), "A list of its values. Required." },
  { "method", s.text, "The one entry whose parameter varies. The default is all that have it." },
  { "label", s.text, "The key's name in tables and figures." },
}), "key", "values")

grammar.set = s.record(keys("Keys of a set", {
  { "dataset", part.dataset, "As in a spec. Required." },
  { "name", s.name, [[Starts the names of its tasks, as in `wine:red->white`. The default is the
    data set's name.]] },
  { "tasks", part.tasks, "As in a spec." },
  { "pairs", part.pairs, "As in a spec. The default is the spec's `pairs`, or 3." },
  { "stream", part.stream, "As in a spec." },
  { "among", s.list(s.text), "The domains from which pairs are drawn. The default is all." },
  { "split", part.split, "Keys that replace those of the spec's `split`." },
  { "group", s.name, "The sets with one group are also summarised by themselves." },
}), "dataset")

grammar.plot = s.record(keys("Keys of a plot", {
  { 1, s.name, [[A [script](extending.md#probes-and-plots) in `experiments/plots/` that replaces
    the usual figure. Its default size is 900 by 400.]] },
  { "width", s.whole(300, 4000), "In pixels, 720 by default. The PDF has 90 to the inch." },
  { "height", s.whole(100, 4000), "In pixels. The default is what the panels need." },
  { "xlabel", s.text, "The name of the horizontal axis, if not that of the sweep." },
  { "ylabel", s.text, "The name of the vertical axis, if not that of the measure." },
}))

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

local of_dataset = keys("Keys of a data set", {
  { "title", s.text, "One line." },
  { "domains", s.map(later "domain_with_takes"), [[The keys of each domain, by the name that tasks
    use; optional if a column names the domains. A domain's key may also stand beside `domains`,
    as the default for all of them.]] },
  { "stand_in", s.text, "The data that this set stands in for. Tables and figures then say so." },
  { "splits", s.record({ fetch = s.name, file = s.text, names = s.map(s.text) }, "file"),
    [[Published splits, as in `{ fetch = "NAME", file = "s_{source}-{target}.mat", names = { A =
    "amazon" } }`. Each file has the cells `train.source`, `train.target` and `test.target`.]] },
})

local as_flag = "As the [flag](#flags-for-reading-tables) of that name."

local from_table = keys("Keys of a domain in a table", {
  { "fetch", s.name, [[A name in `data-fetch/manifest`. `make` fetches it, and paths are then
    relative to `data/NAME`, not to the spec.]] },
  { "file", s.text, "A file in one of the [formats](formats.md)." },
  { "format", s.name, as_flag },
  { "features", s.text, "The MAT variable, such as `X` or `feature{3}`, or the Excel sheet." },
  { "label", s.text, as_flag },
  { "label_file", s.text, "A second file that holds the labels." },
  { "response", s.text, as_flag },
  { "unlabelled", s.text, as_flag },
  { "missing", s.text, as_flag },
  { "ignore", s.text, as_flag },
  { "categorical", s.text, as_flag },
  { "transpose", s.flag, [[`true` if the samples are columns. Such files are cut to the features
    that they share.]] },
  { "domain", s.text, [[The column that names each row's domain. A domain has the rows with its own
    name there, unless its `where` says otherwise: `{ domain = { "Cuba", "Peru" } }`.]] },
  { "fields", s.list(s.text), [[Columns that are no features, but fields for `derive` and filters.
    In a folder, a name for each capture of `pattern`, one of which must be `label`.]] },
  { "pieces", s.list(s.record(piece)), [[A list of tables of `file`, `features`, `label`,
    `response` and `label_file`, whose rows are stacked. Numbers only.]] },
  { "counts_per", s.number(1, 1e12), "A count c becomes log(1 + c × this / the sum of its row)." },
  { "most_variable", count, [[Then only this many columns are kept: those of greatest variance,
    summed within all the files that the tasks use.]] },
  { "shape", s.list(pixels, 2), "`{ width, height }`, if the rows are images." },
  { "transposed", s.flag, "`true` if their pixels run down the columns." },
  { "generate", s.record({
    classes = s.whole(2, 10000), features = count, centres = s.list(s.list(real)), rows = count,
    spread = s.number(0, 1e6), shift = s.number(0, 1e6),
  }, "rows"), [[In place of a file, Gaussian classes: a table of `classes`, `features`, `rows` (of
    each class), `spread` and `shift`. The centres, which `centres` may list, are the same in every
    domain, and each then moves at random by `shift`.]] },
})

local from_folder = keys("Keys of a domain in a folder", {
  { "folder", s.text, [[Searched to any depth, in order of name. Each file is one feature vector or
    one image: JPEG, PNG, BMP, PGM or PPM, of 8 or 16 bits. Transparency is dropped.]] },
  { "pattern", s.text, [[A [Lua pattern](https://www.lua.org/manual/5.4/manual.html#6.4.1) for the
    path within the folder. Other files are passed over.]] },
  { "size", s.list(pixels, 2),
    "`{ width, height }`: the files are images, resized to this, with values from 0 to 1." },
  { "crop", s.by_type { table = s.list(real, 4), otherwise = s.one_of("beside") },
    [[`{ left, top, width, height }` in pixels, after a JPEG is turned upright by its Exif data. Or
    `"beside"`: the last four numbers of the `.txt` file beside each image are the box's centre,
    width and height.]] },
  { "widen", s.number(0.1, 10), "Scales that box about its centre." },
  { "colour", s.flag, "`true` keeps red, green and blue." },
  { "normalise", s.one_of("equalize", "local"), [[`"equalize"` flattens each image's histogram.
    `"local"` takes logarithms, removes the local mean and compresses the contrast.]] },
})

local of_rows = keys("Keys that relabel and choose a domain's rows", {
  { "derive", s.code, [[A function from a row's fields to a table of further ones, which may replace
    `label` or `domain`. Every row has the fields `label`, `row` (its place in the file, from 1) and
    `nth` (its place within its class). Those from a file are texts.]] },
  { "threshold", threshold, [[Then `{ above = 0 }` or `{ from = 6 }` turns a numeric label into
    `high` and `low`. The level may be `"median"`, that of the domain's file.]] },
  { "rename", s.map(s.text), 'Then labels get new names: `{ ["1"] = "backpack" }`.' },
  { "where", filter, [[The domain has only the rows that pass this filter. A filter gives fields a
    value, a list or a range: `{ series = 1, tilt = { -15, 15 }, nth = { from = 1, to = 31, step =
    2 } }`. Texts that read as numbers compare as numbers.]] },
  { "in_every", s.name, "A field. Only the classes that have rows with every value of it stay." },
  { "distinct", s.flag, "`true` keeps only the first of rows with the same features and label." },
  { "complete", s.flag, "`true` keeps only the rows without a gap." },
  { "train", filter, "A filter of the rows from which labelled ones are drawn." },
  { "test", filter, "A filter of the rows from which test rows are drawn." },
  { "degrade", degrade, "The [steps](#steps-that-degrade) for this domain." },
})

grammar.domain = util.merge(from_table, from_folder, of_rows)

local domain = util.merge(grammar.domain, keys("Keys that vary a domain", {
  { "takes", s.list(s.record(grammar.domain)), [[A list of tables of a domain's keys. Successive
    trials use them in turn, each over the domain's own.]] },
}))

grammar.domain_with_takes = s.record(domain)
local dataset = s.record(util.merge(domain, of_dataset))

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
