-- Each instrument measured the same 248 samples, in the same order, so each gives its own third.
local domains = {}
for k = 1, 3 do
  domains["A" .. k] =
    { file = ("Cal_ManufacturerA%d.xlsx"):format(k), where = { row = { from = k, step = 3 } } }
end

return {
  title = "The protein in wheat, from near-infrared spectra on three instruments",
  fetch = "nir-wheat",
  response = "Protein",
  ignore = "ID",
  domains = domains,
}
