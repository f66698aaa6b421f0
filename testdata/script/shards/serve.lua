-- Keeps a server up until the file named by the first argument exists, and then uses the session named by the second.
local session = require "vt.session"
local game = session.use("headless")
assert(io.open("up", "w")):close()
require("vt").eventually(function() return io.open(arg[1]) end, { timeout = 60 })
game:restart()
if arg[2] then session.use(arg[2]) end
