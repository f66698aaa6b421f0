local placement, player, world = require "vt.placement", require "vt.player", require "vt.world"
local client = require("vt.session").use().client

local function chest_at(metres)
  local site = placement.find_site(client)
  placement.move(client, site)
  player.clear(client)
  return world.spawn(client, "piece_chest_wood", { x = site.x + metres, z = site.z }, { items = { Wood = 10, Stone = 10 } })
end

describe("crafting", function()
  it("draws on a chest nearby", function()
    local chest = chest_at(5)
    player.craft(client, "Hammer")
    assert.equal(1, player.count(client, "Hammer"))
    assert.same({ Wood = 7, Stone = 8 }, world.items(client, chest))
  end)

  it("leaves a chest out of range alone", function()
    chest_at(15)
    local _, refusal = pcall(player.craft, client, "Hammer")
    assert.matches("the craft button is disabled", tostring(refusal))
  end)
end)
