-- Crafting, by the steps of the crafting panel: open it, choose a tab and a recipe, press the button, let the bar fill.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"
local inventory = require "gameplay.inventory"

local crafting = {}

---@param client vt.Actor
---@param name string the item's
---@param recipe_name? string
---@return clr.Object
local function find_recipe(client, name, recipe_name)
  local G = clr.of(client)
  local item, database = game.item_prefab(client, name):GetComponent(G.ItemDrop), G.ObjectDB.instance
  local function fits(recipe)
    return recipe and recipe.m_item == item and recipe.m_enabled and (not recipe_name or recipe.name == recipe_name)
  end
  local first = database:GetRecipe(item.m_itemData)
  if fits(first) then return first end
  for _, recipe in ipairs(clr.list(database.m_recipes)) do
    if fits(recipe) then return recipe end
  end
  error(game.refusal("no_recipe", ("no enabled recipe%s makes %s"):format(recipe_name and " named " .. recipe_name or "", name)))
end

---@param client vt.Actor
---@param me clr.Object
---@param kind clr.Object the CraftingStation of the station's prefab
---@return clr.Object
local function find_station(client, me, kind)
  local G, position = clr.of(client), me.transform.position
  -- One that the server has just spawned takes a moment to appear.
  local station = host.wait(client, 1, function() return G.CraftingStation.FindClosestStationInRange(kind.m_name, position, 20) end)
  local fix = ("spawn one beside the player: world.spawn(client, %q, point)"):format(kind.name)
  if not station then error(game.refusal("no_station", "the recipe needs a " .. kind.name .. ", and none is near", fix)) end
  if not station:InUseDistance(me) then
    local distance = game.distance(position, station.transform.position)
    error(game.refusal("out_of_reach", ("the %s is %.1f m away, and can be used within %g m"):format(kind.name, distance, station.m_useDistance), fix))
  end
  return station
end

---A station counts its extensions every 2 s, and looks for a fire every second. This has it do both now.
---@param station clr.Object
function crafting.refresh_station(station)
  station.m_updateExtensionTimer = 2
  if station.m_craftRequireFire then station:CheckFire() end
end

---Closes the inventory. The game does so once more at its next physics step after a station, which would end the next craft.
---@param client vt.Actor
---@param me clr.Object
function crafting.close_panel(client, me)
  clr.of(client).InventoryGui.instance:Hide()
  me:SetCraftingStation(nil)
  host.wait(client, 1, function() return not me.m_inCraftingStation end)
end

---@param client vt.Actor
---@param product clr.Object a Recipe or a Piece
---@param quality integer
---@return string
function crafting.describe_cost(client, product, quality)
  local costs = {}
  for _, resource in ipairs(clr.list(product.m_resources)) do
    local amount = resource.m_resItem and resource:GetAmount(quality) or 0
    if amount > 0 then
      local name = resource.m_resItem.name
      costs[#costs + 1] = ("%d %s (the player carries %d)"):format(amount, name, inventory.count(client, name))
    end
  end
  return table.concat(costs, ", ")
end

---@param client vt.Actor
---@param me clr.Object
---@param recipe clr.Object
---@param quality integer
---@return vt.Error
local function lack(client, me, recipe, quality)
  local needed, station = recipe:GetRequiredStationLevel(quality), me:GetCurrentCraftingStation()
  if station and station:GetLevel() < needed then
    return game.refusal("station_level", ("the recipe needs a station of level %d, and this one has %d"):format(needed, station:GetLevel()),
      "spawn the station's extensions beside it")
  end
  return game.refusal("missing_requirements", "the craft button is disabled; the recipe needs " .. crafting.describe_cost(client, recipe, quality))
end

---@param panel clr.Object
---@param recipe clr.Object
---@param quality integer
---@return boolean found
local function select_recipe(panel, recipe, quality)
  if quality > 1 then panel:OnTabUpgradePressed() else panel:OnTabCraftPressed() end
  for i, row in ipairs(clr.list(panel.m_availableRecipes)) do
    if row.Recipe == recipe and (row.ItemData and row.ItemData.m_quality + 1 or 1) == quality then
      panel:SetRecipe(i - 1, false)
      return true
    end
  end
  return false
end

---@param client vt.Actor
---@param me clr.Object
---@param name string
---@param order {recipe: clr.Object, quality: integer, station: clr.Object?}
---@return integer made
local function use_panel(client, me, name, order)
  local panel, last_message = clr.of(client).InventoryGui.instance, game.listen(client)
  local recipe, quality, station = order.recipe, order.quality, order.station
  if not station then
    panel:Show(nil)
  else
    me:Interact(station.gameObject, false, false)
    if me:GetCurrentCraftingStation() ~= station then
      error(game.refusal_for(client, "open the " .. game.prefab_name(station), last_message(), "to do without a roof and a fire, pass { shelter = false }"))
    end
  end
  if not select_recipe(panel, recipe, quality) then
    error(game.refusal("not_listed", "the crafting panel does not list " .. recipe.name, "a mod's patch may hide it, or it needs a DLC"))
  end
  panel:UpdateRecipe(me, 0) -- enables the button, or not
  if not panel.m_craftButton.interactable then error(lack(client, me, recipe, quality)) end
  local before = inventory.count(client, name, quality)
  panel:OnCraftPressed()
  panel:UpdateRecipe(me, 3600) -- the bar fills, and the panel calls DoCrafting
  local made = inventory.count(client, name, quality) - before
  if made <= 0 then error(game.refusal_for(client, "craft the " .. name, last_message())) end
  return made
end

---@param client vt.Actor
---@param name string
---@param options {quality: integer, recipe: string?, shelter: boolean}
---@return integer made
function crafting.craft(client, name, options)
  local me, recipe, quality = game.ready_player(client), find_recipe(client, name, options.recipe), options.quality
  local best = recipe.m_item.m_itemData.m_shared.m_maxQuality
  if quality > best then
    error(game.refusal("max_quality", ("the best %s has quality %d"):format(name, best)))
  elseif quality > 1 and inventory.count(client, name, quality - 1) == 0 then
    error(game.refusal("not_carried", ("quality %d is an upgrade, and the player carries no %s of quality %d"):format(quality, name, quality - 1)))
  elseif me:NoCostCheat() then
    error(game.refusal("no_cost", "no-cost building is on, under which crafting is free too", 'call client:exec("cli_build_nocost false")'))
  end
  local kind = recipe:GetRequiredStation(quality)
  local station = kind and find_station(client, me, kind)
  if station then crafting.refresh_station(station) end
  crafting.close_panel(client, me)
  me:AddKnownRecipe(recipe) -- a new character has discovered none

  local restores = {}
  if station and not options.shelter then
    restores = { host.override(station, "m_craftRequireRoof", false), host.override(station, "m_craftRequireFire", false) }
  end
  return game.finally(function() return use_panel(client, me, name, { recipe = recipe, quality = quality, station = station }) end, function()
    for _, restore in ipairs(restores) do restore() end
    crafting.close_panel(client, me)
  end)
end

return crafting
