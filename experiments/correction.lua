local advice = require "advice"
local field = require "field-suite"

return {
  title = "What are the corrected rows worth?",
  about = "Logistic regression and five nearest neighbours learn from the source alone, and are "
    .. "given the corrected target; accuracy is the mean of theirs. "
    .. "Mixing is 100 if the domains of a class are mixed at random. "
    .. "Separation is the share of a row's neighbours that are of its class. "
    .. "For time, the widest sets have one pair, and fewer rows.",
  chosen = "The constants were chosen with all these sets in view, mostly on other seeds.",
  sets = advice.sets(advice.thrifty),
  parts = field.conditions("no-labels", "skewed"),
  trials = 4,
  seed = 1,
  methods = {
    { "bridge", calibrate = false },
    { "majority", as = "none", calibrate = false },
    { "combat", as = "z-scores", shrink = false, preprocess = "none", classifier = "nearest",
      calibrate = false },
    { "combat", classifier = "nearest", calibrate = false },
  },
  compare = { { "bridge", "none" }, { "bridge", "z-scores" }, { "bridge", "combat" } },
  probe = "correction",
  measures = { "by_logistic", "by_neighbours", "mixing", "separation", "change" },
}
