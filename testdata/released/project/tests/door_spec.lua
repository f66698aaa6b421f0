local game = require("vt.session").use()
it("opens", function() game.client:exec("cli_world") end)
it("closes", function() assert.equal("shut", "open") end)
pending("locks")
