-- The results of a spec as text for a terminal, as Markdown and as LaTeX.  Each escapes all that
-- it is given.
local util = require "util"

local render = {}

local TERMINAL_COLUMNS = 118

function render.one_line(text)
  return (text:gsub("%s*%c%s*", " "))
end

local function length(text)
  return utf8.len(text) or #text
end

local function wrap(text)
  local lines = { "" }
  for word in text:gmatch("%S+") do
    if length(lines[#lines]) + length(word) >= TERMINAL_COLUMNS then
      lines[#lines + 1] = ""
    end
    lines[#lines] = lines[#lines] .. (lines[#lines] == "" and "" or " ") .. word
  end
  return table.concat(lines, "\n")
end

-- A table too wide for the terminal continues below, with its names repeated.
local function terminal_table(t)
  local lines, widths, blocks = util.append({ t.header }, t.rows), {}, { {} }
  local names, used = 0, 0
  for j in ipairs(t.header) do
    widths[j] = math.max(table.unpack(util.map(lines, function(line) return length(line[j]) end)))
    if j <= t.left then
      names = names + widths[j] + 2
    else
      if used > 0 and names + used + widths[j] > TERMINAL_COLUMNS then
        blocks[#blocks + 1], used = {}, 0
      end
      used = used + widths[j] + 2
      table.insert(blocks[#blocks], j)
    end
  end
  return table.concat(util.map(blocks, function(block)
    local shown = util.append(util.first(util.keys(t.header), t.left), block)
    return table.concat(util.map(lines, function(line)
      return (table.concat(util.map(shown, function(j)
        return render.one_line(line[j]) .. (" "):rep(widths[j] - length(line[j]))
      end), "  "):gsub(" +$", ""))
    end), "\n")
  end), "\n\n")
end

local function markdown(text)
  return (render.one_line(text):gsub("[\\`*_<&|%[%]$~^@#]", "\\%0"):gsub("^[>+-]", "\\%0"))
end

local function markdown_table(t)
  local function line(cells)
    return "| " .. table.concat(util.map(cells, function(cell)
      return cells.quoted and cell ~= "" and "*" .. markdown(cell) .. "*" or markdown(cell)
    end), " | ") .. " |"
  end
  local rule = ("|:--"):rep(t.left) .. ("|:-:"):rep(#t.header - t.left) .. "|"
  return table.concat(util.append({ line(t.header), rule }, util.map(t.rows, line)), "\n")
end

local LATEX = {
  ["\\"] = "\\textbackslash{}", ["~"] = "\\textasciitilde{}", ["^"] = "\\textasciicircum{}",
  ["<"] = "\\textless{}", [">"] = "\\textgreater{}", ["|"] = "\\textbar{}",
  ["`"] = "\\textasciigrave{}", ['"'] = "\\texttt{\\char34}", ["["] = "{[}", ["*"] = "{*}",
  ["±"] = "$\\pm$", ["×"] = "$\\times$", ["†"] = "$\\dagger$",
  ["≈"] = "$\\approx$", ["↑"] = "$\\uparrow$", ["↓"] = "$\\downarrow$",
}
for c in ("{}$&#%_"):gmatch(".") do
  LATEX[c] = "\\" .. c
end

local function latex(text)
  return (render.one_line(text):gsub(utf8.charpattern, LATEX):gsub("%-\\textgreater{}", "$\\to$"))
end

local function latex_table(t)
  local function line(cells)
    return table.concat(util.map(cells, function(cell)
      return cells.quoted and "\\textit{" .. latex(cell) .. "}" or latex(cell)
    end), " & ") .. " \\\\\n"
  end
  return "\\begin{center}\n"
    .. "\\resizebox{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}{!}{%\n"
    .. ("\\begin{tabular}{%s%s}\n"):format(("l"):rep(t.left), ("c"):rep(#t.header - t.left))
    .. "\\toprule\n" .. line(t.header) .. "\\midrule\n" .. table.concat(util.map(t.rows, line))
    .. "\\bottomrule\n\\end{tabular}}\n\\end{center}"
end

local FORMATS = {
  terminal = { text = wrap, table = terminal_table, title = "%s", part = "%s", caption = "%s:" },
  md = { text = markdown, table = markdown_table, title = "# %s", part = "## %s",
    caption = "**%s**", item = "- **%s:** %s" },
  tex = { text = latex, table = latex_table, part = "\\paragraph*{%s}",
    title = "%% Needs \\usepackage{booktabs,graphicx}.\n\\subsection*{%s}",
    caption = "\\noindent\\textbf{%s}", item = "\\noindent{\\small\\textbf{%s:} %s\\par}" },
}

-- `format` is "terminal", "md" or "tex".  The terminal gets no captions and no protocol, and the
-- differences within tasks only if there is one task.
function render.results(results, format)
  local f, blocks = FORMATS[format], {}
  local function add(template, text)
    blocks[#blocks + 1] = text and text ~= "" and template:format(f.text(text)) or nil
  end
  add(f.title, results.title)
  add("%s", results.quick)
  add("%s", f.item and results.about)
  for _, part in ipairs(results.parts) do
    add(f.part, part.title or part.name)
    add("%s", f.item and part.about)
    local shown = util.filter(part.tables, function(t)
      return f.item or t.comparison ~= "within" or #part.tasks == 1
    end)
    for _, t in ipairs(shown) do
      add(f.caption, t.caption)
      blocks[#blocks + 1] = f.table(t)
      add("%s", t.legend)
    end
    blocks[#blocks + 1] = f.item and table.concat(util.map(part.protocol, function(item)
      return f.item:format(f.text(item[1]), f.text(item[2]))
    end), "\n")
  end
  for _, failure in ipairs(f.item and results.failures or {}) do
    add("%s", "Failed: " .. failure)
  end
  return table.concat(blocks, "\n\n") .. "\n"
end

return render
