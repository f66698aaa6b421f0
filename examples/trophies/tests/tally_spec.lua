local clr = require "vt.clr"
local game = require("vt.session").use()
local G = clr.of(game.server)

describe("the tally", function()
  it("counts each boss once", function()
    local celebrations = clr.spy(game.server, "Trophies.Tally.Celebrate")

    for _, key in ipairs { "defeated_eikthyr", "defeated_eikthyr", "defeated_gdking" } do
      G.ZoneSystem.instance:SetGlobalKey(key)
    end

    assert.equal(2, #G.Trophies.Tally.bosses, "bosses in the private list")
    assert.same({ boss = "eikthyr", number = 1 }, celebrations:wait().args)
    assert.same({ boss = "gdking", number = 2 }, celebrations:wait().args)
  end)
end)
