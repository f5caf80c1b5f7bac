-- lua5.4 src/reference.lua DADL prints docs/methods.md, from the tables that the program runs on.
local dadl, root = arg[1], arg[0]:match("^(.-)src/reference%.lua$")
package.path = root .. "src/lab/lua/?.lua"
package.loaded.core = {} -- the lab's C half, which only checking a spec needs

local function paste(arguments)
  local pipe = assert(io.popen(("'%s' %s"):format(dadl:gsub("'", [['\'']]), arguments)))
  io.write(pipe:read("a"), "\n")
  assert(pipe:close())
end

print [[
# Reference

`make manual` writes this page from the program's own tables.

- [Commands](#commands), with their flags
- [Methods and their parameters](#methods-and-their-parameters)
- [Specs](#specs), with every key
- [Data sets](#data-sets), with their credits and terms
]]
paste "help --markdown"
paste "methods --markdown"

print "# Specs\n\n[Writing a spec](specs.md) shows these keys in use."
for _, section in ipairs(require("grammar").sections) do
  print(("\n## %s\n\n| Key | Meaning |\n|---|---|"):format(section.title))
  for _, key in ipairs(section.keys) do
    local name = key[1] == 1 and "first item" or "`" .. key[1] .. "`"
    print(("| %s | %s |"):format(name, (key[3]:gsub("%s+", " "))))
  end
end

print [[

# Data sets

`data-fetch/fetch NAME` puts one in `data/NAME`. Please cite those that you use.

| Name | Contents | Credit | Terms |
|---|---|---|---|]]
local manifest = assert(io.open(root .. "data-fetch/manifest")):read("a")
for name, rest in manifest:gmatch("\ndataset (%S+)()") do
  local function field(keyword) return manifest:match("\n" .. keyword .. " ([^\n]*)", rest) end
  print(("| `%s` | %s | %s | %s |"):format(name, field "about", field "credit", field "terms"))
end
