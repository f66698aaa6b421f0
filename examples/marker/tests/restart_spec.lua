local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local game = require("vt.session").use("dedicated")

describe("a marker", function()
  it("is placed once and survives a restart", function()
    local site = placement.find_site(game.client)
    local function poles() return world.objects(game.server, site, { radius = 4, prefab = "wood_pole2" }) end
    placement.arrive(game.client, site)
    assert.equal(0, #poles())

    game.server:exec("marker_place", site.x, site.z):expect("OK: marked")
    vt.eventually(function() assert.equal(1, #poles()) end, { timeout = 1 })

    game:restart()
    assert.equal(1, #poles())
  end)
end)
