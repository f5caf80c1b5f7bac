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

-- 1 if more of a measure is better, -1 if less is, and nil if neither.
function scores.direction(name)
  if name == "harmed" or name == "rank" or name == "brier"
    or util.find(OF_PROBABILITIES, name) then
    return -1
  end
  return (name == "accuracy" or name == "margin" or util.find(scores.names, name)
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
    return name == "brier" or util.find(OF_PROBABILITIES, name) or util.find(OF_RANKS, name)
  end)[1] ~= nil
end

return scores
