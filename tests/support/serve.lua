-- Answers one HTTP request on standard input from the current folder, and logs its path.  A path
-- under /cut/ promises the whole file and sends half.
local path = io.read("l"):match("^GET (%S+)")
repeat
  local line = io.read("l")
until not line or line == "\r"
assert(io.open("requests", "a")):write(path, "\n"):close()

local file = io.open(path:match("[^/]*$"), "rb")
local body = file and file:read("a") or ""
io.write(("HTTP/1.0 %s\r\nContent-Length: %d\r\n\r\n"):format(file and "200 OK" or "404 Not Found",
  #body))
io.write(path:match("^/cut/") and body:sub(1, #body // 2) or body)
