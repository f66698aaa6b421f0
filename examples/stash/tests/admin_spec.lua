local vt, world = require "vt", require "vt.world"
local game = require("vt.session").use("duo")
local alice, bob = game.clients.alice, game.clients.bob

local function range(side) return world.config(side, "example.stash", "Stash", "Range") end

describe("the range", function()
  it("is not changed by a player who is no admin", function()
    local before = range(game.server)
    bob:exec("stash_range", 50)
    game.server:wait_log("a player asked for the range 50") -- or an unchanged value would prove nothing yet
    assert.equal(before, range(game.server), "the server's setting")
  end)

  it("is changed for everyone by an admin", function()
    alice:exec("stash_range", 20)
    vt.eventually(function() assert.equal("20", range(bob)) end)
  end)
end)
