-- Writes a self-contained gnuplot script for a run's figure, and has gnuplot draw it.
local core = require "core"
local gnuplot = require "gnuplot"
local lay_out = require "layout"
local panels_of = require "panels"
local styles = require "styles"
local summary = require "summary"
local util = require "util"

-- In pixels.  Set across a page of 16 cm, the usual figure's text is then about 7 points high.
local WIDTH, OWN_WIDTH, OWN_HEIGHT = 720, 900, 400

local function matrix_rows(matrix)
  local rows = {}
  for first = 1, #matrix, math.max(matrix.columns, 1) do
    rows[#rows + 1] = table.move(matrix, first, first + matrix.columns - 1, 1, {})
  end
  return rows
end

local function draw_own(out, spec, results)
  local cells, numbers = {}, {}
  for p, part in ipairs(spec.parts) do
    for _, cell in ipairs(part.cells) do
      cells[#cells + 1] = cell
      for _, name in ipairs(util.keys(cell.jobs[1].result)) do
        if type(cell.jobs[1].result[name]) == "table" then
          gnuplot.block(out, name .. "_" .. #cells, matrix_rows(cell.jobs[1].result[name]))
        end
      end
      local rounds = {}
      for _, r in ipairs(results.parts[p].rows) do
        if summary.same_cell(r, cell) and r.measure == "accuracy_by_round" then
          rounds[#rounds + 1] = r.mean and { r.round, r.mean, r.sd or 0 }
        elseif summary.same_cell(r, cell) then
          numbers[r.measure] = util.merge(numbers[r.measure], { [#cells] = r.mean })
          numbers[r.measure .. "_sd"] = util.merge(numbers[r.measure .. "_sd"], { [#cells] = r.sd })
        end
      end
      if rounds[1] then
        gnuplot.block(out, "rounds_" .. #cells, rounds)
      end
    end
  end
  for name, values in pairs(numbers) do
    numbers[name] = util.map(cells, function(_, k) return values[k] or 0 / 0 end)
  end
  for _, field in ipairs { "part", "task", "method", "setting" } do
    numbers[field] = util.map(cells, field)
  end
  numbers.ink = util.map(numbers.method, styles.colour)
  gnuplot.define(out, util.merge(numbers, { cells = #cells }))
  out[#out + 1] = core.read(spec.plot.script)
  return spec.plot.height or OWN_HEIGHT
end

local function caveat(results)
  local stand_in = util.map(results.parts, "stand_in")[1]
  local phrases = { results.quick and "Quick look." }
  phrases[#phrases + 1] = stand_in and ("Stand-in data, not %s."):format(stand_in)
  return table.concat(phrases, " ")
end

-- Writes <base>.gp, .svg and .pdf.  Returns a remark if only the script could be written.
return function(spec, results, base)
  local width = spec.plot.width or spec.plot.script and OWN_WIDTH or WIDTH
  local body = { width = width, xlabel = spec.plot.xlabel, ylabel = spec.plot.ylabel }
  local height = not results.failures[1] and (spec.plot.script and draw_own(body, spec, results)
    or lay_out(body, panels_of(results)))
  for _, extension in ipairs { ".gp", ".svg", ".pdf" } do
    os.remove(base .. extension)
  end
  if not height then
    return
  end
  local out = {}
  gnuplot.define(out, { canvas_width = width, canvas_height = spec.plot.height or math.ceil(height),
    natural_height = math.ceil(height), caveat = caveat(results), own_xlabel = body.xlabel or "",
    own_ylabel = body.ylabel or "" })
  util.append(out, { gnuplot.script("theme"), table.concat(body, "\n"), "" })
  core.write(base .. ".gp", table.concat(out, "\n"))
  local svg = core.gnuplot(base .. ".gp", "as_pdf = 0")
  if not svg then
    return "No figure was drawn: install gnuplot (the package gnuplot-nox)."
  end
  -- Without the version and the date, the same results give the same bytes.
  core.write(base .. ".svg", (svg:gsub("<desc>.-</desc>\n", "", 1)))
  core.write(base .. ".pdf", (core.gnuplot(base .. ".gp", "as_pdf = 1")
    :gsub("/CreationDate %b()", function(date) return (" "):rep(#date) end)))
end
