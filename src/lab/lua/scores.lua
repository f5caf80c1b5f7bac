-- What is measured of every trial besides its accuracy; src/eval/metrics.h has the definitions.
local util = require "util"

local scores = {}

local OF_PROBABILITIES = { "calibration_error", "confidence_gap" }

-- These have no column of their own, and count each class against the rest.
local OF_RANKS = { "auc", "average_precision", "recall_at_specificity" }

-- All are in percent.  A suite reports them unasked, and other parts name them in `measures`.
scores.names = util.append({ "balanced_accuracy", "macro_f1" }, OF_PROBABILITIES)

-- The level of every test.
scores.SIGNIFICANT = 0.05

-- What ranks methods: accuracy or, in a regression, the error, which is the RMSE over the whole
-- target's standard deviation.  `lead` is how far one value is better than another, in points: for
-- errors, 100 times the logarithm of their ratio.  A lead of `harm` is well past what the draw of a
-- few hundred test rows explains.  `margin` names and gives the figure against the best peer.
local ACCURACY = { name = "accuracy", heading = "accuracy (%)", others = scores.names,
  lead = function(a, b) return a - b end, harm = 10, harm_text = "more than 10 points below",
  lead_heading = "gain (points)",
  margin = "margin", margin_text = "Margin: accuracy less that of the best other peer." }
ACCURACY.against = ACCURACY.lead
local ERROR = { name = "error", heading = "error (RMSE / s.d.)", others = {},
  lead = function(a, b) return 100 * math.log(b / a) end, harm = 100 * math.log(1.25),
  harm_text = "with over 1.25 times the error of", margin = "ratio",
  lead_heading = "gain (log %)",
  margin_text = "Ratio: the error over that of the best other peer.",
  against = function(a, b) return a / b end }

function scores.main(part)
  return part.regression and ERROR or ACCURACY
end

-- Errors differ by factors from task to task, so their mean is geometric.
function scores.mean(name, values)
  return name == "error" and math.exp(util.moments(util.map(values, function(value)
    return math.log(value)
  end))) or (util.moments(values))
end

-- 1 if more of a measure is better, -1 if less is, and nil if neither.
function scores.direction(name)
  if util.find({ "harmed", "rank", "brier", "error", "ratio", "rmse", "mae" }, name)
    or util.find(OF_PROBABILITIES, name) then
    return -1
  end
  return (name == "accuracy" or name == "margin" or name == "r2" or util.find(scores.names, name)
    or util.find(OF_RANKS, name)) and 1 or nil
end

-- The mean of each score that all of these results have.
function scores.means(results)
  local means = {}
  for _, name in ipairs(scores.names) do
    local values = util.map(results, function(result) return result[name] and result[name][1] end)
    means[name] = #values == #results and util.moments(values) or nil
  end
  return means
end

-- Whether a part's models must be calibrated, which may cost further fits.
function scores.need_probabilities(part)
  return part.suite or util.filter(part.measures, function(name)
    return util.find({ "brier", "coverage", "width" }, name) or util.find(OF_PROBABILITIES, name)
      or util.find(OF_RANKS, name)
  end)[1] ~= nil
end

return scores
