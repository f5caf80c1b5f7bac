-- Lays a spec out as cells (a task, a method and a setting), each with a job a trial, and gets the
-- jobs' results from the cache or by running them.
local command = require "command"
local core = require "core"
local outside = require "outside"
local places = require "places"
local scores = require "scores"
local slice = require "slice"
local split = require "split"
local tasks = require "tasks"
local util = require "util"

local plan = {}

local trial_code, blas, probe_codes = core.codes()

-- The processor is no part of the key, so that the nodes of a cluster can share a cache.
local environment = util.digest(trial_code, blas:match("%S+ %S+"), os.getenv("OPENBLAS_CORETYPE"))

local function lay_out_part(part, jobs)
  tasks.settle(part)
  local splits = util.remember(function(sizes, degrade, task, trial)
    local variant = { split = sizes, degrade = degrade }
    return util.at(task.name, split.draw, part, variant, task, trial)
  end)
  part.cells, part.splits = {}, {}
  for _, variant in ipairs(part.variants) do
    for _, task in ipairs(part.tasks) do
      local where = { part = part.name, task = task.name, set = task.set,
        setting = variant.setting, value = variant.value, series = variant.series }
      local methods = util.filter(variant.methods, function(method)
        return not part.sliced or slice.keeps(part, variant, task, method)
      end)
      local drawn = {}
      for trial = 1, part.sliced and math.min(#methods, 1) or part.trials do
        drawn[trial] = splits(variant.split, variant.degrade, task, trial)
        table.insert(part.splits, util.merge(where, { trial = trial, split = drawn[trial] }))
      end
      for _, method in ipairs(methods) do
        local cell = util.merge(where, { method = method.label, entry = method, jobs = {} })
        local calibrate = scores.need_probabilities(part) and method.calibrate ~= false
        local recipe = util.digest(environment, method.code, method.settings, method.search,
          probe_codes[part.probe], part.probe_words, calibrate, method.scorer, method.follow)
        for trial, s in ipairs(drawn) do
          s = split.for_method(s, method)
          cell.jobs[trial] = { cell = cell, trial = trial, split = s, method = method,
            probe = part.probe, words = part.probe_words, calibrate = calibrate,
            path = ("%s/%s.lua"):format(places.cache, core.hash(recipe .. s.digest)) }
        end
        util.append(jobs, cell.jobs)
        table.insert(part.cells, cell)
      end
    end
  end
end

-- Gives each part its `cells` and `splits`, and returns the jobs to compute as lists of equal jobs.
-- They come trial by trial, so that a progress bar can tell the time left.
function plan.lay_out(spec)
  local jobs = {}
  for _, part in ipairs(spec.parts) do
    util.at(spec.path, lay_out_part, part, jobs)
  end
  local ordered = {}
  for _, same_trial in ipairs(util.group(jobs, "trial")) do
    for _, job in ipairs(same_trial) do
      if job.method.predictions then
        job.result = outside.score(job)
      else
        ordered[#ordered + 1] = job
      end
    end
  end
  return util.group(ordered, "path")
end

-- An entry that is damaged, as after a power cut, counts as absent.
local function cached(path)
  local source = core.recall(path)
  local chunk = source and load(source, "=" .. path, "t", {})
  return chunk and chunk()
end

-- Gives `result` to the jobs that the cache has, and returns the others.
function plan.recall(groups)
  return util.filter(groups, function(group)
    local result = cached(group[1].path)
    for _, job in ipairs(group) do
      job.result = result
    end
    return not result
  end)
end

-- Gives each job its `result` or its `error`.
function plan.compute(groups, at_a_time)
  core.make_folder(places.cache)
  for _, run in ipairs { core.run, command.run } do
    local own = util.filter(groups, function(group)
      return (group[1].method.command and command.run or core.run) == run
    end)
    local errors = run(util.map(own, function(group) return group[1] end), at_a_time)
    for i, group in ipairs(own) do
      for _, job in ipairs(group) do
        job.error = errors[i] ~= "" and errors[i] or nil
      end
    end
  end
  plan.recall(groups)
end

return plan
