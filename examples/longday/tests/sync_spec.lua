local world = require "vt.world"
local game = require("vt.session").use("configured")

local function minutes(side) return world.config(side, "example.longday", "Day", "Minutes") end

describe("the length of a day", function()
  it("is the server's while a player is joined", function()
    assert.equal("90", minutes(game.server))
    -- It travels ahead of the server's welcome, so a player in the world has it: no need for vt.eventually.
    assert.equal("90", minutes(game.client), "the joined client's setting")

    game.client:leave()
    finally(function() game.client:join(game.server) end) -- the session's other tests expect a player

    assert.equal("45", minutes(game.client), "the client's own setting")
  end)
end)
