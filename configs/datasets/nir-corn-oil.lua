-- Each spectrometer measured the same 80 samples.  So that no sample is on both sides of a task,
-- each has two domains: its odd and its even rows.
local domains = {}
for k = 1, 3 do
  local pieces = {}
  for i, piece in ipairs { "cal", "trans", "test" } do
    pieces[i] = { features = "X" .. piece .. k, response = "y" .. piece }
  end
  domains["odd" .. k] = { pieces = pieces, where = { row = { from = 1, step = 2 } } }
  domains["even" .. k] = { pieces = pieces, where = { row = { from = 2, step = 2 } } }
end

return {
  title = "The oil in corn, from near-infrared spectra on three spectrometers",
  fetch = "nir-corn",
  file = "Data_Corn.mat",
  response = "y",
  domains = domains,
}
