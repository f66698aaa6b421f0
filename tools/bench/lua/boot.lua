-- Boots the session that the argument names.
local lap = require "lap"
local name = require("vt").args[1]
local game = require("vt.session").use(name)
lap("boot")

if name == "unjoined" then
  game.client:join(game.server)
  require("vt.placement").skip_intro(game.client)
  lap("join")
end
