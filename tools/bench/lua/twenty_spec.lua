local game = require("vt.session").use()

for i = 1, 20 do
  it(("test %02d"):format(i), function()
    for _ = 1, 5 do game.client:exec("plain_add", i):expect("OK: total=") end
  end)
end
