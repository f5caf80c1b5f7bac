-- The field suite's sets, conditions and peers, for every spec that runs on them.  docs/field.md
-- has the protocol.  To add a set, declare it in datasets/ and give it a line in SETS.
local field = {}

local ROWS = 600 -- of a domain, at most

-- A set without `tasks` gets up to three ordered pairs of its domains, drawn by the spec's seed.
local SETS = {
  { dataset = "adult" },
  -- The five whole poses, with about 20 pictures of each of the 68 people.
  { dataset = "cmu-pie", among = { "C05", "C07", "C09", "C27", "C29" }, split = { rows = 1400 } },
  { dataset = "cytometry" },
  { dataset = "defect-promise" },
  { dataset = "electricity" },
  { dataset = "forest-cover" },
  { dataset = "har-wisdm" },
  { dataset = "landmine" },
  { dataset = "nir-corn", tasks = { "odd1->even2", "odd2->even3", "odd3->even1" } },
  { dataset = "scrna-mixology" },
  { dataset = "spam" },
  { dataset = "wine" },
  { dataset = "heart" },
  { dataset = "isolet" },
  { dataset = "keystroke" },
  { dataset = "mushroom" },
  { dataset = "penguins" },
}

local function merged(first, second)
  local all = {}
  for _, from in ipairs { first, second or {} } do
    for key, value in pairs(from) do
      all[key] = value
    end
  end
  return all
end

-- Values for a spec's `sets`: all of them; and the first twelve, as a group named "open".
field.all, field.open = SETS, {}
for i = 1, 12 do
  field.open[i] = merged({ group = "open" }, SETS[i])
end

-- Those of a list of sets that have these names.
function field.only(sets, ...)
  local chosen = {}
  for i, name in ipairs { ... } do
    for _, set in ipairs(sets) do
      chosen[i] = set.dataset == name and set or chosen[i]
    end
    assert(chosen[i], "the suite has no set " .. name)
  end
  return chosen
end

-- A value for `split`: these keys, under the suite's limit on rows.
function field.split(keys)
  return merged({ rows = ROWS }, keys)
end

local CONDITIONS = {
  { name = "no-labels", title = "No target labels", split = {} },
  { name = "skewed", title = "No labels, skewed classes", split = { skewed = true } },
  { name = "three-a-class", title = "Three labels a class", split = { target = 3 } },
  { name = "twenty-drawn", title = "Twenty labels at random", split = { drawn = 20 } },
}

-- A value for `parts`: the four conditions, or those named.
function field.conditions(...)
  local parts = {}
  for _, condition in ipairs(CONDITIONS) do
    local wanted = select("#", ...) == 0
    for _, name in ipairs { ... } do
      wanted = wanted or name == condition.name
    end
    if wanted then
      table.insert(parts, merged(condition, { split = field.split(condition.split) }))
    end
  end
  assert(#parts >= select("#", ...), "the suite has no such condition")
  return parts
end

-- What people would use instead.  Each learns from the target's labels too.  Those named -z
-- standardise each domain by itself, which is the simplest way to adapt.  With target labels,
-- calibrating takes three more fits, which would double the suite's time if every row had them.
function field.peers()
  return {
    "majority",
    "logistic",
    { "logistic", as = "logistic-z", scaling = "per-domain", calibrate = false },
    { "forest", calibrate = false },
    { "forest", as = "forest-z", scaling = "per-domain", calibrate = false },
    { "svm", kernel = "rbf" },
    { "svm", as = "svm-z", kernel = "rbf", scaling = "per-domain" },
    { "coral", classifier = "logistic", calibrate = false },
    { "linear-ot", classifier = "logistic", calibrate = false },
    { "ot", classifier = "logistic", calibrate = false },
  }
end

return field
