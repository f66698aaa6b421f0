local vt, placement, player, world = require "vt", require "vt.placement", require "vt.player", require "vt.world"
local game = require("vt.session").use("duo")
local alice, bob = game.clients.alice, game.clients.bob

it("what one player stashes, another sees in the chest", function()
  local site = placement.find_site(game.server)
  placement.arrive(alice, { x = site.x + 3, z = site.z })
  local chest = assert(world.spawn(alice, "piece_chest_wood", site)) -- so she owns it
  placement.arrive(bob, { x = site.x - 3, z = site.z })
  vt.eventually(function() assert.same({}, world.items(bob, chest)) end)

  player.clear(bob)
  world.give(bob, "Wood", 5)
  bob:exec("stash"):expect("OK: stashed")

  assert.equal(0, player.count(bob, "Wood"))
  vt.eventually(function() assert.same({ Wood = 5 }, world.items(alice, chest), "the chest, as alice sees it") end, { timeout = 3 })
end)
