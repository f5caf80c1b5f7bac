-- What the replication asserts of SDDL, IDL and their baselines.
local util = require "util"
local k = require("results").keys

local function widest_gap(place, method)
  return math.max(table.unpack(util.map(k.tasks(place), function(task)
    return math.abs(k.gap(place, method, task))
  end)))
end

local function least_of(list, f)
  return math.min(table.unpack(util.map(list, f)))
end

return {
  { "SDDL reproduces Table 2(a) wherever the target is not Caltech.", function()
    local count = k.count("table2a", function(task)
      return not task:match("C$") and k.verdict("table2a", "sddl", task) == "reproduced"
    end)
    return count == 6 and k.acc("table2a", "sddl") >= 52.5,
      "%d of 6 pairs; the mean of all 8 is %.1f.", count, k.acc("table2a", "sddl")
  end },
  { "SDDL is within 3.5 points of each cell of Table 2(b).", function()
    return widest_gap("table2b", "sddl") <= 3.5, "The widest gap is %.1f.",
      widest_gap("table2b", "sddl")
  end },
  { "SDDL gains less than a point over ignoring the source, in each table.", function()
    local gains = util.map({ "table1/poses", "table2a", "table2a-gong", "table2b" },
      function(place) return k.gain(place, "sddl", "target-only") end)
    return math.max(table.unpack(gains, 2)) < 1
      and (gains[1] < 1 or k.verdict("table1/poses", "sddl", "frontal->15") ~= "stand-in"),
      "%+.1f, %+.1f, %+.1f and %+.1f in table1, table2a, table2a-gong and table2b.",
        table.unpack(gains)
  end },
  { "On CMU PIE, SDDL trails a ridge for its rule of classifying, not for its model.", function()
    local function gain(method, task)
      return k.acc("sddl-lighting", method, task) - k.acc("sddl-lighting", "target-only", task)
    end
    local fixed, random = "frontal->05", "C27->C05"
    return gain("sddl", fixed) < -4 and gain("sddl", random) < -25
      and math.min(gain("sddl-relative", fixed), gain("sddl-relative", random)) > -3,
      "Against target-only it has %+.1f with fixed lightings and %+.1f with random ones; the same "
        .. "model under the other rule has %+.1f and %+.1f.", gain("sddl", fixed),
      gain("sddl", random), gain("sddl-relative", fixed), gain("sddl-relative", random)
  end },
  { "SDDL's source is worth less than a point, and its kernel more than four.", function()
    local function worth(method) return k.gain("sddl-ablation/parts", "sddl", method) end
    return worth("no-source") < 1 and worth("linear") > 4, "%+.1f and %+.1f.", worth("no-source"),
      worth("linear")
  end },
  { "More source images harm FDDL, and leave SDDL level with target-only.", function()
    local function at(method, images) return k.acc("figure4/sources", method, "A->W", images) end
    local loss, lead = at("fddl", 2) - at("fddl", 40), at("sddl", 40) - at("target-only", 40)
    return loss > 5 and math.abs(lead) < 2, "FDDL loses %.1f, and SDDL's lead is %+.1f.", loss, lead
  end },
  { "SDDL loses little to a change of codebook, or to a higher rank of domain.", function()
    local function at(task) return k.acc("heterogeneous/codebooks", "sddl", task) end
    local codebook = at("W->D600") - at("W->D")
    local rank = k.acc("rod", "sddl", "A->W") - k.acc("rod", "sddl", "D->W")
    return math.min(codebook, rank) > -3, "It changes by %+.1f and %+.1f.", codebook, rank
  end },
  { "On Gong's features SDDL is level with GFK, and FDDL wins some pairs.", function()
    local lead, wins = k.gain("table2a-gong", "sddl", "gfk"), k.wins("table2a-gong", "fddl", "sddl")
    return math.abs(lead) < 2 and wins >= 2, "Its lead is %+.1f, and FDDL wins %d.", lead, wins
  end },
  { "Our Metric, SGF and RDALR lie above their printed rows.", function()
    local gaps = { k.gap("table2a-gong", "metric"), k.gap("table2a-gong", "sgf"),
      k.gap("table2b", "sgf"), k.gap("table2b", "rdalr") }
    return math.min(table.unpack(gaps)) > 2, "By %.1f, %.1f, %.1f and %.1f.", table.unpack(gaps)
  end },
  { "The other rule helps SDDL on tasks that it was not chosen on, and needs no source.", function()
    local gains = { k.gain("table1/pie", "sddl-relative", "sddl", "frontal->29"),
      k.gain("table1/poses", "sddl-relative", "sddl"),
      k.least_gain("sddl-lighting", "no-source", "sddl-relative") }
    return math.min(gains[1], gains[2]) > 2 and gains[3] > -1,
      "It gains %.1f and %.1f; removing the source gives at least %+.1f.", table.unpack(gains)
  end },
  { "Aligned faces are nearer the truth than turned ones, and not than the mean face.", function()
    local errors = util.map({ "unaligned_error", "aligned_error", "mean_face_error" },
      function(name) return k.measure("figure2/atoms", name, "sddl", "frontal->60", 5) end)
    return errors[1] > 1.2 * errors[2] and errors[2] > errors[3],
      "Turned %.3f, aligned %.3f, mean %.3f.", table.unpack(errors)
  end },
  { "With 31 classes, the start of Algorithm 1 is far behind after 8 rounds.", function()
    local gain = k.gain("sddl-ablation/classes31", "sddl", "paper-start")
    return gain > 10, "The aligned start gains %.1f.", gain
  end },
  { "The printed GFK row belongs to Gong's features.", function()
    local paper = widest_gap("table2a/baselines", "gfk")
    return math.abs(k.gap("table2a-gong", "gfk")) <= 2 and paper > 10,
      "Our widest gap from it is %.1f on those, and %.1f on the paper's.",
        widest_gap("table2a-gong", "gfk"), paper
  end },
  { "The nearest neighbour matches its quoted row to the printed digit.", function()
    return widest_gap("idl-objects", "nn") <= 0.05, "The widest gap is %.2f.",
      widest_gap("idl-objects", "nn")
  end },
  { "GFK, CORAL, JDA and TJM are within 2 points of their quoted means.", function()
    local gaps = util.map({ "gfk", "coral", "jda", "tjm" },
      function(method) return k.gap("idl-objects", method) end)
    return math.max(table.unpack(util.map(gaps, function(gap) return math.abs(gap) end))) <= 2,
      "%+.1f, %+.1f, %+.1f and %+.1f.", table.unpack(gaps)
  end },
  { "IDL improves on its start on SURF features, and does no harm on deep features or faces.",
    function()
    local function gain(place) return k.gain(place, "idl", "dlc") end
    return k.acc("idl-objects", "idl") >= 49 and gain("idl-objects") >= 2.5
      and math.min(gain("idl-deep"), gain("idl-faces")) >= -1,
      "%+.1f, %+.1f and %+.1f.", gain("idl-objects"), gain("idl-deep"), gain("idl-faces")
  end },
  { "On SURF features IDL's mean is above its nine baselines', and below MEDA's.", function()
    local least = least_of({ "nn", "svm", "gfk", "sa", "coral", "jda", "tjm", "landmarks", "sidl" },
      function(method) return k.gain("idl-objects", "idl", method) end)
    local behind = k.printed("idl-objects", "MEDA") - k.acc("idl-objects", "idl")
    return least > 1 and behind > 0, "It leads by at least %.1f, and trails by %.1f.", least, behind
  end },
  { "IDL gains most in its first three rounds.", function()
    local place = "idl-convergence/rounds"
    local function at(round) return k.measure(place, "accuracy_by_round", "idl", nil, round) end
    local early, whole = at(3) - at(0), k.acc(place, "idl") - at(0)
    return early > whole / 2, "%.1f after three, and %.1f in the end.", early, whole
  end },
  { "On objects, none of IDL's weights, balance and stopping rule is worth a point.", function()
    local least = least_of({ "no-weighting", "no-balance", "no-stopping" },
      function(method) return k.gain("idl-convergence/ablations", method, "idl") end)
    return least > -1, "The worst change is %+.1f.", least
  end },
  { "On blurred faces IDL's rounds do harm, and only the margin prevents them.", function()
    local gains = util.map({ "idl-forced", "idl-no-margin", "idl" },
      function(method) return k.gain("idl-faces", method, "dlc") end)
    return math.max(gains[1], gains[2]) < -3 and gains[3] == 0,
      "Forced %+.1f, without the margin %+.1f, and with it %+.1f.", table.unpack(gains)
  end },
  { "JDA's first round matches the quoted TCA on CMU PIE.", function()
    return math.abs(k.gap("pie-pairs", "jda-1")) < 1, "%+.1f.", k.gap("pie-pairs", "jda-1")
  end },
  { "Our ot is below its quoted row, and within 2.5 points of it if tuned for each task.",
    function()
    local place = "rivals/three-labels"
    local tuned = k.best_by_task(place, "ot-3", "ot-10", "ot-30") - k.printed(place, "ot")
    return k.gap(place, "ot") < -2 and tuned > -2.5, "%+.1f and %+.1f.", k.gap(place, "ot"), tuned
  end },
  { "Unlabelled rows help SDDL, and the source still does not.", function()
    local gains = util.map({ "sddl", "spreading", "sddl-semi-shuffled" },
      function(method) return k.gain("table2a/semi", "sddl-semi", method) end)
    return math.min(gains[1], gains[2]) > 1.5 and gains[3] < 1,
      "It gains %+.1f over sddl, %+.1f over spreading, and %+.1f over its shuffled control.",
      table.unpack(gains)
  end },
  { "On SURF features IDL beats one atom a class, and self-trained class means.", function()
    local gains = util.map({ "idl-one-atom", "class-means" },
      function(method) return k.gain("idl-objects", "idl", method) end)
    return math.min(table.unpack(gains)) > 2, "By %.1f and %.1f.", table.unpack(gains)
  end },
  { "On deep features both of those controls are above IDL.", function()
    local least = least_of({ "idl-one-atom", "class-means" },
      function(method) return k.gain("idl-deep", method, "idl") end)
    return least > 0, "By at least %.1f.", least
  end },
  { "Across poses IDL improves on its start, and stays below JDA.", function()
    local gain, behind = k.gain("pie-pairs", "idl", "dlc"), k.gain("pie-pairs", "jda", "idl")
    return gain > 10 and behind > 0, "It gains %.1f, and trails by %.1f.", gain, behind
  end },
  { "One scaling for both domains helps IDL with skewed classes, and harms it without.", function()
    local gains = util.map({ "skewed", "no-labels" },
      function(part) return k.lead("field-dictionaries/" .. part, "idl-shared", "idl") end)
    return gains[1] > 10 and gains[2] < -2, "%+.1f and %+.1f.", table.unpack(gains)
  end },
  { "On the field suite SDDL is far below logistic regression, as IDL is with skewed classes.",
    function()
    local gaps = util.map({ { "three-a-class", "sddl" }, { "twenty-drawn", "sddl" },
      { "skewed", "idl" } }, function(at)
      return k.lead("field-dictionaries/" .. at[1], "logistic", at[2])
    end)
    return math.min(table.unpack(gaps)) > 5, "By %.1f, %.1f and %.1f.", table.unpack(gaps)
  end },
}
