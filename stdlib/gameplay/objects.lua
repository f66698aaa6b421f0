-- One object by its id, and the creatures and items around a point.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"

local objects = {}

---@param actor vt.Actor
---@param id string
---@return clr.Object
function objects.object(actor, id)
  return game.view(actor, id).gameObject
end

---Describes the components of a list that are near a point, nearest first.
---@param client vt.Actor
---@param area {x: number, z: number, radius: number, prefab: string?}
---@param list fun(): clr.Object
---@param describe fun(component: clr.Object): table?
---@return table[]
local function census(client, area, list, describe)
  local scene = game.scene(client)
  if not host.wait(client, 10, function() return scene:IsAreaReady { x = area.x, y = 0, z = area.z } end) then
    error(host.error("incomplete", ("the client has not loaded all that is around (%g, %g)"):format(area.x, area.z), { fix = "move the player there first" }))
  end
  if area.prefab and not scene:GetPrefab(area.prefab) then
    error(game.refusal("unknown_name", ("the client has no prefab named %q"):format(area.prefab), host.suggest(area.prefab, clr.list(scene:GetPrefabNames()))))
  end
  local function read(component)
    local at = component.transform.position
    local distance = math.sqrt((at.x - area.x) ^ 2 + (at.z - area.z) ^ 2)
    local prefab = distance <= area.radius and game.prefab_name(component)
    local row = prefab and prefab == (area.prefab or prefab) and describe(component)
    -- Read last: for the rest of the frame of its death a creature has no ZDO, and full health.
    local view = row and component.m_nview
    local zdo = view and view:GetZDO()
    if not row or not zdo then return nil end
    row.id, row.prefab, row.x, row.y, row.z, row.distance = tostring(zdo.m_uid), prefab, at.x, at.y, at.z, distance
    row.owner = zdo:GetOwner()
    return row
  end
  local rows = {}
  for _, component in ipairs(clr.list(list())) do
    rows[#rows + 1] = component and game.unless_destroyed(function() return read(component) end) or nil
  end
  table.sort(rows, function(a, b) return a.distance < b.distance or a.distance == b.distance and a.id < b.id end)
  return rows
end

---@param client vt.Actor
---@param area {x: number, z: number, radius: number, prefab: string?}
---@return vt.Creature[]
function objects.creatures(client, area)
  return census(client, area, clr.of(client).Character.GetAllCharacters, function(creature)
    if creature:IsPlayer() then return nil end
    return { level = creature:GetLevel(), health = creature:GetHealth(), max_health = creature:GetMaxHealth(), tamed = creature:IsTamed() }
  end)
end

---@param client vt.Actor
---@param area {x: number, z: number, radius: number, prefab: string?}
---@return vt.Drop[]
function objects.drops(client, area)
  return census(client, area, function() return clr.of(client).ItemDrop.s_instances end, function(drop)
    local item = drop.m_itemData
    return { stack = item.m_stack, quality = item.m_quality }
  end)
end

---Only the owner can destroy an object, and what another game writes into it is lost at the owner's next change.
---@param actor vt.Actor
---@param id string
---@return clr.Object zdo
function objects.take(actor, id)
  local zdo = game.zdo(actor, id)
  if zdo:IsOwner() then return zdo end
  if objects.is_player(actor, zdo) then error(game.refusal("player", id .. " is the player of another game", "use that player's client")) end
  zdo:SetOwner(clr.of(actor).ZDOMan.GetSessionID())
  return zdo
end

---@param actor vt.Actor
---@param zdo clr.Object
---@return boolean
function objects.is_player(actor, zdo)
  return zdo:GetPrefab() == clr.of(actor).StringExtensionMethods.GetStableHashCode("Player")
end

---@param actor vt.Actor
---@param id string
function objects.destroy(actor, id)
  if objects.is_player(actor, game.zdo(actor, id)) then error(game.refusal("player", id .. " is a player", "call player.die")) end
  local scene, zdo = game.scene(actor), objects.take(actor, id)
  local view = scene:FindInstance(zdo)
  if view then scene:Destroy(view.gameObject) else clr.of(actor).ZDOMan.instance:DestroyZDO(zdo) end
  if not host.wait(actor, 3, function() return not game.find_zdo(actor, id) end) then error(game.refusal_for(actor, "destroy " .. id)) end
end

return objects
