local world = require "vt.world"
local game = require("vt.session").use()

describe("a camp", function()
  it("keeps its name over a logout", function()
    local function name() return world.custom_data(game.client)["camp.name"] end
    game.client:exec("camp_pitch", "Ravenrock"):expect("OK: pitched")
    assert.equal("Ravenrock", name())

    game:rejoin()

    assert.equal("Ravenrock", name(), "the name after the logout")
  end)
end)
