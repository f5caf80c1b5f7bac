local field = require "field-suite"

return {
  title = "The field suite: real shifts from many fields, on five draws",
  about = "field-peers has the other methods, on the first of these draws.",
  chosen = require("bridge").chosen,
  sets = field.all,
  parts = field.conditions(),
  trials = 5,
  seed = 1,
  methods = { "bridge", { "logistic", calibrate = false }, "majority" },
  baseline = "logistic",
  compare = { { "bridge", "logistic" } },
  timed = true,
}
