local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local game = require("vt.session").use()

describe("a marker", function()
  it("stands where it was placed", function()
    local site = placement.find_site(game.client)
    local function poles() return world.objects(game.server, site, { radius = 4, prefab = "wood_pole2" }) end
    placement.arrive(game.client, site)
    assert.equal(0, #poles())

    game.client:exec("marker_place", site.x, site.z):expect("OK: marked")
    vt.eventually(function() assert.equal(1, #poles()) end, { timeout = 1 })
  end)

  it("needs a position", function()
    local reply = game.client:try("marker_place")
    assert.is_false(reply.accepted)
    reply:expect("ERROR: usage: marker_place")
  end)
end)
