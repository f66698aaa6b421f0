-- What every call needs: the player, objects by id, and the game's refusals.
local clr = require "vt.clr"
local host = require "gameplay.host"

local game = {}

---@param code string
---@param message string
---@param fix? string
---@return vt.Error
function game.refusal(code, message, fix)
  return host.error("refused", message, { code = code, fix = fix })
end

---The error for what has not come although vtlua waited. `vt.eventually` does its own waiting, and tries again.
---@param code string
---@param message string
---@param fix? string
---@return vt.Error
function game.absence(code, message, fix)
  return host.error(host.polling() and "incomplete" or "refused", message, { code = code, fix = fix })
end

---Gives nil when the game destroys an object between two requests of `read`.
---@generic T
---@param read fun(): T?
---@return T?
function game.unless_destroyed(read)
  local ok, result = pcall(read)
  if ok then return result end
  if (result --[[@as vt.Error]]).code ~= "destroyed" then error(result, 0) end
end

---@param actor vt.Actor
---@return clr.Object scene the ZNetScene
function game.scene(actor)
  return clr.of(actor).ZNetScene.instance or error(host.error("incomplete", "the " .. actor.role .. " is in no world"))
end

---@param client vt.Actor
---@return clr.Object
function game.player(client)
  return clr.of(client).Player.m_localPlayer or error(host.error("incomplete", "the client has no player at the moment"))
end

---The player, once it can act. It cannot while it stands up after a spawn, which the game counts as a cutscene.
---@param client vt.Actor
---@return clr.Object
function game.ready_player(client)
  local me = game.player(client)
  if me:IsDead() then error(game.refusal("dead", "the player is dead", "wait for it to respawn, and protect it")) end
  if not host.wait(client, 15, function() return not me:InCutscene() and not me:IsTeleporting() end) then
    error(game.refusal("busy", "the player is teleporting, asleep or in the intro", "for the intro, call placement.skip_intro(client)"))
  end
  return me
end

---The game throws drops in random directions, and the player picks up those within 2 m, so a test could count neither
---the drops nor the inventory. This is the switch of the player's own key for that.
---@param client vt.Actor
function game.leave_drops(client)
  host.override(clr.of(client).Player, "m_enableAutoPickup", false)
end

---Calls `cleanup` however `action` ends. The first error is the one to report, and a game that has ended fails both.
---@generic T
---@param action fun(): T
---@param cleanup fun()
---@return T
function game.finally(action, cleanup)
  local ok, result = pcall(action)
  local clean, problem = pcall(cleanup)
  if not ok then error(result, 0) end
  if not clean then error(problem, 0) end
  return result
end

---@param player clr.Object
function game.require_vulnerable(player)
  if player:IsDebugFlying() then error(game.refusal("flying", "a flying player takes no damage", "call placement.set_fly(client, false) first")) end
end

---Starts to record what the game shows in the middle of the screen, which is how it refuses a player.
---@param client vt.Actor
---@return fun(): string? last_message
function game.listen(client)
  local messages = clr.spy(client, "Player.Message")
  return function()
    local last
    for _, call in ipairs(messages:calls()) do
      if call.args.type == "Center" then last = call.args.msg end
    end
    return last
  end
end

---The refusal that a message from `game.listen` stands for. Without one, the reason is not known.
---@param client vt.Actor
---@param action string such as "equip the Torch"
---@param message string?
---@param fix? string
---@return vt.Error
function game.refusal_for(client, action, message, fix)
  if not message then
    return game.refusal("no_effect", "the game did not " .. action .. ", and gave no reason", "a mod's patch may have prevented it")
  end
  local text = clr.of(client).Localization.instance:Localize(message)
  return host.error("refused", "the game did not " .. action .. ": " .. text, { code = "message", reason = message, fix = fix })
end

---@param actor vt.Actor
---@param name string
---@return clr.Object prefab
function game.item_prefab(actor, name)
  local scene = game.scene(actor)
  local prefab = clr.of(actor).ObjectDB.instance:GetItemPrefab(name)
  if prefab then return prefab end
  error(game.refusal("unknown_name", ("the %s has no item named %q"):format(actor.role, name), host.suggest(name, clr.list(scene:GetPrefabNames()))))
end

---@param object clr.Object one in the scene, or a component of it
---@return string
function game.prefab_name(object)
  return (object.name:gsub("%(Clone%)$", ""))
end

---Never keep the result over a wait: the game reuses a destroyed object's ZDO for another.
---@param actor vt.Actor
---@param id string
---@return clr.Object?
function game.find_zdo(actor, id)
  local G = clr.of(actor)
  local user, number = id:match("^(.*):(.*)$")
  return G.ZDOMan.instance:GetZDO(G.ZDOID(user, tonumber(number)))
end

---Waits for the ZDO, which takes a moment to arrive from the game that made it.
---@param actor vt.Actor
---@param id string
---@return clr.Object
function game.zdo(actor, id)
  game.scene(actor)
  return host.wait(actor, 3, function() return game.find_zdo(actor, id) end)
    or error(game.absence("no_object", ("the %s knows no object %s"):format(actor.role, id),
      "it is destroyed, far from the player, or from before a restart, which changes every id"))
end

---Waits for an object to be in the scene.
---@param actor vt.Actor
---@param id string
---@return clr.Object view its ZNetView
function game.view(actor, id)
  local scene = game.scene(actor)
  local function find_view()
    local zdo = game.find_zdo(actor, id)
    return zdo and scene:FindInstance(zdo)
  end
  local view = find_view()
  if view then return view end
  game.zdo(actor, id)
  if clr.of(actor).ZNet.instance:IsDedicated() then
    error(game.refusal("not_loaded", "a dedicated server keeps the data of " .. id .. ", but does not load it",
      "use the client of a player who is near it, or read world.data"))
  end
  view = host.wait(actor, 5, find_view)
  if not view then error(game.absence("not_loaded", "the client has not loaded the object " .. id, "move the player there first")) end
  clr.frames(actor) -- so that its components have had their Start
  return view
end

---Only an object's owner acts on its RPCs. One that nobody owns, or that a dedicated server has just made, ignores them
---until the server hands it to a player nearby, up to 2 s later. This takes it now, but never from another player.
---@param client vt.Actor
---@param view clr.Object
---@return boolean owned
function game.own(client, view)
  if view:IsOwner() then return true end
  local owner = view:GetZDO():GetOwner()
  for _, other in ipairs(clr.list(clr.of(client).Player.GetAllPlayers())) do
    if other and other:GetZDOID().UserID == owner then return false end
  end
  view:ClaimOwnership()
  return true
end

---@param a {x: number, y: number, z: number}
---@param b {x: number, y: number, z: number}
---@return number
function game.distance(a, b)
  return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2 + (a.z - b.z) ^ 2)
end

return game
