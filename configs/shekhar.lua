-- The set-ups of Shekhar et al. 2013, section 6.2.1, which several specs share.
local shekhar = {}

shekhar.pairs = { "C->A", "C->D", "A->C", "A->W", "W->C", "W->A", "D->A", "D->W" }
shekhar.triples = { "D+A->W", "A+W->D", "W+D->A" }

-- Labels per class.
shekhar.split = { source = { A = 20, C = 20, D = 8, W = 8 }, target = 3 }
shekhar.split31 = { source = { A = 20, D = 8, W = 8 }, target = 3 }

-- A method at the paper's stated parameters, as a function of any changes to them.
local function stated(entry)
  return function(changes)
    local result = {}
    for _, keys in ipairs { entry, changes or {} } do
      for key, value in pairs(keys) do
        result[key] = value
      end
    end
    return result
  end
end

-- For 10 classes, and for 31.
shekhar.sddl = stated { "sddl", kernel = "intersection", mu = 4, nu = 30, atoms = 4, dim = 60 }
shekhar.sddl31 = stated(shekhar.sddl { atoms = 6, dim = 90 })
shekhar.fddl = stated { "fddl", mu = 4, nu = 30, atoms = 8 }
shekhar.fddl31 = stated(shekhar.fddl { atoms = 10 })

-- The part of a table that splits a gain into what the source gives and what unlabelled rows give.
function shekhar.controls(sddl)
  return {
    name = "controls",
    title = "Bridge, and where the gains come from",
    about = "The first trials of the table, with controls. A row named -shuffled has the source's "
      .. "labels shuffled, and one named -labelled sees no unlabelled row. spreading uses the "
      .. "target's rows and no source. A row named -again is the table's own, on these trials.",
    trials = 5,
    methods = require("recipes").histograms {
      "bridge",
      { "bridge", as = "bridge-shuffled", shuffle_source = true },
      { "bridge", as = "bridge-labelled-shuffled", unlabelled = false, shuffle_source = true },
      sddl { as = "sddl-again" },
      sddl { as = "sddl-shuffled", shuffle_source = true },
      { "spreading", as = "spreading-again" },
      { "target-only", as = "target-only-again" },
    },
    compare = { { "bridge", "bridge-shuffled" }, { "bridge", "sddl-again" } },
  }
end

return shekhar
