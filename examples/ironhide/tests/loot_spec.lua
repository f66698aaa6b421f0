local placement, vt, world = require "vt.placement", require "vt", require "vt.world"
local client = require("vt.session").use().client

describe("an ironhide", function()
  it("drops two iron", function()
    local site = placement.find_site(client)
    placement.move(client, site)
    local den = { x = site.x + 4, z = site.z }
    world.damage(client, world.spawn(client, "Ironhide", den, { frozen = true }), { damage = 1000 })

    vt.eventually(function() return world.drops(client, den)[1] end) -- the corpse lies for a few seconds

    assert.equal(2, #world.drops(client, den, { prefab = "Iron" }), "iron on the ground")
  end)
end)
