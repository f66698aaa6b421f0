-- The options of world.spawn that need the object in a client's scene.
local clr = require "vt.clr"
local containers = require "gameplay.containers"
local game = require "gameplay.game"
local host = require "gameplay.host"

local spawning = {}

---Refuses options that do not suit the prefab, before anything is spawned.
---@param client vt.Actor
---@param name string
---@param options vt.SpawnOptions
function spawning.check(client, name, options)
  local G, prefab = clr.of(client), game.scene(client):GetPrefab(name)
  if not prefab then return end -- the spawn says so
  if (options.level or options.frozen) and not prefab:GetComponent(G.BaseAI) then
    error(game.refusal("no_creature", "level and frozen are for creatures, and a " .. name .. " is none"))
  end
  for item in pairs(options.items or {}) do
    containers.container(client, prefab)
    game.item_prefab(client, item)
  end
end

---@param client vt.Actor
---@param id string
---@param options vt.SpawnOptions
function spawning.prepare(client, id, options)
  local G, view = clr.of(client), game.view(client, id)
  view:ClaimOwnership() -- creatures think, and containers save, only in their owner's game
  if options.frozen then
    view:GetComponent(G.BaseAI).enabled = false
    view:GetComponent(G.Character):SetMoveDir { x = 0, y = 0, z = 0 }
  end
  if options.level then
    local creature = view:GetComponent(G.Character)
    creature:SetLevel(options.level) -- as the game's spawners do, after Awake
    if creature:GetLevel() ~= options.level then error(game.refusal_for(client, "give the creature level " .. options.level)) end
  end
  local names = {}
  for name in pairs(options.items or {}) do names[#names + 1] = name end
  table.sort(names)
  for _, name in ipairs(names) do containers.add(client, view, name, options.items[name]) end
end

---Waits until the client has the objects that other games have spawned on its loaded ground. One may never come,
---since a mod or the game has removed it, so that is no error.
---@param client vt.Actor
---@param objects {id: string, x: number, z: number}[]
function spawning.await(client, objects)
  local scene, zones, left = game.scene(client), clr.of(client).ZoneSystem.instance, #objects
  local arrived = host.wait(client, 2, function()
    while left > 0 do
      local object = objects[left]
      local zdo = game.find_zdo(client, object.id)
      if not (zdo and scene:FindInstance(zdo)) and zones:IsZoneLoaded { x = object.x, y = 0, z = object.z } then return false end
      left = left - 1
    end
    return true
  end)
  if not arrived and host.polling() then error(host.error("incomplete", "the object " .. objects[left].id .. " has not reached the client yet")) end
  clr.frames(client) -- so that their components have had their Start
end

return spawning
