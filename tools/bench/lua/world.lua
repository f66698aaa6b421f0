-- Arguments: the objects in the world, and how often to make each call. The names give the usual size.
local lap = require "lap"
local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local objects, calls = tonumber(vt.args[1]), tonumber(vt.args[2])
local extras = objects / 50
local client = require("vt.session").use().client
local centre, all = { x = 0, z = 0 }, { radius = 200 }
placement.arrive(client, centre)
client:exec("plain_fill")
lap("boot")

local time = require("timer")(calls)

local function count(map)
  local n = 0
  for _ in pairs(map) do n = n + 1 end
  return n
end

time("`exec` of `cli_zdos_at`, 5,000 objects", function() assert(#client:exec("cli_zdos_at", 0, 0, 200).lines > objects) end)
time("`world.objects`, 5,000 objects", function() assert(#world.objects(client, centre, all) > objects) end)
time("`world.containers`, 100 among 5,000 objects", function() assert(#world.containers(client, centre, all) == extras) end)
time("`world.prefabs`, 800 of 5,000 objects", function() assert(#world.prefabs(client, centre, { radius = 60 }) > objects / 7) end)
time("`world.unresolved_prefabs`, 5,000 objects", function() assert(#world.unresolved_prefabs(client) == 0) end)
time("`world.global_keys`, 100 keys", function() assert(#world.global_keys(client) == extras) end)
time("`world.custom_data`, 100 keys", function() assert(count(world.custom_data(client)) == extras) end)
time("`world.config`, 100 settings", function() assert(world.config(client, "test.plain", "General", "Key7") == "7") end)
time("`world.patches`, 100 patches", function() assert(#world.patches(client, "test.plain") == extras) end)
time("`world.content`, 100 items", function() assert(count(world.content(client, "test.plain", "PlainItem").items) == extras) end)
time("`world.call`, a list of 1,000", function() assert(#world.call(client, "Plain.Api.Range", objects / 5) == objects / 5) end)
time("`world.ground`, 5,000 objects", function() world.ground(client, centre) end)
time("`world.player`, 5,000 objects", function() world.player(client) end)
time("`world.spawn`, 5,000 objects", function(i) world.spawn(client, "wood_pole2", { x = i, z = 8 }) end)
time("`world.place`, 5,000 objects", function(i) world.place(client, "wood_pole2", { x = i, z = 4 }) end)
time("`world.give`, 5,000 objects", function() world.give(client, "Wood") end)
time("`world.override_sky`, 5,000 objects", function() world.override_sky(client, { time = 0.5 }) end)
time("`placement.find_site`, 5,000 objects", function() placement.find_site(client) end)
