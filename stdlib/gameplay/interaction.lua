-- The Use key, and an item of the hotbar, on one object.
local clr = require "vt.clr"
local crafting = require "gameplay.crafting"
local game = require "gameplay.game"
local host = require "gameplay.host"
local inventory = require "gameplay.inventory"

local interaction = {}

---@param G vt.GameTypes
---@param view clr.Object
---@param item? string
---@return table<string, clr.Object> parts by name
---@return clr.Object? usual the one to use when none is named
local function list_parts(G, view, item)
  local smelter = view:GetComponentInChildren(G.Smelter)
  if smelter then
    local parts = { fuel = smelter.m_addWoodSwitch, ore = smelter.m_addOreSwitch, output = smelter.m_emptyOreSwitch }
    return parts, item and (smelter.m_fuelItem and smelter.m_fuelItem.name == item and parts.fuel or parts.ore)
  end
  local parts, all = {}, clr.list(view:GetComponentsInChildren(G.Interactable))
  for _, part in ipairs(all) do parts[game.prefab_name(part)] = part end
  return parts, #all == 1 and all[1] or view:GetComponent(G.Interactable)
end

---@param G vt.GameTypes
---@param view clr.Object
---@param options vt.InteractOptions
---@return clr.Object
local function choose_part(G, view, options)
  local parts, part = list_parts(G, view, options.item)
  if options.part then part = parts[options.part] end
  if part then return part end
  local names = {}
  for name in pairs(parts) do names[#names + 1] = ("%q"):format(name) end
  table.sort(names)
  if #names == 0 then error(game.refusal("not_interactable", "a player cannot use a " .. game.prefab_name(view))) end
  error(game.refusal("which_part", ("the parts of the %s are %s"):format(game.prefab_name(view), table.concat(names, ", ")),
    "name one, as in { part = " .. names[1] .. " }"))
end

---The game measures from the eye to where the cursor meets a collider.
---@param G vt.GameTypes
---@param me clr.Object
---@param part clr.Object
---@param name string
local function require_reach(G, me, part, name)
  local eye, reach = me.m_eye.position, me.m_maxInteractDistance
  local distance = game.distance(eye, part.transform.position)
  if clr.is(part, G.CraftingStation) and not part:InUseDistance(me) then
    distance, reach = game.distance(me.transform.position, part.transform.position), part.m_useDistance
  elseif distance >= reach then
    for _, collider in ipairs(clr.list(part:GetComponentsInChildren(G.Collider))) do
      if collider.enabled and not collider.isTrigger then distance = math.min(distance, game.distance(eye, collider:ClosestPointOnBounds(eye))) end
    end
  end
  if distance >= reach then
    error(game.refusal("out_of_reach", ("the %s is %.1f m away, and the player reaches %g m"):format(name, distance, reach),
      "call placement.move(client, point) first"))
  end
end

---The result of Interact only says whether the player waves a hand. These say true when they refuse, or false when they work.
---@param G vt.GameTypes
---@param part clr.Object
---@param with_item boolean
---@return boolean
local function result_misleads(G, part, with_item)
  local kinds = { G.Container, G.Door, G.Fireplace, G.ItemDrop, G.Pickable, G.Vagon }
  if with_item then kinds = { G.ItemStand, G.OfferingBowl, unpack(kinds) } end
  for _, kind in ipairs(kinds) do
    if clr.is(part, kind) then return true end
  end
  return false
end

---What a use changes of the object itself. A fire and a cart change their data all the time, so that would prove nothing.
---@param client vt.Actor
---@param id string
---@param part clr.Object
---@return string
local function object_state(client, id, part)
  local G, zdo = clr.of(client), game.find_zdo(client, id)
  if not zdo then return "destroyed" end
  if clr.is(part, G.Fireplace) then return math.ceil(zdo:GetFloat("fuel", 0)) .. " " .. zdo:GetInt("state", 1) end
  if clr.is(part, G.Vagon) then return tostring(part:IsAttached()) end
  return tostring(zdo.DataRevision)
end

---What a use opens or does to the player. Beds, seats, traders, runestones and stations all say false when they work.
---@param G vt.GameTypes
---@param me clr.Object
---@return string
local function player_state(G, me)
  local home = G.Game.instance:GetPlayerProfile():GetCustomSpawnPoint()
  return table.concat({
    G.InventoryGui.instance.m_currentContainer and "container" or "",
    me:GetCurrentCraftingStation() and "station" or "",
    G.StoreGui.instance.m_trader and "store" or "",
    G.TextViewer.instance:IsVisible() and "text" or "",
    me:IsAttached() and "attached" or "",
    home.x, home.y, home.z,
  }, " ")
end

---Closes what an earlier use has opened, and lets the object become ready.
---@param client vt.Actor
---@param me clr.Object
---@param part clr.Object
local function prepare(client, me, part)
  local G = clr.of(client)
  local store, viewer = G.StoreGui.instance, G.TextViewer.instance
  crafting.close_panel(client, me)
  store:Hide()
  viewer:Hide()
  if clr.is(part, G.CraftingStation) then crafting.refresh_station(part) end
  -- A door ignores the key while it swings.
  if clr.is(part, G.Door) then host.wait(client, 3, function() return part:CanInteract() end) end
end

---@param client vt.Actor
---@param id string
---@param options vt.InteractOptions
---@return string? message
function interaction.interact(client, id, options)
  game.leave_drops(client)
  local G, me, view = clr.of(client), game.ready_player(client), game.view(client, id)
  local name, part = game.prefab_name(view), choose_part(G, view, options)
  local item = options.item and inventory.carried(client, options.item)
  require_reach(G, me, part, name)
  local owned, must_change = game.own(client, view), result_misleads(G, part, item ~= nil)
  local last_message = game.listen(client)
  local waves = not item and clr.spy(client, "Humanoid.DoInteractAnimation")
  prepare(client, me, part)
  local function contents() return object_state(client, id, part) .. " " .. me:GetInventory():NrOfItemsIncludingStacks() end
  local before = { player = player_state(G, me), contents = contents(), place = me.transform.position }
  local accepted
  if waves then
    me:Interact(part.gameObject, false, options.alt)
    accepted = #waves:calls() > 0
  else
    -- Humanoid.UseItem takes its target from the cursor, and eats the item when that refuses it.
    accepted = part:UseItem(me, item)
  end

  local function player_changed()
    return player_state(G, me) ~= before.player or clr.is(part, G.Ladder) and game.distance(me.transform.position, before.place) > 0.5
  end
  local function changed() return player_changed() or contents() ~= before.contents end
  -- Another player's game has to answer an RPC, and an item cannot be picked up in its first half second.
  if must_change or accepted and not owned then
    host.wait(client, 2, function() return changed() or owned and last_message() end)
  end
  local message = last_message()
  if accepted and not must_change or player_changed() or (accepted or not message) and changed() then return message end
  error(game.refusal_for(client, "let the player use the " .. name, message))
end

return interaction
