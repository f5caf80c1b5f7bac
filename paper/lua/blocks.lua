-- What the report's directives become.  Each takes its argument and returns Markdown.
local ledger = require "ledger"
local overviews = require "overviews"
local render = require "render"
local results = require "results"
local util = require "util"

local blocks = {}

local TABLE_COLUMNS = 150 -- characters; a wider table continues below
local LATEX, HTML = FORMAT == "latex", FORMAT:match("html")
local text = render.markdown

local function raw(format, code)
  return ("\n\n``````{=%s}\n%s\n``````\n\n"):format(format, code)
end

local function wide(markdown)
  return HTML and "::: wide\n" .. markdown .. "\n:::" or markdown
end

local function small(markdown)
  return LATEX and raw("latex", "\\begingroup\\footnotesize") .. markdown
    .. raw("latex", "\\endgroup")
    or HTML and "::: small\n" .. markdown .. "\n:::" or markdown
end

local function paragraphs(list)
  return table.concat(list, "\n\n")
end

local function not_run(name)
  return ("*Not run.* `make %s` runs this experiment, or says how to get its data."):format(name)
end

local function grid(t)
  return LATEX and raw("latex", "{\\footnotesize" .. render.latex_table(t) .. "}")
    or wide(render.markdown_table(t))
end

local function table_of(t, title)
  local caption = ("**%s** %s"):format(text(title), text(t.caption))
  local out = { LATEX and raw("latex", ("\\Needspace*{%d\\baselineskip}"):format(#t.rows + 5))
    .. caption or caption }
  util.append(out, util.map(render.narrowed(t, TABLE_COLUMNS), grid))
  out[#out + 1] = t.legend ~= "" and small(text(t.legend)) or nil
  return paragraphs(out)
end

-- "NAME": a table of overviews.lua.
function blocks.overview(name)
  local t = results.attempt(overviews[name]
    or util.fail("there is no overview '%s'; see overviews.lua", name))
  return t and grid(t) or "*Not run.*"
end

local protocols = {}

-- A page folds a protocol away beside its table; on paper it waits for the end.
local function protocol(part, title)
  local list = table.concat(util.map(part.protocol, function(item)
    return ("- **%s:** %s"):format(text(item[1]), text(item[2]))
  end), "\n")
  if LATEX then
    protocols[#protocols + 1] = ("**P%d. %s**\n\n%s"):format(#protocols + 1, text(title), list)
    return small(("Protocol: P%d."):format(#protocols))
  end
  return raw("html", "<details><summary>Protocol</summary>") .. small(list)
    .. raw("html", "</details>")
end

function blocks.protocols()
  return protocols[1] and "# Protocols\n\n" .. small(paragraphs(protocols)) or ""
end

local shown, drawn = {}, {}

-- "NAME": the spec's caption, tables and protocols.  Tables by round are left to the figure, and
-- differences within tasks to NAME.md.
function blocks.tables(name)
  local all = results.of(name)
  shown[name] = true
  if not all then
    return not_run(name)
  end
  local out = { small(("`make %s`. %s"):format(name,
    text(util.words({ all.quick or "", all.about }, " ")))) }
  for _, part in ipairs(all.parts) do
    out[#out + 1] = part.about and small(text(part.about))
    for _, t in ipairs(part.tables) do
      if t.comparison ~= "within" and t.across ~= "round" then
        out[#out + 1] = table_of(t, t.comparison and "Tests:" or (part.title or all.title) .. ":")
      end
    end
    out[#out + 1] = part.protocol
      and protocol(part, util.words({ name, part.title or all.title }, ": "))
  end
  util.append(out, util.map(all.failures, function(failure) return "Failed: " .. text(failure) end))
  return paragraphs(out)
end

-- "NAME", or "NAME private" for pictures of data that may not be committed.
function blocks.figure(argument)
  local name, private = argument:match("^(%S+)%s*(.*)")
  local all, committed = results.of(name), not (LATEX or HTML)
  local exists = all and (results.replayed or results.read("reports/" .. name .. ".svg"))
  if drawn[name] or not exists then
    return ""
  end
  drawn[name] = true
  if committed and private ~= "" then
    return ("*This figure shows other people's photographs. `make %s` draws it.*"):format(name)
  end
  return wide(("![%s](%s/%s.%s)"):format(text(all.title), committed and "figures" or "reports",
    name, LATEX and "pdf" or "svg"))
end

-- "NAME", or "NAME private": a section with a spec's tables and its figure.
function blocks.spec(argument)
  local name = argument:match("^%S+")
  return paragraphs { "## " .. text((results.of(name) or { title = name }).title),
    blocks.tables(name), blocks.figure(argument) }
end

-- "FILE REGION": the lines between `// [REGION]` and `// [/REGION]`.
function blocks.excerpt(argument)
  local path, region = argument:match("^(%S+)%s+(%S+)")
  local source = results.read(path) or ""
  local _, opening = source:find("// [" .. region .. "]\n", 1, true)
  local closing = source:find("// [/" .. region .. "]", 1, true)
  if not (opening and closing) then
    util.fail("%s has no region '%s'; correct the name, or mark the region", path, region)
  end
  local code = source:sub(opening + 1, closing - 1):gsub("%s*$", "")
  code = ("\n" .. code):gsub("\n" .. code:match("^ *"), "\n")
  local line = select(2, source:sub(1, opening):gsub("\n", "")) + 1
  local credit = LATEX and ("From `%s`:"):format(path)
    or ("From [%s](../%s#L%d):"):format(text(path), path, line)
  return paragraphs { small(credit), "```c" .. code .. "\n```" }
end

-- "WHOSE": a part of the ledger.
function blocks.claims(whose)
  return table.concat(util.map(ledger(whose), function(claim)
    return ("- %s **%s.** %s"):format(text(claim[1]), claim.outcome:gsub("^.", string.upper),
      text((claim.evidence:gsub("%f[%S]%-(%d)", "−%1"))))
  end), "\n")
end

-- "FOLDER": the entries of paper/references.md that the text in that folder cites, as in
-- "Long et al., 2013, 2014" or "Wen and Yin (2013)".  A citation with no entry is an error.
function blocks.references(folder)
  local source = assert(io.popen("cat paper/" .. folder .. "/*.md")):read("a"):gsub("%s+", " ")
  local entries = {}
  for entry, authors, year in results.read("paper/references.md"):gmatch("((.-) %((%d+)%).-)\n") do
    local name = authors:sub(3):gsub(",.*", " et al."):gsub("%p", "%%%0")
    local count
    source, count = source:gsub(name .. ",? %(?([%d, ]*)" .. year, function(earlier)
      return authors:sub(3):gsub(",.*", " et al.") .. ", " .. earlier .. "0000"
    end)
    entries[#entries + 1] = count > 0 and entry or nil
  end
  local unknown = source:match("%S+ et al%.,? %(?[%d, ]-[12]%d%d%d")
    or source:match("%u%S+ and %u%S+,? %(?[12]%d%d%d")
  return unknown and util.fail("paper/references.md lacks %s; add it", unknown)
    or table.concat(entries, "\n")
end

local function specs()
  local names = {}
  for name in os.getenv("SPECS"):gmatch("%S+") do
    names[#names + 1] = name
  end
  return names
end

-- Every spec whose tables the text has not shown, with its figure unless that was.
function blocks.others()
  return paragraphs(util.map(specs(), function(name)
    return not shown[name] and blocks.spec(name) or nil
  end))
end

function blocks.status()
  local lacking = util.filter(specs(), function(name)
    local all = results.of(name)
    return not all or all.quick or all.failures[1]
  end)
  return lacking[1] and ("> **Incomplete:** these experiments were not run, or not in full: %s. "
    .. "The text around them was written for a full run. `make NAME` runs one, or says how to get "
    .. "its data."):format(text(table.concat(lacking, ", "))) or ""
end

function blocks.provenance()
  return (LATEX or HTML) and small("```\n" .. results.read("reports/provenance.txt") .. "```")
    or "`make report` records the commit, compiler, BLAS and processor in `reports/provenance.txt`."
end

return blocks
