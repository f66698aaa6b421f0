---@meta vt.world

---Reads the world and acts in it, and never asserts. A reading that is not whole raises `incomplete`, which
---`vt.eventually` retries: an empty list means that nothing is there.
---@class vt.world
local world = {}

---@class vt.Object
---@field prefab string `"hash:N"` when the server does not know it
---@field id string changes when the server restarts
---@field x number
---@field y number
---@field z number
---@field owner string the id of the peer that simulates it; `"0"` is nobody

---A name that no game of the session knows is an error, since its empty result would prove an absence.
---@class vt.NameOptions
---@field allow_unknown? boolean take such a name, and find nothing

---@class vt.ObjectOptions: vt.NameOptions
---@field radius? number metres, horizontally; 40, at most 1024
---@field prefab? string keep only this prefab; the name is exact

---The saved objects around a point, loaded or not, sorted by prefab.
---@param server vt.Actor a dedicated server or a hosting client
---@param point vt.Point
---@param options? vt.ObjectOptions
---@return vt.Object[]
function world.objects(server, point, options) end

---@class vt.Item
---@field prefab string
---@field stack integer
---@field quality integer
---@field variant integer
---@field durability number

---@class vt.Container: vt.Object
---@field items vt.Item[]
---@field saved boolean false until the game first writes the inventory; a loot chest may still fill itself

---The containers around a point, with their saved contents. One on a child object, as in a cart or a ship,
---needs the bridge: without it a cart or ship of the game's is refused, and a mod's is left out.
---@param server vt.Actor a dedicated server or a hosting client
---@param point vt.Point
---@param options? vt.ObjectOptions
---@return vt.Container[]
function world.containers(server, point, options) end

---@class vt.Instance
---@field prefab string the scene object's name, if it is not networked
---@field id? string nil for an object that is not networked
---@field owner? string
---@field x number
---@field y number
---@field z number
---@field distance number metres from the point to the object's position

---@class vt.PrefabOptions: vt.NameOptions
---@field radius? number metres; 30, from 0.5 to 60
---@field prefab? string keep only this name
---@field colliders_only? boolean leave out objects without a collider, which only a server of the session can find
---@field timeout? number seconds for the area to load; 30

---What the client shows around a point, nearest first: each object that lies in the sphere or touches it with a
---collider, without players and terrain. Waits for the area to load, so the player must be near.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.PrefabOptions
---@return vt.Instance[]
function world.prefabs(client, point, options) end

---@class vt.Unresolved
---@field hash integer of the prefab's name
---@field prefab? string the name, if the server that the client joined knows it
---@field count integer objects of it
---@field x number of the first one
---@field y number
---@field z number

---@class vt.UnresolvedOptions
---@field radius? number metres; 64, at most 256, though the game usually loads only 160
---@field timeout? number seconds for the area to load; 60

---The prefabs that objects around the player need and this client lacks. Waits until the area is loaded and holds
---at least one object.
---@param client vt.Client
---@param options? vt.UnresolvedOptions
---@return vt.Unresolved[]
function world.unresolved_prefabs(client, options) end

---The height of the loaded ground, after any levelling. Raises `incomplete` where none is loaded.
---@param client vt.Client
---@param point vt.Point
---@return number height
function world.ground(client, point) end

---Where the player is, and how it stands. Raises `incomplete` while there is none.
---@param client vt.Client
---@return vt.Support
function world.player(client) end

---The global keys as this side knows them, sorted, each in lower case as `"name"` or `"name value"`.
---@param actor vt.Actor
---@return string[]
function world.global_keys(actor) end

---The live value of a BepInEx setting, as its `.cfg` file would spell it: `"true"`, `"1.5"`. The names are
---case-sensitive and may hold spaces. On a joined client a synced setting has the server's value.
---@param actor vt.Actor
---@param guid string the plugin's
---@param section string
---@param key string
---@param options? vt.NameOptions
---@return string? text nil when only another game of the session has the setting
function world.config(actor, guid, section, key, options) end

---What mods keep in the character's `m_customData`.
---@param client vt.Client
---@param prefix? string keep only keys that start with it; one that differs from a key's only in letter case or spaces is refused
---@return table<string, string>
function world.custom_data(client, prefix) end

---@class vt.Patch
---@field method string as `Namespace.Type::Name(System.Int32)`
---@field owner string a Harmony id
---@field kind "prefix"|"postfix"|"transpiler"|"finalizer"|"ilmanipulator"

---@class vt.PatchOptions: vt.NameOptions
---@field others? boolean also list other owners' patches on the methods that `owner` patches

---The Harmony patches that are applied.
---@param actor vt.Actor
---@param owner? string keep only this Harmony id's
---@param options? vt.PatchOptions
---@return vt.Patch[]
function world.patches(actor, owner, options) end

---@class vt.Entry
---@field name string
---@field hash integer
---@field state "present"|"duplicate"|"unresolved"

---@class vt.Recipe
---@field name string
---@field state "present"|"duplicate"
---@field enabled boolean
---@field item? string
---@field amount integer
---@field station? string
---@field min_station_level integer
---@field resources table<string, integer> amounts by item

---@class vt.Piece: vt.Entry
---@field tools string[] the items that build it
---@field station? string
---@field resources table<string, integer> amounts by item

---@class vt.Content
---@field installed boolean the plugin is loaded on this side
---@field items table<string, vt.Entry>
---@field prefabs table<string, vt.Entry>
---@field status_effects table<string, vt.Entry>
---@field recipes table<string, vt.Recipe>
---@field pieces table<string, vt.Piece>
---@field problems string[] a line for each entry or dependency that is missing, duplicate or unresolved

---What this side has registered under some names. An item, prefab or status effect that the game cannot look up
---is left out, and named in `problems`.
---@param actor vt.Actor
---@param guid string the plugin's
---@param prefixes string|string[] 1 to 16 case-sensitive beginnings of names
---@param options? vt.NameOptions
---@return vt.Content
function world.content(actor, guid, prefixes, options) end

---Calls a .NET method, or reads a field or property, private ones too: `world.call(a, "ZNet.instance.GetWorldName")`.
---It counts as a mutation, but `vt.eventually` may poll what `vt.clr` takes for a read. vtlua cannot guard what it does.
---
---An argument is a string (also for an enum's name or a 64-bit integer), a number, a boolean, nil, a vector
---`{ x = 1, y = 2, z = 3 }`, or `{ ref = "Type.Member" }` for that member's value. A last table may hold `assembly`
---and `timeout`.
---
---A collection comes back as a list, a dictionary as a map, a vector as a table, and a `long`, an enum or any other
---object as text. A `null` in a collection is `false`. More than 10,000 items raise `incomplete`.
---@param actor vt.Actor
---@param member string a case-sensitive path that starts at a static member
---@param ... any
---@return any value
---@return any ... each `out` parameter
function world.call(actor, member, ...) end

---@class vt.SpawnOptions
---@field yaw? number degrees
---@field level? integer of a creature; 1 has no stars
---@field frozen? boolean turns a creature's AI off, until its zone unloads. It can still be hurt
---@field items? table<string, integer> counts by prefab, to put into a container

---Creates one object, on the ground unless the point has a height. `level`, `frozen` and `items` need a player nearby.
---Where no game of the session has loaded the ground, its height is the seed's, before any levelling.
---@param actor vt.Actor
---@param prefab string the exact name
---@param point vt.Point
---@param options? vt.SpawnOptions
---@return string id nil only for an object that is not networked
function world.spawn(actor, prefab, point, options) end

---Adds items to the player's inventory, and raises `refused` unless all of them fit.
---@param client vt.Client
---@param prefab string
---@param count? integer 1
---@param options? {quality?: integer} from 1 to 4
function world.give(client, prefab, count, options) end

---@class vt.PlaceOptions
---@field yaw? number degrees
---@field tool? string the item that builds it; `"Hammer"`
---@field cost? boolean `true` teaches the player the piece, and needs its resources, its station, and a place within reach where the game's ghost is valid

---Builds a piece as the player, so that placement hooks run. It equips the tool, giving one if need be. Without
---`cost` the piece needs no resources, though the game takes those that the player carries. The player must be near.
---It leaves the game's no-cost building off.
---@param client vt.Client
---@param piece string the prefab's whole name
---@param point vt.Point
---@param options? vt.PlaceOptions
---@return string id
function world.place(client, piece, point, options) end

---An object's id, or a row that has one, as `world.objects` and `world.creatures` return.
---@alias vt.Id string|{id: string}

---The `GameObject` with this id, for [vt.clr](gameplay.md#any-object-of-the-game). It waits for the client to load it; a dedicated server loads none.
---@param actor vt.Actor
---@param id vt.Id
---@return any
function world.object(actor, id) end

---@class vt.AreaOptions
---@field radius? number metres, horizontally; 20, at most 64
---@field prefab? string keep only this prefab; a name that the client lacks is an error

---@class vt.Creature: vt.Instance
---@field id string
---@field level integer
---@field health number
---@field max_health number
---@field tamed boolean

---The living creatures around a point, nearest first, without players. Waits for the area to load.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.AreaOptions
---@return vt.Creature[]
function world.creatures(client, point, options) end

---@class vt.Drop: vt.Instance
---@field id string
---@field stack integer
---@field quality integer

---The items on the ground around a point, nearest first. The game drops loot one item at a time. A player picks up
---what lies within 2 m, until the test calls `world.damage` or `player.interact` on that client.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.AreaOptions
---@return vt.Drop[]
function world.drops(client, point, options) end

---What a container holds as this client sees it, as counts by prefab.
---@param client vt.Client
---@param id vt.Id
---@return table<string, integer>
function world.items(client, id) end

---@class vt.Damage
---@field blunt? number
---@field slash? number
---@field pierce? number
---@field chop? number
---@field pickaxe? number
---@field fire? number
---@field frost? number
---@field lightning? number
---@field poison? number
---@field spirit? number
---@field damage? number which nothing resists

---Hits a creature, a player, a piece or a tree, with the client's player as the attacker of all but a player. Fire,
---spirit and poison take health over the next seconds; both results count that in, or are nil if another player's game
---runs the creature.
---@param client vt.Client
---@param id vt.Id
---@param amounts vt.Damage before resistances and armour
---@return number? lost the health that the hit costs; 0 for what is immune
---@return number? health what is left
function world.damage(client, id, amounts) end

---Removes an object, without a death or drops.
---@param actor vt.Actor
---@param id vt.Id
function world.destroy(actor, id) end

---A value in an object's ZDO, or nil. A bool is 1 or 0, a long and a byte array are strings, and a vector is a table.
---@param actor vt.Actor
---@param id vt.Id
---@param key string
---@return any
function world.data(actor, id, key) end

---@alias vt.DataType "int"|"float"|"long"|"string"|"bytes"|"vector"

---Takes an object over, and writes a value into its ZDO, with the type that the key has. A whole number under a new
---key needs its `type`.
---@param actor vt.Actor
---@param id vt.Id
---@param key string
---@param value boolean|number|string|{x: number, y: number, z: number}
---@param options? {type?: vt.DataType}
function world.set_data(actor, id, key, value, options) end

---Moves the world's clock forward on the server and its clients, and lets the loaded plants grow. Smelters and the like
---catch up within a second or two. Status effects and food go by another clock.
---@param actor vt.Actor any game of the world
---@param seconds number a day has 1,800
function world.skip_time(actor, seconds) end

---Changes a BepInEx setting in the running game. A server then saves and reloads the file, so ServerSync and Jotunn send
---it on. Refused unless the setting takes that very value.
---@param actor vt.Actor
---@param guid string the plugin's
---@param section string
---@param key string
---@param value boolean|number|string a string as the `.cfg` file would spell it
function world.set_config(actor, guid, section, key, value) end

---Sets a global key, and returns when every game of the world has it.
---@param actor vt.Actor
---@param name string
---@param value? boolean|number|string `false` removes the key
function world.set_global_key(actor, name, value) end

---@class vt.Sky
---@field time? number|false a fraction of the day, 0.5 being noon; `false` ends the override
---@field weather? string|false an environment such as `"Clear"` or `"Rain"`; `false` ends the override

---Overrides the time of day and the weather on this client alone, and waits for the transition. The world's clock
---does not move.
---@param client vt.Client
---@param sky vt.Sky
function world.override_sky(client, sky) end

return world
