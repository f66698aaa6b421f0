-- Arguments: how often, and for an attached server the line that `vtlua sim` printed.
local lap = require "lap"
local vt, session = require "vt", require "vt.session"

local server
if vt.args[2] then
  local game = vt.json.decode(vt.args[2])
  game.pins.worlduid = game.worldUid
  server = session.server { mode = "attach", port = game.port, pins = game.pins }
  server:ensure_access()
else
  server = session.use("headless").server
end

local function time(name, call)
  lap("before " .. name)
  for _ = 1, tonumber(vt.args[1]) do call() end
  lap(name)
end

time("mutation", function() server:exec("plain_add", 1):expect("OK: total=") end)
time("extension", function() assert(server:invoke("test.plain/add", 1).total) end)
time("read", function() server:exec("cli_peers"):expect("OK") end)
