---@meta _

---One token of a command. A last table holds the seconds that the game has for it, 30 by default.
---@alias vt.Argument string|number|boolean|{ timeout: number }

---@alias vt.State "Unknown"|"MainMenu"|"Loading"|"InWorldNoPlayer"|"InWorld"

---A client or a server. Every call proves the pins, and ends when the game exits.
---@class vt.Actor
---@field role "client"|"server" a hosting client is a client
---@field world_uid? string the pinned world; nil at the menu
---@field extra? table the top-level fields of a server plan that vtlua does not know
local Actor = {}

---@alias vt.Client vt.Actor
---@alias vt.Server vt.Actor

---Sends a console command once, and raises unless the game accepts it. A reply is no proof of an effect: observe that.
---@param command string
---@param ... vt.Argument
---@return vt.Reply
function Actor:exec(command, ...) end

---`exec`, for a command that the game is expected to refuse. A mismatch, a timeout or a lost reply still raises.
---@param command string
---@param ... vt.Argument
---@return vt.Reply
function Actor:try(command, ...) end

---Runs an extension command once, and returns its data as the plugin sent it. A failed result raises `refused`, with
---its `.code`.
---@param capability string `owner/command`
---@param ... vt.Argument
---@return table
function Actor:invoke(capability, ...) end

---`invoke`, for a read-only command. A result that is not complete raises `incomplete`.
---@param capability string `owner/command`
---@param ... vt.Argument
---@return table
function Actor:observe(capability, ...) end

---The game's state. A dedicated server stays `"InWorldNoPlayer"`.
---@return vt.State
function Actor:state() end

---@class vt.Plugin
---@field guid string
---@field name string with `_` for each space
---@field version string
---@field md5 string
---@field file string

---The loaded plugins, by GUID.
---@return vt.Plugin[]
function Actor:plugins() end

---The live extension commands, as sorted `owner/command` names.
---@return string[]
function Actor:capabilities() end

---@class vt.Process
---@field owned boolean
---@field port integer ValheimCLI's
---@field closed boolean
---@field pid? integer
---@field architecture? "x64"|"arm64"
---@field logs string[] where the BepInEx and Unity logs are kept once it has stopped
---@field stopped? string how, such as `"clean after 9.4 s (Ctrl+C, exit 0)"`

---The latest process. It can be read after `close`; an attached game has no PID.
---@return vt.Process
function Actor:process() end

---Blocks until the game is in the state, or passes through it. Waiting for `"MainMenu"` says that the client is meant
---to lose its world, as when it is kicked; otherwise that is a fatal `pins` error.
---@param name vt.State
---@param seconds? number 30
function Actor:wait_state(name, seconds) end

---Blocks until the BepInEx log has a matching line, written since the test began or since the last match. The echo of
---a command never matches. BepInEx flushes its log every 2 s. A number at either end of a plain text is matched whole.
---@param text string|{ regexp: string } a plain text, or a Go regular expression
---@param seconds? number 30
---@return string line
---@return string ... the captures
function Actor:wait_log(text, seconds) end

---The lines of the BepInEx log up to now, without the echoes of commands.
---@param options? { since: "test"|"boot" } by default those of this test
---@return string[]
function Actor:log(options) end

---Turns devcommands on, and acknowledges cheats on a dedicated server, or on a client in a world that is owned or has `allow_cheats`.
function Actor:ensure_access() end

---@class vt.Saved
---@field world_uid string
---@field number integer the save's number
---@field milliseconds integer

---Saves the world of a server or a host, and returns when the game has confirmed it.
---@return vt.Saved
function Actor:save() end

---Stops an owned game and undoes what was staged for it, or detaches from an attached one.
function Actor:close() end

---@class vt.EnterOptions
---@field protect? boolean `false` leaves the player vulnerable

---@class vt.JoinOptions: vt.EnterOptions
---@field refused? string the status with which the join must fail, such as `"ErrorVersion"`

---Joins once, by address, crossplay or host identity, as the plan says, and waits until the player is in the world.
---@param server vt.Server|string the server, or for a join by address its world's UID
---@param options? vt.JoinOptions
function Actor:join(server, options) end

---Hosts the plan's world from the menu, and waits until the player is in it.
---@param options? vt.EnterOptions
function Actor:host(options) end

---Logs out with a save, and waits for the menu.
function Actor:leave() end

---Waits until a client that was sent into a world some other way is ready there, and pins that world.
---@param uid string
---@param options? vt.EnterOptions
function Actor:wait_for_world(uid, options) end

---Stops an owned game, which saves as it quits, and starts a new process. A client comes back at its menu.
function Actor:restart() end

---What a command printed. It prints as its text.
---@class vt.Reply
---@field accepted boolean
---@field code? string why it was refused, such as `"unknown_command"`
---@field lines string[] for a command that prints nothing, `Executed: <command>`
---@field text string the lines, joined
local Reply = {}

---The first line that starts with the prefix, or nil.
---@param prefix string
---@return string?
function Reply:line(prefix) end

---`line`, for one that must be there: its absence is a failed assertion.
---@param prefix string
---@return string
function Reply:expect(prefix) end

---The `key=value` words of the line that `expect` finds, as strings.
---@param prefix string
---@return table<string, string>
function Reply:fields(prefix) end
