---@meta vt.player

---The local player's inventory, crafting and body, through the game's own code, so that a mod's patches run.
---What the game will not do raises `refused`, with its reason. [The guide](gameplay.md) has examples and the codes.
---@class vt.player
local player = {}

---One stack in the player's inventory.
---@class vt.CarriedItem: vt.Item
---@field equipped boolean
---@field data table<string, string> its `m_customData`

---Every stack that the player carries.
---@param client vt.Client
---@return vt.CarriedItem[]
function player.inventory(client) end

---How many of an item the player carries, whatever a mod adds to `Inventory.CountItems`. A name that is no item is an error.
---@param client vt.Client
---@param prefab string
---@return integer
function player.count(client, prefab) end

---Unequips and removes every item, and ends the effect of all food.
---@param client vt.Client
function player.clear(client) end

---Equips an item that the player carries, at once. One that is equipped stays so.
---@param client vt.Client
---@param prefab string
function player.equip(client, prefab) end

---Right-clicks an item in the inventory: eats or drinks it, or puts it on or takes it off, which takes its time.
---@param client vt.Client
---@param prefab string
function player.use(client, prefab) end

---@class vt.CraftOptions
---@field quality? integer above 1, upgrades a carried item of the quality below
---@field recipe? string the recipe's name, where several make the item
---@field shelter? boolean `false` lets the station work without a roof and a fire

---Crafts once in the crafting panel, at the recipe's cost and at its station, which must be within reach. The player
---learns the recipe first, and does not wait for the progress bar.
---@param client vt.Client
---@param prefab string the item's
---@param options? vt.CraftOptions
---@return integer made
function player.craft(client, prefab, options) end

---@class vt.InteractOptions
---@field item? string uses this carried item on the object, as a key of the hotbar does
---@field alt? boolean holds the alternative key, which is Shift
---@field part? string of a smelter `"fuel"`, `"ore"` or `"output"`; of another object with several, the child's name

---Presses the Use key on an object within reach: opens a chest, picks a plant, fuels a fire. A chest, door, fire, plant or
---dropped item must show a change, since the game's own answer is wrong for them.
---@param client vt.Client
---@param id vt.Id
---@param options? vt.InteractOptions
---@return string? message what the game showed in the middle of the screen, such as `"$msg_added $item_coal"`
function player.interact(client, id, options) end

---@class vt.Stats
---@field id string the player's own, for `world.damage`; a respawn changes it
---@field health number
---@field max_health number
---@field stamina number
---@field max_stamina number
---@field eitr number
---@field max_eitr number
---@field weight number
---@field max_weight number

---@param client vt.Client
---@return vt.Stats
function player.stats(client) end

---@class vt.StatusEffect
---@field elapsed number seconds
---@field remaining? number nil for one without a duration

---The player's status effects, by name.
---@param client vt.Client
---@return table<string, vt.StatusEffect>
function player.status_effects(client) end

---Gives the player a status effect, or starts its time again.
---@param client vt.Client
---@param name string as in `ObjectDB`, such as `"Rested"`
function player.add_status_effect(client, name) end

---A skill's level as the game uses it: whole, and with the bonuses of status effects.
---@param client vt.Client
---@param name string such as `"Swords"`, or the identifier of a mod's skill
---@return number
function player.skill(client, name) end

---@param client vt.Client
---@param name string
---@param level number from 0 to 100
function player.set_skill(client, name, level) end

---Kills the player, and returns when it has respawned, as protected as it was. Its items are in the tombstone.
---@param client vt.Client
function player.die(client) end

return player
