local placement = require "vt.placement"
local game = require("vt.session").use("outdated")

describe("a server", function()
  it("refuses a player with another version of the mod", function()
    game.client:join(game.server, { refused = "ErrorVersion" })

    assert.equal("MainMenu", game.client:state())
    assert.equal(0, placement.peer_count(game.server))
  end)
end)
