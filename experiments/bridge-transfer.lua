local bridge = require "bridge"

local sets = {
  { "digits", "usps-mnist", { "USPS->MNIST", "MNIST->USPS" } },
  { "objects", "coil20", { "COIL1->COIL2", "COIL2->COIL1" } },
  { "reviews", "amazon-reviews", { "books->dvd", "dvd->elec", "elec->kitchen", "kitchen->books" } },
}

local parts = {}
for _, set in ipairs(sets) do
  local name, dataset, tasks = table.unpack(set)
  table.insert(parts, {
    name = name, title = "The " .. name .. ", no target labels", dataset = dataset, tasks = tasks,
    methods = { "source-only", "idl", "bridge" },
  })
  table.insert(parts, {
    name = name .. "-few", title = "The " .. name .. ", three target labels a class",
    dataset = dataset, tasks = tasks, split = { target = 3 }, trials = 3,
    methods = { "source-only", "target-only", "pooled", "bridge" },
  })
end

return {
  title = "Bridge on digits, objects and product reviews",
  about = "All source rows are labelled.",
  chosen = bridge.chosen,
  seed = 1,
  parts = parts,
}
