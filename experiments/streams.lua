local parts = {}
for _, imbalance in ipairs { false, 10 } do
  for _, s in ipairs(require "streams") do
    parts[#parts + 1] = {
      name = s.name .. (imbalance and "-shares" or ""),
      title = s.name .. (imbalance and ", changing shares" or ""),
      dataset = s.dataset,
      stream = s.stream,
      split = { rows = 400, imbalance = imbalance or nil },
    }
  end
end

return {
  title = "Following a stream of batches",
  about = "Only the first batch is fully labelled. Each later one is followed and then answered, "
    .. "and accuracy is the mean over them. 'refit' alone has the source. 'self-training' fits a "
    .. "logistic regression to its own last answers. 'realigned' is an update in which the "
    .. "atoms have no weight. 'one-atom' moves one atom a class, as 'update' too does for a class "
    .. "of under about 150 rows. With changing shares, each batch "
    .. "has a new order of class sizes, the largest ten times the smallest.",
  chosen = "One set of constants, chosen on other draws of these streams, and on further streams.",
  trials = 5,
  seed = 1,
  methods = {
    { "bridge", as = "frozen", follow = "frozen" },
    { "bridge", as = "refit", follow = "refit" },
    { "logistic", as = "self-training", follow = "self-training" },
    { "bridge", as = "realigned", follow = "update", without = "atoms" },
    { "bridge", as = "one-atom", follow = "update", tracked = 1 },
    { "bridge", as = "update", follow = "update" },
  },
  sweep = { key = "split.drawn", values = { 0, 5 }, label = "labels a batch" },
  measures = { "accuracy_by_round" },
  parts = parts,
  plot = { "streams", width = 900, height = 720 },
}
