local placement, world = require "vt.placement", require "vt.world"
local client = require("vt.session").use("dedicated").client

it("hits a creature on a site of its own", function()
  local site = placement.find_site(client)
  placement.move(client, site)
  local skeleton = world.spawn(client, "Skeleton", { x = site.x + 4, z = site.z }, { level = 2, frozen = true })
  world.damage(client, skeleton, { pierce = 20 })
  assert.equal(70, world.creatures(client, site)[1].health)
end)
