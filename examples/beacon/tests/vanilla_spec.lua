local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local game = require("vt.session").use("vanilla")

describe("a beacon", function()
  it("is seen by a player without the mod", function()
    local site = placement.find_site(game.client)
    placement.arrive(game.client, site)

    game.server:exec("beacon_light", site.x + 2, site.z):expect("OK: lit")

    -- The server has replied, but the fire has yet to reach the client.
    vt.eventually(function()
      assert.same({}, world.unresolved_prefabs(game.client), "the client lacks a prefab")
      assert.equal(1, #world.prefabs(game.client, site, { radius = 5, prefab = "fire_pit" }))
    end, { timeout = 3 })
  end)
end)
