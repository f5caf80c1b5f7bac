-- Lets the report's Lua use the lab's helpers for lists and tables, which need none of its C.
package.path = "paper/?.lua;paper/lua/?.lua;configs/?.lua;src/lab/lua/?.lua;" .. package.path
package.loaded.core = {}
