local bridge = require "bridge"
local recipes = require "recipes"

local sets = {
  { "digits", "USPS and MNIST", "usps-mnist", { "USPS->MNIST", "MNIST->USPS" } },
  { "objects", "COIL-20", "coil20", { "COIL1->COIL2", "COIL2->COIL1" } },
  { "reviews", "Product reviews", "amazon-reviews",
    { "books->dvd", "dvd->elec", "elec->kitchen", "kitchen->books" } },
}

local parts = {}
for _, set in ipairs(sets) do
  local name, title, dataset, tasks = table.unpack(set)
  local recipe = name == "reviews" and recipes.histograms or recipes.measurements
  table.insert(parts, {
    name = name, title = title .. ", no target labels", dataset = dataset, tasks = tasks,
    methods = recipe { "source-only", "idl", "bridge" },
    published = name == "digits" and "digits" or nil,
  })
  table.insert(parts, {
    name = name .. "-few", title = title .. ", three target labels a class",
    dataset = dataset, tasks = tasks, split = { target = 3 }, trials = 2,
    methods = recipe { "source-only", "target-only", "pooled", "bridge" },
  })
end

return {
  title = "Bridge on digits, objects and product reviews",
  about = "All source rows are labelled.",
  chosen = bridge.chosen,
  seed = 1,
  parts = parts,
}
