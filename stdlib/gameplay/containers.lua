-- What chests, carts and ships hold.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"
local inventory = require "gameplay.inventory"

local containers = {}

---@param client vt.Actor
---@param object clr.Object a prefab, or an object in the scene
---@return clr.Object
function containers.container(client, object)
  return object:GetComponentInChildren(clr.of(client).Container, true)
    or error(game.refusal("no_container", "a " .. game.prefab_name(object) .. " holds no items"))
end

---A container loads what it has saved only once a second: until then a new one is empty, and another player's change is missing.
---@param client vt.Actor
---@param view clr.Object
---@return clr.Object inventory
local function current_inventory(client, view)
  local container = containers.container(client, view)
  host.reading(function() container:CheckForChanges() end)
  return container:GetInventory()
end

---@param client vt.Actor
---@param id string
---@return table<string, integer>
function containers.items(client, id)
  local counts = {}
  for _, item in ipairs(inventory.describe(current_inventory(client, game.view(client, id)))) do
    counts[item.prefab] = (counts[item.prefab] or 0) + item.stack
  end
  return counts
end

---The caller owns the object, or its container would not save.
---@param client vt.Actor
---@param view clr.Object
---@param name string
---@param count integer
function containers.add(client, view, name, count)
  local holder, prefab = current_inventory(client, view), game.item_prefab(client, name)
  local stack = prefab:GetComponent(clr.of(client).ItemDrop).m_itemData.m_shared.m_maxStackSize
  local _, before = inventory.stacks(holder, prefab)
  for left = count, 1, -stack do -- AddItem adds one stack at most
    if not holder:AddItem(prefab, math.min(left, stack)) then break end
  end
  local _, after = inventory.stacks(holder, prefab)
  if after - before < count then
    error(game.refusal("full", ("the %s took %d of the %d %s"):format(game.prefab_name(view), after - before, count, name)))
  end
end

---Reads a saved inventory with the game's own code, since its format changes between versions.
---@param server vt.Actor
---@param id string
---@return {saved: boolean, items: vt.CarriedItem[]}
local function read_saved(server, id)
  local G, zdo = clr.of(server), game.find_zdo(server, id)
  if not zdo then error(host.error("incomplete", "the container " .. id .. " went away while it was read")) end
  local saved = zdo:GetByteArray("items", nil) or zdo:GetString("items", nil) -- base64 before Valheim 1.0
  if not saved or saved == "" then return { saved = false, items = {} } end
  local items = host.reading(function()
    local holder = G.Inventory("", nil, 100, 100) -- Load drops what lies outside the grid, and mods enlarge a prefab's
    holder:Load(G.ZPackage(saved))
    return inventory.describe(holder)
  end)
  for _, item in ipairs(items) do item.equipped, item.data = nil, nil end -- which ValheimCLI's lack
  return { saved = true, items = items }
end

---Finds the containers that sit on a child object, which ValheimCLI overlooks.
---@param server vt.Actor
---@param candidates vt.Object[]
---@return table<string, {saved: boolean, items: vt.CarriedItem[]}> by_id
function containers.on_children(server, candidates)
  local G, scene, by_prefab, found = clr.of(server), game.scene(server), {}, {}
  for _, object in ipairs(candidates) do
    if by_prefab[object.prefab] == nil then
      local prefab = scene:GetPrefab(object.prefab)
      by_prefab[object.prefab] = prefab and prefab:GetComponentInChildren(G.Container, true) or false
    end
    if by_prefab[object.prefab] then found[object.id] = read_saved(server, object.id) end
  end
  return found
end

return containers
