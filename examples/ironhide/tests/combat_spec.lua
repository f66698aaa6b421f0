local placement, player, vt, world = require "vt.placement", require "vt.player", require "vt", require "vt.world"
local client = require("vt.session").use().client

describe("an ironhide", function()
  local den
  before_each(function()
    local site = placement.find_site(client)
    placement.move(client, site)
    den = { x = site.x + 4, z = site.z }
  end)

  it("has 80 health a level, and resists piercing", function()
    local beast = world.spawn(client, "Ironhide", den, { level = 3, frozen = true })
    assert.equal(240, world.creatures(client, den, { prefab = "Ironhide" })[1].max_health)
    assert.equal(20, (world.damage(client, beast, { slash = 20 })), "from a sword")
    assert.equal(10, (world.damage(client, beast, { pierce = 20 })), "from a spear")
  end)

  it("hurts a player", function()
    local beast, before = world.spawn(client, "Ironhide", den), player.stats(client).health
    placement.unprotect(client)
    vt.eventually(function() return player.stats(client).health < before end, { timeout = 30 })
    world.destroy(client, beast)
  end)
end)
