-- Boots the session that the argument names.
local name = require("vt").args[1]
local game = require("vt.session").use(name)
print("lap: boot")

if name == "unjoined" then
  game.client:join(game.server)
  require("vt.placement").skip_intro(game.client)
  print("lap: join")
end
