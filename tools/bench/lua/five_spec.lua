local game = require("vt.session").use()

it("sends five commands", function()
  for _ = 1, 5 do game.client:exec("plain_add", 1):expect("OK: total=") end
end)
