-- What the player carries, wears and eats.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"

local inventory = {}

---@param holder clr.Object an Inventory
---@return vt.CarriedItem[]
function inventory.describe(holder)
  local items = {}
  for i, item in ipairs(clr.list(holder:GetAllItems())) do
    local fields = clr.fields(item)
    items[i] = {
      prefab = fields.m_dropPrefab and fields.m_dropPrefab.name or fields.m_shared.m_name,
      stack = fields.m_stack,
      quality = fields.m_quality,
      variant = fields.m_variant,
      durability = fields.m_durability,
      equipped = fields.m_equipped,
      data = clr.map(fields.m_customData),
    }
  end
  return items
end

---The stacks of one item. Inventory.CountItems will not do: mods patch it to add what lies in chests.
---@param holder clr.Object an Inventory
---@param prefab clr.Object
---@param quality? integer
---@return clr.Object[] stacks
---@return integer count
function inventory.stacks(holder, prefab, quality)
  local stacks, count = {}, 0
  for _, item in ipairs(clr.list(holder:GetAllItems())) do
    local fields = clr.fields(item)
    if fields.m_dropPrefab == prefab and (not quality or fields.m_quality == quality) then
      stacks[#stacks + 1], count = item, count + fields.m_stack
    end
  end
  return stacks, count
end

---@param client vt.Actor
---@return vt.CarriedItem[]
function inventory.list(client)
  return inventory.describe(game.player(client):GetInventory())
end

---@param client vt.Actor
---@param name string
---@param quality? integer
---@return integer
function inventory.count(client, name, quality)
  local _, count = inventory.stacks(game.player(client):GetInventory(), game.item_prefab(client, name), quality)
  return count
end

---@param client vt.Actor
function inventory.clear(client)
  local holder = game.player(client):GetInventory()
  client:exec("cli_clear_inventory") -- which also unequips, and ends the food
  local left = holder:NrOfItemsIncludingStacks()
  if left > 0 then error(game.refusal("no_effect", left .. " items are still in the inventory", "a mod's patch may keep them there")) end
end

---The stack that is equipped, or else the first.
---@param client vt.Actor
---@param name string
---@return clr.Object
function inventory.carried(client, name)
  local stacks = inventory.stacks(game.player(client):GetInventory(), game.item_prefab(client, name))
  for _, item in ipairs(stacks) do
    if item.m_equipped then return item end
  end
  return stacks[1] or error(game.refusal("not_carried", "the player carries no " .. name, ("call world.give(client, %q) first"):format(name)))
end

---The game gives no message for these reasons.
---@param me clr.Object
---@param item clr.Object
---@param name string
local function require_wearable(me, item, name)
  if item.m_shared.m_useDurability and item.m_durability <= 0 then error(game.refusal("broken", "the " .. name .. " is broken")) end
  if me:IsSwimming() and not me:IsOnGround() then error(game.refusal("swimming", "a swimming player cannot equip the " .. name)) end
  if me:InAttack() or me:InDodge() then error(game.refusal("busy", "the player is attacking or dodging")) end
end

---Calls what the game calls when the progress bar of equipping is full.
---@param client vt.Actor
---@param name string
function inventory.equip(client, name)
  local me, item = game.ready_player(client), inventory.carried(client, name)
  if item.m_equipped then return end
  -- EquipItem says true for wood too.
  if not item:IsEquipable() then error(game.refusal("not_equipable", name .. " is nothing that can be equipped")) end
  local last_message = game.listen(client)
  me:EquipItem(item)
  if item.m_equipped then return end
  require_wearable(me, item, name)
  error(game.refusal_for(client, "equip the " .. name, last_message()))
end

---A right click on the item in the inventory.
---@param client vt.Actor
---@param name string
function inventory.use(client, name)
  local me, item = game.ready_player(client), inventory.carried(client, name)
  local count, was_equipped = inventory.count(client, name), item.m_equipped
  local last_message = game.listen(client)
  me:UseItem(me:GetInventory(), item, true)
  host.wait(client, 30, function() return not me:IsEquipActionQueued(item) end)
  if item.m_equipped ~= was_equipped or inventory.count(client, name) < count then return end
  local message = last_message()
  if item:IsEquipable() then
    require_wearable(me, item, name)
  elseif not message and item.m_shared.m_itemType ~= "Consumable" then
    error(game.refusal("no_effect", "using the " .. name .. " neither consumed nor equipped it",
      "to use it on something, call player.interact with { item = ... }"))
  end
  error(game.refusal_for(client, "use the " .. name, message))
end

return inventory
