local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local game = require("vt.session").use()

describe("a camp", function()
  it("survives a reload of its zone", function()
    local site = placement.find_site(game.client)
    local function beds() return world.prefabs(game.client, site, { radius = 6, prefab = "bed" }) end
    placement.arrive(game.client, site)
    game.client:exec("camp_pitch", "Birchwood"):expect("OK: pitched")
    vt.eventually(function() assert.equal(1, #beds()) end)

    placement.zone_cycle(game.client, site)

    assert.equal(1, #beds(), "beds after the reload")
  end)
end)
