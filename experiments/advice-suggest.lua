local advice = require "advice"
local field = require "field-suite"

return {
  title = "Are twenty suggested labels worth more than twenty drawn ones?",
  about = "Accuracy with no labels, with suggested ones and with drawn ones, on target rows that "
    .. "were hidden from fitting and from the choice. nir-corn has too few rows to choose from. "
    .. "For time, the widest sets get one pair and fewer rows.",
  chosen = advice.chosen,
  sets = advice.sets(function(name) return name ~= "nir-corn" and advice.thrifty(name) end),
  pairs = 3,
  trials = 3,
  split = field.split { holdout = 0.4 },
  seed = 1,
  methods = { "bridge" },
  probe = "suggest",
  measures = { "suggested", "drawn", "advantage" },
}
