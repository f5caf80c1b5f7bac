std = "lua54"
max_line_length = 100
files["experiments"] = { read_globals = { "vars" } }
files["tests/promises"] = { read_globals = { "vars" } }
files["examples"] = { read_globals = { "vars" } }
files["configs"] = { read_globals = { "vars" } }
files["paper/lua"] = { read_globals = { "pandoc", "FORMAT" } }
