-- Arguments as for world.lua. The creatures, items and plants grow with the world: one of each for 50 objects.
local lap = require "lap"
local vt, placement, player, world = require "vt", require "vt.placement", require "vt.player", require "vt.world"
local extras, calls = tonumber(vt.args[1]) / 50, tonumber(vt.args[2])
local client = require("vt.session").use().client
local centre, near = { x = 0, z = 0 }, { x = 1, z = 0 }
placement.move(client, centre)
client:exec("plain_populate")
player.clear(client)
for item, count in pairs { Wood = 200, Stone = 200, Coal = 50, Club = 10 } do world.give(client, item, count) end
local smelter, troll = world.spawn(client, "smelter", near), world.spawn(client, "Troll", near, { frozen = true })
local chests = {}
lap("boot")

local time = require("timer")(calls)

time("`world.creatures`, 100 among 5,000 objects", function() assert(#world.creatures(client, centre, { radius = 64, prefab = "Deer" }) == extras) end)
time("`world.drops`, 100 among 5,000 objects", function() assert(#world.drops(client, centre, { radius = 64 }) == extras) end)
time("`world.skip_time`, 100 plants among 5,000 objects", function() world.skip_time(client, 1) end)
for _, row in ipairs {
  { "`world.spawn` with `items`", function(i) chests[i] = world.spawn(client, "piece_chest", near, { items = { Wood = 100 } }) end },
  { "`world.items`", function(i) world.items(client, chests[i]) end },
  { "`world.object`", function(i) world.object(client, chests[i]) end },
  { "`world.set_data`", function(i) world.set_data(client, chests[i], "text", "a") end },
  { "`world.data`", function(i) world.data(client, chests[i], "text") end },
  { "`world.destroy`", function(i) world.destroy(client, chests[i]) end },
  { "`world.damage`", function() world.damage(client, troll, { slash = 1 }) end },
  { "`world.set_config`", function(i) world.set_config(client, "test.plain", "General", "Key7", i) end },
  { "`world.set_global_key`", function(i) world.set_global_key(client, "key", i) end },
  { "`world.place` with `cost`", function(i) world.place(client, "fire_pit", { x = i / calls, z = 3 }, { cost = true }) end },
  { "`player.inventory`", function() player.inventory(client) end },
  { "`player.count`", function() player.count(client, "Wood") end },
  { "`player.craft`", function() player.craft(client, "Hammer") end },
  { "`player.equip`", function(i) player.equip(client, i % 2 == 0 and "Club" or "Hammer") end },
  { "`player.use`", function() player.use(client, "Club") end },
  { "`player.interact`", function() player.interact(client, smelter, { item = "Coal" }) end },
  { "`player.stats`", function() player.stats(client) end },
  { "`player.add_status_effect`", function() player.add_status_effect(client, "Rested") end },
  { "`player.status_effects`", function() player.status_effects(client) end },
  { "`player.set_skill`", function(i) player.set_skill(client, "Run", i) end },
  { "`player.skill`", function() player.skill(client, "Run") end },
  { "`player.clear`", function() player.clear(client) end },
  { "`placement.move`", function(i) placement.move(client, { x = i, z = 0 }) end },
  { "`player.die`", function() player.die(client) end },
} do
  time(row[1] .. ", 5,000 objects", row[2])
end
