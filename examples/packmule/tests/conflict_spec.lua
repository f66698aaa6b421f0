local world = require "vt.world"
local game = require("vt.session").use("with_ironback")

describe("Packmule", function()
  -- Both mods patch Player.GetMaxCarryWeight. Only the result shows whether one undoes the other.
  it("adds its bonus to Ironback's", function()
    local base, ironback, packmule = 300, 100, 150

    local limit = world.call(game.client, "Player.m_localPlayer.GetMaxCarryWeight")

    assert.equal(base + ironback + packmule, limit)
  end)
end)
