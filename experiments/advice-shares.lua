local advice = require "advice"
local field = require "field-suite"

return {
  title = "How good are the estimated class shares?",
  about = "An error is the percentage of rows that would have to change class to give the true "
    .. "shares: for the estimate, and for assuming the source's. Coverage and width are those of "
    .. "its intervals. "
    .. "For time, this takes two pairs a set, and of the widest one, with fewer rows.",
  chosen = advice.chosen,
  sets = advice.sets(advice.thrifty),
  parts = field.conditions("no-labels", "skewed"),
  pairs = 2,
  seed = 1,
  methods = { "bridge" },
  probe = "shares",
  measures = { "share_error", "source_share_error", "share_coverage", "share_width" },
}
