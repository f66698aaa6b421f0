-- Does a world survive a save and a new process, with the mod loaded?    vtlua run save-restart-rejoin [SESSION]
-- A pole shows whether the world was kept. To test the mod's own state, copy this script and put that in the pole's place.
local vt, evidence, placement, world = require "vt", require "vt.evidence", require "vt.placement", require "vt.world"

local game = require("vt.session").use(vt.args[1])
local server, client = assert(game.server, "the session " .. game.name .. " has no server or host to restart"), game.client
if client and not client.world_uid then game:rejoin() end

local site, pole = placement.find_site(server), "wood_pole2"

local function poles() return #world.objects(server, site, { radius = 4, prefab = pole }) end

evidence.step("a pole is placed", function()
  if client then placement.arrive(client, { x = site.x + 3, z = site.z }) end
  assert.equal(0, poles())
  world.spawn(server, pole, site)
  vt.eventually(function() assert.equal(1, poles()) end)
end)

evidence.step("the world is saved, and served by a new process", function()
  local uid = game.world_uid
  game:restart()
  assert.equal(uid, server.world_uid)
end)

evidence.step("the pole is still there", function() assert.equal(1, poles()) end)

if client then
  evidence.step("the player is back, and sees it", function()
    assert.equal(game.world_uid, client.world_uid)
    placement.arrive(client, { x = site.x + 3, z = site.z })
    vt.eventually(function() assert.equal(1, #world.prefabs(client, site, { radius = 8, prefab = pole })) end)
  end)
end
