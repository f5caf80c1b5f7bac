-- The pandoc filter that fills in the report.
--
--   `= EXPRESSION`        in the text: a number from the results; see results.lua
--   `@NAME ARGUMENT`      as a paragraph: a table, figure or excerpt; see blocks.lua
--   [6.2]{.given}         a decimal number or a percentage that is not a result
--   ::: {#NAME .table}    a numbered table, figure or algorithm; see floats.lua
--   [](#NAME)             a reference to one
dofile "paper/lua/paths.lua"
local blocks = require "blocks"
local floats = require "floats"
local results = require "results"
local util = require "util"

local GENERATED = "markdown-smart-citations-implicit_figures-raw_tex-raw_html"

local function given(span)
  return span.classes:includes("given") and pandoc.RawInline("given", pandoc.utils.stringify(span))
    or nil
end

local function refuse_typed(inlines)
  for i, inline in ipairs(inlines) do
    local word = inline.t == "Str" and inline.text or ""
    local unit = inlines[i + 2] and inlines[i + 2].t == "Str" and inlines[i + 2].text or ""
    if word:match("%d%.%d") or word:match("%d%%")
      or word:match("%d$") and (unit:match("^%%") or unit:match("^points?%f[%A]")) then
      util.fail("'%s' in '%s' looks like a result typed into the text; take it from the results "
        .. "by key, or write [%s]{.given}", word, pandoc.utils.stringify(pandoc.Span(inlines)),
        word)
    end
  end
end

local function number(code)
  local expression = code.text:match("^= (.*)")
  if not expression then
    return nil
  end
  local evaluate = assert(load("return " .. expression, code.text, "t", results.keys))
  local value = results.attempt(function()
    return evaluate() or util.fail("`%s` gives nothing; correct the key", code.text)
  end)
  value = math.type(value) == "float" and ("%.1f"):format(value) or tostring(value or "(not run)")
  return pandoc.Str((value:gsub("^%-", "−")))
end

-- A line never breaks before a percent sign.
local function tie_percent(inlines)
  for i = 2, #inlines do
    if inlines[i].t == "Str" and inlines[i].text:match("^%%") and inlines[i - 1].t == "Space" then
      inlines[i - 1] = pandoc.Str("\u{a0}")
    end
  end
  return FORMAT ~= "gfm" and inlines or nil
end

local function directive(paragraph)
  local only = #paragraph.content == 1 and paragraph.content[1]
  local name, argument = (only and only.t == "Code" and only.text or ""):match("^@(%a+)%s*(.*)")
  if not name then
    return nil
  end
  local expand = blocks[name] or util.fail("there is no directive @%s; see blocks.lua", name)
  return pandoc.read(expand(argument), GENERATED).blocks
end

-- Git hosts draw TeX that is written like this.
local function hosted_math(m)
  return FORMAT == "gfm" and pandoc.RawInline("markdown",
    m.mathtype == "InlineMath" and "$`" .. m.text .. "`$" or "\n```math\n"
      .. m.text:match("^%s*(.-)%s*$") .. "\n```\n") or nil
end

local PAGES = { ["README.md"] = "report.html", ["bridge.md"] = "bridge.html",
  ["supplement.md"] = "supplement.html" }

-- A PDF has no folder to link into, and a web page links to its own kind.
local function local_link(link)
  local file, anchor = link.target:match("^([^#]*)(.*)$")
  if FORMAT == "latex" then
    return (PAGES[file] or file:match("^%.%./")) and link.content or nil
  end
  link.target = (FORMAT ~= "gfm" and PAGES[file] or file) .. anchor
  return link
end

return util.append({
  { Span = given },
  { Inlines = refuse_typed },
  { RawInline = function(r) return r.format == "given" and pandoc.Str(r.text) or nil end },
  { Code = number, Math = hosted_math, Link = local_link },
  { Para = directive },
  { Inlines = tie_percent },
}, floats)
