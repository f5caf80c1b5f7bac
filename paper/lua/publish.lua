-- publish.lua update|force|check
--
-- The committed pages are those of PAGES in reports/, with their figures, and the headline of
-- README.md.  Another processor may change a last digit, so `update` rewrites them only
-- if their words differ from those just built, or a number differs by more than rounding explains.
dofile "paper/lua/paths.lua"
local results = require "results"
local read, built = results.read, results.replayed or "build/report"

-- In points.  A run may differ by more than the tolerance of `dadl verify`, which checks the same
-- numbers.  Replayed means have two decimals, which makes ties and moves a mean rank by up to 0.2.
local SLACK = results.replayed and 0.3 or 1.5
local NUMBER = "[+-]?%d[%d.]*"
local MARKS = { "%d met ", "%d missed ", "%*", "≈", "↑", "↓", "<", "[%s-]", NUMBER }
local FIGURE = "%(figures/([%w_.-]+)%)"
local PAGES = { { "README.md", "page.md" }, { "bridge.md" }, { "supplement.md" } } -- and as built
local mode = arg[1]

-- Versions of pandoc differ in which signs they escape.  A minus sign becomes a hyphen.
local function unescaped(text)
  return (text:gsub("\\(%p)", "%1"):gsub("−", "-"))
end

-- Without the numbers, and the verdicts that a last digit can turn.
local function words(text)
  for _, mark in ipairs(MARKS) do
    text = text:gsub(mark, "")
  end
  return text
end

-- Replayed results have no protocols and no figures.
local function comparable(text)
  text = results.replayed and text:gsub("<details>.-</details>", ""):gsub("!%b[]%b()", "") or text
  return unescaped(text)
end

-- Where a committed text first departs from the one just built, if it does.
local function difference(path, old, new)
  old, new = comparable(old or ""), comparable(new)
  local a, b = words(old), words(new)
  for i = 1, a == b and 0 or #a + 1 do
    if a:byte(i) ~= b:byte(i) then
      return ("%s has '%s' in place of '%s'"):format(path, a:sub(i, i + 40), b:sub(i, i + 40))
    end
  end
  local others = new:gmatch(NUMBER)
  for at, number in old:gmatch("()(" .. NUMBER .. ")") do
    local other = others()
    if math.abs((tonumber(number) or 0) - (tonumber(other) or 0)) > SLACK then
      return ("%s has %s in place of %s, after '%s'"):format(path, number, other,
        old:sub(math.max(1, at - 60), at - 1):match("[^\n]*$"))
    end
  end
end

local function write(path, text)
  assert(assert(io.open("build/report/draft", "wb")):write(text)):close()
  assert(os.rename("build/report/draft", path))
end

local readme = read("README.md")
local before, headline, after = readme:match("^(.-<!%-%- headline %-%->\n)(.-)(<!%-%- "
  .. "/headline.*)$")
local fresh = read(built .. "/headline.md")
local committed, texts, stale = "", "", difference("README.md", headline, fresh)
for _, page in ipairs(PAGES) do
  page.path, page.text = "reports/" .. page[1], read(built .. "/" .. (page[2] or page[1]))
  stale = stale or difference(page.path, read(page.path), page.text)
  committed, texts = committed .. (read(page.path) or ""), texts .. page.text
end

if texts:find("Incomplete:", 1, true) then
  print("The report is left as committed, because this run is incomplete.")
  os.exit(mode ~= "check")
elseif mode == "force" or stale then
  if mode == "check" then
    io.stderr:write(stale, "; it is out of date, so run 'make reference'\n")
    os.exit(false)
  end
  for figure in committed:gmatch(FIGURE) do
    os.remove("reports/figures/" .. figure)
  end
  for figure in texts:gmatch(FIGURE) do
    write("reports/figures/" .. figure, read("reports/" .. figure))
  end
  for _, page in ipairs(PAGES) do
    write(page.path, page.text)
  end
  write("README.md", before .. fresh .. after)
  print("Rewrote the committed report, its figures and the headline of README.md")
end
