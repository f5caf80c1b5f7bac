-- The preprocessing and kernel of each method in the papers' experiments, so that no result rests
-- on a guess about the data.  Stated steps are learned within each domain, as in the literature,
-- by the controls too.  recipes.histograms { methods } and recipes.measurements { methods } fill in
-- what an entry does not say itself.

-- For SURF histograms, and for pixels or deep features.
local kernel_ridge = { "sum", "zscore", kernels = { "intersection", "rbf" } }
local standardised = { "sum,zscore", "zscore" }
local dictionary = { "sum,zscore,unit", "zscore" }
local RECIPES = {
  sddl = kernel_ridge,
  ["sddl-semi"] = kernel_ridge,
  ["source-only"] = kernel_ridge,
  ["target-only"] = kernel_ridge,
  pooled = kernel_ridge,
  nn = standardised,
  svm = standardised,
  sgf = standardised,
  gfk = standardised,
  rdalr = standardised,
  sa = standardised,
  coral = standardised,
  dlc = dictionary,
  idl = dictionary,
  ["class-means"] = dictionary,
  fddl = { "unit", "unit" },
  metric = { "unit", "zscore,unit" },
  jda = { "sum,zscore,unit", "zscore,unit" },
  gmlda = { "sum,sqrt", "none" },
}

-- A method without a recipe is told the kind of data, and uses its own steps for that kind.
local function filling(kind)
  return function(methods)
    local filled = {}
    for i, method in ipairs(methods) do
      method = type(method) == "string" and { method } or method
      local recipe = RECIPES[method[1]] or {}
      filled[i] = {
        histograms = kind == 1,
        preprocess = recipe[kind],
        kernel = recipe.kernels and recipe.kernels[kind],
      }
      for key, value in pairs(method) do
        filled[i][key] = value
      end
    end
    return filled
  end
end

return { histograms = filling(1), measurements = filling(2) }
