-- Ordered streams, each as the keys `dataset` and `stream` of a spec.
local function numbered(prefix, from, to, step)
  local names = {}
  for k = from, to, step or 1 do
    names[#names + 1] = prefix .. k
  end
  return names
end

-- No picture comes twice.  A take decides which sixth of them has which angle.
local digits = {}
for k = 0, 5 do
  local takes = {}
  for take = 0, 5 do
    takes[take + 1] = { where = { row = { from = (k + take) % 6 + 1, step = 6 } } }
  end
  digits["turn" .. 12 * k] = { takes = takes, degrade = { turn = 12 * k } }
end

-- A take turns the heads to one side.
local heads = {}
for pan = 0, 90, 15 do
  local tilt = { from = -30, to = 30 }
  heads["pan" .. pan] = {
    takes = { { where = { pan = pan, tilt = tilt } }, { where = { pan = -pan, tilt = tilt } } },
  }
end

return {
  { name = "keystroke", dataset = "keystroke", stream = numbered("sitting", 1, 8) },
  { name = "electricity", dataset = "electricity", stream = numbered("period", 1, 5) },
  {
    name = "digits",
    stream = numbered("turn", 0, 60, 12),
    dataset = {
      title = "USPS digits, turned 12 degrees further in each batch",
      fetch = "usps-mnist",
      file = "USPS_vs_MNIST.mat",
      features = "X_src",
      label = "Y_src",
      shape = { 16, 16 },
      domains = digits,
    },
  },
  {
    name = "heads",
    stream = numbered("pan", 0, 90, 15),
    dataset = {
      title = "Fifteen people of Pointing'04, from frontal to profile",
      fetch = "pointing04",
      folder = ".",
      pattern = "person(%d%d)(%d)%d%d([+-]%d+)([+-]%d+)%.jpg$",
      fields = { "label", "series", "tilt", "pan" },
      crop = "beside",
      widen = 1.4,
      size = { 12, 16 },
      normalise = "equalize",
      domains = heads,
    },
  },
}
