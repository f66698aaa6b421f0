local placement, player, world = require "vt.placement", require "vt.player", require "vt.world"
local client = require("vt.session").use().client

describe("a chest nearby", function()
  local site, chest
  before_each(function()
    site = placement.find_site(client)
    placement.move(client, site)
    player.clear(client)
    chest = world.spawn(client, "piece_chest_wood", { x = site.x + 5, z = site.z }, { items = { Wood = 10, Coal = 10 } })
  end)

  it("pays for a wall", function()
    world.spawn(client, "piece_workbench", { x = site.x - 3, z = site.z })
    world.place(client, "woodwall", { x = site.x, z = site.z + 3 }, { cost = true })
    assert.same({ Wood = 8, Coal = 10 }, world.items(client, chest))
  end)

  it("fuels a smelter", function()
    local smelter = world.spawn(client, "smelter", { x = site.x - 2, z = site.z })
    player.interact(client, smelter, { part = "fuel" })
    assert.equal(1, world.data(client, smelter, "fuel"))
    assert.same({ Wood = 10, Coal = 9 }, world.items(client, chest))
  end)
end)
