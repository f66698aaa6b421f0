local world = require "vt.world"
local game = require("vt.session").use()

describe("Packmule", function()
  it("loads with its patches applied", function()
    local applied = {}
    for _, patch in ipairs(world.patches(game.client, "example.packmule")) do
      applied[patch.method] = patch.kind
    end

    assert.same({
      ["Player::GetMaxCarryWeight()"] = "postfix",
      ["Vagon::SetMass(System.Single)"] = "prefix",
    }, applied)
  end)
end)
