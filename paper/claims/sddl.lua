-- The empirical claims of Shekhar et al. 2013.  Where the paper gives no size, a change must exceed
-- the 2 points of the verdict rule.
local results = require "results"
local k = results.keys

local function face(part, measure, at)
  return k.measure("figure2/" .. part, measure, "sddl", "frontal->60", at)
end

local function with_source(method, images)
  return k.acc("figure4/sources", method, "A->W", images)
end

-- A rise from `low` to `knee`, and no further one up to `high`.
local function flattens(part, low, knee, high)
  local function at(value) return k.acc("figure4/" .. part, "sddl", nil, value) end
  return at(knee) - at(low) > 2 and math.abs(at(high) - at(knee)) <= 2,
    "%.1f at %d, %.1f at %d and %.1f at %d.", at(low), low, at(knee), knee, at(high), high
end

-- Whether SDDL beats some methods on this many pairs, with each set of features.
local function on_both(least, place, words, ...)
  local paper, gong = k.wins(place, "sddl", ...), k.wins("table2a-gong", "sddl", ...)
  return math.min(paper, gong) >= least or math.max(paper, gong) >= least and "in part",
    words .. " %d pairs with the paper's features, and on %d with Gong's.", paper, gong
end

return {
  { "SDDL is best on 5 of the 8 pairs.", function()
    return on_both(5, "table2a/baselines", "Against the paper's four baselines it is best on",
      "metric", "sgf", "gfk", "fddl")
  end },
  { "It gains more than 15 points over GFK on C->D and A->W.", function()
    local function gain(place, task) return k.gain(place, "sddl", "gfk", task) end
    local paper = "table2a/baselines"
    return gain(paper, "C->D") > 15 and gain(paper, "A->W") > 15,
      "With both on the paper's features the gains are %.1f and %.1f; with both on Gong's, %.1f "
        .. "and %.1f.",
      gain(paper, "C->D"), gain(paper, "A->W"), gain("table2a-gong", "C->D"),
        gain("table2a-gong", "A->W")
  end },
  { "FDDL, which does not adapt, does worse.", function()
    return on_both(8, "table2a", "SDDL beats it on", "fddl")
  end },
  { "With two sources it beats SGF twice, and RDALR and FDDL always.", function()
    local sgf, others = k.wins("table2b", "sddl", "sgf"), k.wins("table2b", "sddl", "rdalr", "fddl")
    return sgf >= 2 and others == 3, "It wins %d and %d of 3.", sgf, others
  end },
  { "It has the best average across pose on Multi-PIE.", function()
    local best = 0
    for _, method in ipairs { "pca", "pls", "lda", "cca", "gmlda", "fddl" } do
      best = math.max(best, k.acc("table1/poses", method))
    end
    local ours = k.acc("table1/poses", "sddl")
    if results.part("table1/poses").stand_in then
      return nil, "The data are licensed. On Pointing'04 it has %.1f, and the best baseline %.1f.",
        ours, best
    end
    return ours > best, "It has %.1f, and the best baseline %.1f.", ours, best
  end },
  -- Figure 2 runs on the stand-in alone.
  { "Pose alignment is best with 5 atoms.", function()
    local function at(atoms) return face("atoms", "aligned_error", atoms) end
    return nil, "On the stand-in the error is %.3f, %.3f and %.3f with 3, 5 and 7.",
      at(3), at(5), at(7)
  end },
  { "Alignment keeps the person's identity.", function()
    return nil, "On the stand-in, %.0f %% of aligned faces are nearest to the right one of 15.",
      100 * face("atoms", "same_person", 5)
  end },
  { "Alignment is robust to noise and missing pixels.", function()
    return nil, "On the stand-in, results stay frontal, but the share nearest to the right person "
      .. "goes from %.2f to %.2f under the worst noise, and to %.2f with most pixels missing.",
      face("atoms", "same_person", 5), face("noise", "same_person", 0.5),
      face("missing", "same_person", 0.6)
  end },
  { "A->W has a higher rank of domain than D->W; GFK suffers from that and SDDL does not.",
    function()
    local function rod(task) return k.measure("rod", "rod", "gfk", task) end
    local function loss(method) return k.acc("rod", method, "D->W") - k.acc("rod", method,
      "A->W") end
    return rod("A->W") > rod("D->W") and loss("gfk") > 2 and loss("sddl") <= 2,
      "The ranks are %.4f and %.4f. From D->W to A->W, GFK changes by %+.1f and SDDL by %+.1f.",
      rod("A->W"), rod("D->W"), -loss("gfk"), -loss("sddl")
  end },
  { "FDDL falls with more source images.", function()
    return with_source("fddl", 2) - with_source("fddl", 40) > 2,
      "It goes from %.1f with 2 a class to %.1f with 40.", with_source("fddl", 2),
        with_source("fddl", 40)
  end },
  { "SDDL rises with more source images.", function()
    local function rise(images) return with_source("sddl", images) - with_source("sddl", 2) end
    return rise(40) > 2 or rise(20) > 2 and "in part",
      "It goes from %.1f with 2 a class to %.1f with 20, and %.1f with 40. With none, target-only "
      .. "has %.1f.", with_source("sddl", 2), with_source("sddl", 20), with_source("sddl", 40),
      with_source("target-only", 2)
  end },
  { "Accuracy rises with the atoms, and is flat beyond 3 or 4.", function()
    return flattens("atoms", 1, 4, 8)
  end },
  { "Accuracy rises with the dimension, and is then flat.", function()
    return flattens("dim", 5, 40, 80)
  end },
  { "Domains may have unlike features.", function()
    local function at(method, task) return k.acc("heterogeneous/codebooks", method, task) end
    return at("sddl", "W->D") - at("sddl", "W->D600") <= 2,
      "It has %.1f across codebooks and %.1f within one. Across them, target-only has %.1f.",
      at("sddl", "W->D600"), at("sddl", "W->D"), at("target-only", "W->D600")
  end },
  { "Errors in feature space discriminate better than errors in the shared space.", function()
    local function at(method) return k.acc("sddl-ablation/parts", method) end
    return at("sddl") - at("shared-rule") > 2, "The two rules give %.1f and %.1f.", at("sddl"),
      at("shared-rule")
  end },
}
