local world = require "vt.world"
local game = require("vt.session").use("dedicated")

describe("the everburning torch", function()
  it("is registered on the client and on the server", function()
    for _, side in ipairs { game.client, game.server } do
      local content = world.content(side, "example.everburn", "Everburn")

      assert.truthy(content.items.EverburnTorch, "no item on the " .. side.role)
      assert.truthy(content.prefabs.EverburnTorch, "no prefab on the " .. side.role)
      assert.truthy(content.recipes.Recipe_EverburnTorch, "no recipe on the " .. side.role)
      assert.same({ Wood = 1, Resin = 20 }, content.recipes.Recipe_EverburnTorch.resources)
      assert.same({}, content.problems) -- duplicates, and ingredients that do not exist
    end
  end)
end)
