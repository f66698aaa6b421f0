local project = require "vt.project"
local game = require("vt.session").use() -- booted once, before the first test

describe("the mod", function()
  it("is loaded in the world", function()
    local loaded = {}
    for _, plugin in ipairs(game.server:plugins()) do loaded[plugin.guid] = true end
    for _, plugin in ipairs(project.mod()) do
      assert.is_true(loaded[plugin.guid], plugin.guid .. " is not loaded")
    end
  end)

  -- Next, act once and wait for the effect:
  --
  -- local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
  --
  -- it("places a pole", function()
  --   local site = placement.find_site(game.server)
  --   game.server:exec("mymod_place", site.x, site.z):expect("OK")
  --   vt.eventually(function()
  --     assert.equal(1, #world.objects(game.server, site, { radius = 4, prefab = "wood_pole2" }))
  --   end)
  -- end)
end)
