-- The claims of Lu et al. 2015 (the extended abstract).
local k = require("results").keys

local ROUNDS = "idl-convergence/rounds"

local function beats_baselines(place)
  local wins = k.wins(place, "idl", "nn", "svm", "gfk", "sa", "coral", "jda", "tjm", "landmarks",
    "sidl")
  return 2 * wins > #k.tasks(place), wins, #k.tasks(place)
end

-- Equation (4), squared.
local function rho2(first, second)
  local sum = 0
  for _, a in ipairs(first) do
    for _, b in ipairs(second) do
      sum = sum + (a[1] * b[1] + a[2] * b[2] + a[3] * b[3]) ^ 2
    end
  end
  return sum / (#first * #second)
end

return {
  { "The mismatch between the domains falls monotonically.", function()
    local rising = k.count(ROUNDS, function(task)
      for round = 1, k.measure(ROUNDS, "kept", "idl", task) do
        if k.measure(ROUNDS, "rho", "idl", task, round) <= k.measure(ROUNDS, "rho", "idl", task,
          round - 1) then
          return false
        end
      end
      return true
    end)
    return rising == #k.tasks(ROUNDS),
      "Up to the paper's stop, rho rises in every round on %d of %d tasks. "
      .. "That is the stopping rule's doing: left to run, it falls again.", rising, #k.tasks(ROUNDS)
  end },
  { "Supportive samples are classified well.", function()
    local chosen = k.measure(ROUNDS, "supportive_by_round", "idl", nil, 1)
    local all = k.measure(ROUNDS, "accuracy_by_round", "idl", nil, 0)
    return chosen > all + 2, "Of the first round's, %.1f %% are right, against %.1f %% of all "
      .. "target rows.", chosen, all
  end },
  { "IDL beats other methods on most object tasks.", function()
    local on_surf, surf_wins, surf_tasks = beats_baselines("idl-objects")
    local on_deep, deep_wins, deep_tasks = beats_baselines("idl-deep")
    return on_surf and on_deep or (on_surf or on_deep) and "in part",
      "It beats all nine of our baselines on %d of %d tasks with SURF features, and on %d of %d "
      .. "with deep ones.", surf_wins, surf_tasks, deep_wins, deep_tasks
  end },
  { "IDL beats other methods on most face tasks.", function()
    return nil, "The abstract does not give its face tasks. Under blur it has %.1f, where "
      .. "source-only has %.1f. Across poses it has %.1f, where JDA has %.1f.",
      k.acc("idl-faces", "idl"), k.acc("idl-faces", "source-only"), k.acc("pie-pairs", "idl"),
      k.acc("pie-pairs", "jda")
  end },
  { "Theorem 1.", function()
    local e1, e2, other = { 1, 0, 0 }, { 0, 1, 0 }, { 0, 0.6, 0.8 }
    local target = { e1, e1, e2, other }
    local before, after = rho2({ e1 }, target), rho2({ e1, e1, e1, e2 }, target)
    local premise = rho2({ e1, e1, e2 }, { other }) > rho2({ e1 }, { other })
    return not premise or after > before,
      "In the counterexample the premise is met, and rho squared goes from %.2f to %.2f.", before,
        after
  end },
}
