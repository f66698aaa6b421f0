---@meta

---What a project's `sim` file returns: for each plugin GUID, a function that stands in for the plugin's code.
---It runs as that plugin loads, in each process that loads it. Its local variables are the mod's static memory:
---they outlast a return to the menu, and not a restart. An error in it is written to the BepInEx log, with its file and line.
---@alias sim.Script table<string, fun(mod: sim.Mod)>

---Any table with `x` and `z`, as numbers or as a command's words. Without `y` it lies on the ground.
---@class sim.Point
---@field x number|string
---@field z number|string
---@field y? number|string

---@class sim.Object : sim.Point
---@field id string Changes when the world is loaded again.
---@field prefab string
---@field persistent boolean
---@field owned boolean By this process. A server gives each object to one player near it.
---@field data table<string, string> A copy; `mod.store` writes.

---@class sim.Player : sim.Point
---@field name string

---@alias sim.Event
---| "loaded" # Every plugin has loaded.
---| "world_load" # The world is there, on a server and on a joined client.
---| "world_save" # A server is about to save.
---| "zone_load" # A player has come near a zone; the hook gets `{x, z}` in zones.
---| "zone_unload" # No player is near that zone any more.
---| "spawn" # The local player has spawned.
---| "logout" # A client is about to save its character and leave, or quit.
---| "peer_join" # A server has admitted a client; the hook gets the character's name.

---One plugin in one simulated game.
---@class sim.Mod
---@field guid string
---@field name string
---@field version string As the DLL declares it.
---@field md5 string
---@field role "client"|"server" The program. A hosting client is a client; see `is_server`.
local mod = {}

---Adds a console command. `run` gets its words, and each value that it returns is a line of the reply.
---@param name string
---@param run fun(...: string): string?
---@param options? {help?: string, cheat?: boolean, server?: boolean}
function mod.command(name, run, options) end

---Adds a ValheimCLI extension command. `run` returns its data, or `nil, code, message` to fail.
---The data is complete, and its source is the command's name, unless it says otherwise.
---@param path string `owner/command`
---@param run fun(...: string): table?, string?, string?
---@param options? {read_only?: boolean, needs_world?: boolean, role?: "server"|"client", help?: string}
function mod.extension(path, run, options) end

---Adds a class for `vt.clr` and `vt.world.call`, and returns `members`. Its values are the static fields and its functions the
---methods, which can be spied on when they are called through the table. A table among them is an object, a list or a dictionary;
---one whose metatable is a class, or has it as `__index`, has the methods whose first parameter is `self`. Write `false` for a field that is null.
---@generic T : table
---@param name string `Namespace.Type`
---@param members T
---@return T
function mod.class(name, members) end

---Adds a static member for `vt.world.call` and `vt.clr`: a method if `value` is a function, else a field.
---@param path string `Namespace.Type.Member`
---@param value any
function mod.static(path, value) end

---Declares a Harmony patch: by default a postfix whose owner is the plugin's GUID.
---@param method string `Type::Name`, or with parameters `Type::Name(System.Int32)`
---@param options? {kind?: "prefix"|"postfix"|"transpiler"|"finalizer"|"ilmanipulator", owner?: string, patch?: string, priority?: integer}
function mod.patch(method, options) end

---@class sim.ItemOptions
---@field slot? string it is equipped, in place of any item of the same slot (`"hand"`, `"chest"`, ...), and does not stack
---@field food? boolean
---@field effect? string the status effect that it gives while it is equipped, or without a slot when it is consumed
---@field max_quality? integer 1

---Registers an item, which is a prefab too.
---@param name string
---@param options? sim.ItemOptions
function mod.item(name, options) end

---@class sim.PrefabOptions
---@field container? boolean
---@field on_child? boolean its container is on a child object, as a cart's is
---@field health? number makes it a creature
---@field health_per_level? number by default `health` again
---@field resistances? table<string, number> what each kind of damage is multiplied by
---@field damage? number of the creature's attack on a player within 20 m
---@field drops? table<string, integer> the creature's loot
---@field yield? table<string, integer> it can be picked, once, for these
---@field grows_into? string makes it a plant
---@field grow_time? number seconds
---@field biomes? vt.Biome[] where the plant grows; by default anywhere
---@field cultivated? boolean the plant needs a `cultivate_v2` within 3 m, to grow and to be built at its cost

---Registers a prefab, or describes one of the game's anew.
---@param name string
---@param options? sim.PrefabOptions
function mod.prefab(name, options) end

---@class sim.PieceOptions: sim.PrefabOptions
---@field tool? string `"Hammer"`
---@field station? string
---@field resources? table<string, integer>
---@field build_biomes? vt.Biome[] where it can be built, as its `m_onlyInBiome` says; by default anywhere

---Registers a building piece, which is a prefab too.
---@param name string
---@param options? sim.PieceOptions
function mod.piece(name, options) end

---@class sim.RecipeOptions
---@field item? string
---@field amount? integer
---@field station? string `"piece_workbench"` or `"forge"`
---@field resources? table<string, integer>
---@field upgrade? table<string, integer> the cost of each further quality
---@field data? table<string, string> the custom data that the mod gives a crafted item

---Registers a recipe.
---@param name string
---@param options? sim.RecipeOptions
function mod.recipe(name, options) end

---Registers a status effect.
---@param name string
---@param options? {duration?: number}
function mod.status_effect(name, options) end

---Registers a skill.
---@param identifier string
function mod.skill(identifier) end

---Lets the player pay from containers, after its own inventory. `choose` returns them, as `mod.objects` lists them.
---@param choose fun(purpose: "craft"|"build"|"fuel"): sim.Object[]?
function mod.supply(choose) end

---Binds an entry of the plugin's .cfg file, and returns a function that reads it or, given a value, sets it.
---With `sync`, the server's value replaces a client's while it is joined, and a change goes to all the others.
---@generic T : boolean|number|string
---@param section string
---@param key string
---@param default T
---@param options? {sync?: boolean}
---@return fun(value?: T): T
function mod.config(section, key, default, options) end

---Makes a server take changes of synced settings from admins alone. A refused client keeps its value, as with ServerSync.
function mod.lock_config() end

---Makes a server refuse, with `ErrorVersion`, a client that lacks this version of the plugin.
function mod.require_same_version() end

---Handles what the other side sends under `name`.
---@param name string
---@param handle fun(...: string)
function mod.rpc(name, handle) end

---Calls an RPC on a joined client's server, or on each client of a server. A side that lacks it logs the game's warning.
---@param name string
---@param ... string|number
function mod.send(name, ...) end

---In an RPC's handler, calls an RPC on the sender alone.
---@param name string
---@param ... string|number
function mod.reply(name, ...) end

---In an RPC's handler, who called it. On a client that is the server, which has no name and is an admin.
---@return {name: string, admin: boolean}?
function mod.sender() end

---Whether this process serves the world, or its player was on the admin list as it joined.
---@return boolean
function mod.is_admin() end

---Hooks an event. An error in the hook is logged as an exception.
---@param event sim.Event
---@param hook function
function mod.on(event, hook) end

---Calls `run` later, unless the game has entered or left a world by then. With 0 that is the next frame.
---@param seconds number
---@param run function
function mod.after(seconds, run) end

---Whether this process serves a world now, as a dedicated server or as a host.
---@return boolean
function mod.is_server() end

---The version of another plugin, once that has loaded.
---@param guid string
---@return string?
function mod.loaded(guid) end

---Prints to the console: into the running command's reply, else into the next one's.
---@param text string
function mod.print(text) end

---Writes to the BepInEx log under the plugin's name.
---@param text string
---@param level? "debug"|"info"|"message"|"warning"|"error"|"fatal"
function mod.log(text, level) end

---Adds an object to the world and returns its id. One that is not persistent is never saved, and goes when its zone unloads.
---@param prefab string
---@param point sim.Point
---@param options? {yaw?: number, persistent?: boolean, items?: table<string, integer>, data?: table<string, string>}
---@return string id
function mod.spawn(prefab, point, options) end

---Removes an object, and says whether it existed.
---@param id string
---@return boolean
function mod.destroy(id) end

---Takes an object's ownership, and says whether this process knows of it.
---@param id string
---@return boolean
function mod.claim(id) end

---Moves what the local player carries into a container. As in the game, the others see it only if this process is the owner.
---@param id string
function mod.move_all(id) end

---Writes a value into an object's data, which is shared and saved with it.
---@param id string
---@param key string
---@param value string|number|boolean
function mod.store(id, key, value) end

---Lists the objects that this process knows of: all, those of one prefab, or those within `radius` (4 m) of a point.
---A joined client hears only of those near it, and keeps the others as it last saw them.
---@param prefab? string
---@param near? sim.Point
---@param radius? number
---@return sim.Object[]
function mod.objects(prefab, near, radius) end

---The height of the ground.
---@param point sim.Point
---@return number
function mod.ground(point) end

---The local player, then a server's peers.
---@return sim.Player[]
function mod.players() end

---Reads a global key: its value, `true` if it has none, or nil. Given a value it sets the key first; `false` removes it.
---@param name string
---@param value? string|number|boolean
---@return string|true|nil
function mod.global_key(name, value) end

---Reads the local player's custom data, which a logout saves. Given a value it sets the key first; `false` removes it.
---@param key string
---@param value? string|number|false
---@return string?
function mod.custom_data(key, value) end

---Ends the process at once.
---@param code? integer The exit code, by default 1.
function mod.crash(code) end

---Blocks the game thread, by default for good.
---@param seconds? number
function mod.freeze(seconds) end

---Throws a joined client out, or every client of a server.
function mod.kick() end
