-- The pandoc filter that fills in the report.
--
--   `= EXPRESSION`        in the text: a number from the results; see results.lua
--   `@NAME ARGUMENT`      as a paragraph: a table, figure or excerpt; see blocks.lua
--   [6.2]{.given}         a decimal number or a percentage that is not a result
dofile "paper/lua/paths.lua"
local blocks = require "blocks"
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

-- A PDF has no folder to link into.
local function local_link(link)
  return FORMAT == "latex" and link.target:match("^%.%./") and link.content or nil
end

return {
  { Span = given },
  { Inlines = refuse_typed },
  { RawInline = function(r) return r.format == "given" and pandoc.Str(r.text) or nil end },
  { Code = number, Math = hosted_math, Link = local_link },
  { Para = directive },
}
