-- Answers one HTTP request on standard input from the current folder, and logs its path.
--   /cut/...   promises the whole file and sends half
--   /drop/...  hangs up on the first request
--   /busy/...  asks for a wait, and refuses until that has passed since the first request
local WAIT = 3
local path = io.read("l"):match("^GET (%S+)")
repeat
  local line = io.read("l")
until not line or line == "\r"
assert(io.open("requests", "a")):write(path, "\n"):close()
assert(io.open("times", "a")):write(os.time(), "\n"):close()
local first, second = io.open("times"):read("n", "n")

local file = io.open(path:match("[^/]*$"), "rb")
local status, body = file and "200 OK" or "404 Not Found", file and file:read("a") or ""
if path:match("^/drop/") and not second then
  return
elseif path:match("^/busy/") and os.time() < first + WAIT then
  status, body = "429 Too Many Requests\r\nRetry-After: " .. WAIT, "Wait."
end
io.write(("HTTP/1.0 %s\r\nContent-Length: %d\r\n\r\n"):format(status, #body))
io.write(path:match("^/cut/") and body:sub(1, #body // 2) or body)
