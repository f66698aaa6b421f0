---@meta vt.placement

---Puts a client's player where a test needs it, and proves that it stands there.
---@class vt.placement
local placement = {}

---A place on the ground, in metres, within 20,000 of the centre. An object or a player's reading from `vt.world` serves as one too.
---@class vt.Point
---@field x number east
---@field z number north
---@field height? number the ground's height; without it, wherever the ground is

---One reading of the local player.
---@class vt.Support
---@field x number
---@field y number the height
---@field z number
---@field speed number in m/s
---@field grounded boolean false in the air and while swimming
---@field flying boolean
---@field attached boolean to a seat, bed, helm or saddle
---@field dead boolean
---@field teleporting boolean

---The phases of a teleport, in milliseconds since its trace was armed. One that did not occur is -1.
---@class vt.Timing
---@field id integer
---@field distant boolean
---@field requested_ms integer
---@field moved_ms integer -1 when the player was within 5 m of the point already
---@field area_ready_ms integer
---@field floor_ready_ms integer
---@field done_ms integer
---@field floor_at_done boolean
---@field final_x number
---@field final_y number
---@field final_z number

---@class vt.Arrival
---@field support vt.Support the reading that proved the landing
---@field trace string the game's own line about the teleport
---@field timing vt.Timing
---@field target vt.Point the point, with the height at which the landing was judged

---@class vt.ArriveOptions
---@field via? vt.Actor|false who teleports: by default the server that the client joined; `false` is the client itself, which must be allowed to cheat
---@field timeout? number seconds for the intro and every wait; 120, at most 600
---@field skip_intro? boolean `false` leaves a new character's intro alone
---@field loaded_ground? boolean judge the landing on the ground found there; the default for a point without `height`

---Teleports the player once, and returns when the client shows it standing still on the point. The game's own
---teleport takes about 10 s. Writes the arrival and its trace to the evidence.
---
---It first ends a new character's intro, and waits until the game would take a teleport: the game silently drops one
---within 2 s of a spawn or of another teleport.
---
---Raises `flying`, `support`, or `timeout` with what it was still waiting for.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.ArriveOptions
---@return vt.Arrival
function placement.arrive(client, point, options) end

---Sets the player down on ground that its client has loaded, and returns when it stands still there, in about half a
---second. Only to a site of `find_site` that is too far for that does it teleport, as `arrive` does.
---
---Raises `refused` with the code `not_loaded` for any other such ground; otherwise as `arrive`.
---@param client vt.Client
---@param point vt.Point
---@return vt.Support
function placement.move(client, point) end

---@class vt.SupportOptions
---@field readings? integer 3
---@field interval? number seconds between readings; 0.5

---Requires every one of a few readings to show the player grounded and still (0.15 m/s at most), within 2 m of the point and 0.3 m
---of its height. A swimmer is not grounded, and a player on a building is not at the ground's height.
---
---Raises `support`, whose `.readings` end with the failing one, or `flying`.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.SupportOptions
---@return vt.Support[] readings
function placement.require_supported(client, point, options) end

---Ends a new character's ride with the Valkyrie, and waits for the player to respawn. A protected player is
---protected again. Project sessions and `arrive` do this themselves.
---@param client vt.Client
---@param seconds? number 60, at most 600
---@return boolean skipped false when there was no intro
function placement.skip_intro(client, seconds) end

---@class vt.ProtectOptions
---@field targetable? boolean leave ghost mode off, so that creatures notice the player

---Turns on god, ghost and debug mode, and requires the game to read them back. A join does this unless told not to.
---God mode keeps health at 1 or more, and does not stop hits or knockback.
---@param client vt.Client
---@param options? vt.ProtectOptions
function placement.protect(client, options) end

---Ends god, ghost and debug mode, so that creatures attack the player and it can die. When the test ends, vtlua
---protects it again, after its respawn if need be.
---@param client vt.Client
function placement.unprotect(client) end

---Turns debug flight on or off. While it is on, `arrive` and `require_supported` raise `flying`.
---@param client vt.Client
---@param on boolean
function placement.set_fly(client, on) end

---How many clients are connected. A host's own player does not count.
---@param server vt.Actor a dedicated server or a hosting client
---@return integer
function placement.peer_count(server) end

---The number under which the server lists its one peer with a character. Refuses none or several.
---@param server vt.Actor a dedicated server or a hosting client
---@return integer
function placement.only_peer(server) end

---The number under which its server or host lists a client now. Refuses while another player is within 3 m of it.
---@param client vt.Client
---@return integer
function placement.peer_of(client) end

---@alias vt.Biome "Meadows"|"BlackForest"|"Swamp"|"Mountain"|"Plains"|"Mistlands"|"AshLands"|"DeepNorth"

---@class vt.SiteOptions
---@field near? vt.Point where to start looking, for about 500 m; by default within reach of `move` if there is room, and 64 m or more from the spawn
---@field biome? vt.Biome look through the whole world for this one

---Finds 8 x 8 m of dry, level ground, at least 48 m from every site returned since the session booted. It goes by
---the world generator, so the player need not be near, and keeps clear of the objects that the server has saved:
---3 m from each, 8 m from a rock and 20 m from a location. The ground is at least 1 m above the sea, and rises by at most 1 m.
---@param actor vt.Actor
---@param options? vt.SiteOptions
---@return vt.Point site without a height
function placement.find_site(actor, options) end

---@class vt.CycleOptions
---@field via? vt.Actor|false as for `arrive`
---@field timeout? number seconds for each arrival and each wait; 120, at most 600
---@field others_stay? boolean go on although another client keeps the zone loaded

---@class vt.Cycle
---@field away vt.Point
---@field back vt.Point
---@field unload_seconds number
---@field reload_seconds number

---Takes the player away until the point's zone has unloaded, and back to where it stood until the zone has loaded
---again. The zone must be loaded at the start. Writes the readings to the evidence, pass or fail.
---@param client vt.Client
---@param point vt.Point
---@param options? vt.CycleOptions
---@return vt.Cycle
function placement.zone_cycle(client, point, options) end

return placement
