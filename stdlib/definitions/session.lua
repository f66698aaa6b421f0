---@meta vt.session

---Boots games, or attaches to them. Most tests need only `use`. Whatever is open closes when the run ends.
---@class vt.session
local session = {}

---A session of the project. At the top of a file or in a `describe` it only says what those tests need: the session
---boots before the first of them, once for all files, with the player in the world, past the intro and protected.
---@param name? string a key of `sessions` in vtlua.lua; by default `"default"`, or the only one
---@return vt.Game
function session.use(name) end

---@class vt.PlanOptions
---@field absent? string[] plugins that the plan must pin `absent`

---Validates a client plan, which cannot be changed afterwards.
---@param source vt.PlanFields|string a table, or the path of a JSON file
---@param options? vt.PlanOptions
---@return vt.Plan
function session.plan(source, options) end

---@class vt.OpenOptions: vt.PlanOptions
---@field world_uid? string the world that an attached client is in already

---Launches or attaches, as the plan's `mode` says, and returns the client at its menu, pinned.
---@param plan vt.Plan|vt.PlanFields|string
---@param options? vt.OpenOptions
---@return vt.Client
function session.open(plan, options) end

---`open`, for a plan whose mode must be `"owned"`.
---@param plan vt.Plan|vt.PlanFields|string
---@param options? vt.PlanOptions
---@return vt.Client
function session.launch(plan, options) end

---`open`, for a plan whose mode must be `"attach"`. The game is never stopped, and takes no cheat unless the plan has
---`allow_cheats`.
---@param plan vt.Plan|vt.PlanFields|string
---@param options? vt.OpenOptions
---@return vt.Client
function session.attach(plan, options) end

---Launches a dedicated server and waits until it takes players, or with `{ mode = "attach", port, pins }` attaches
---to one. An attached server's pins include `worlduid`.
---@param source table|string a server plan, or the path of a JSON file
---@return vt.Server
function session.server(source) end

---SHA256 hashes that identify an install, equal to ValheimTesting's.
---@class vt.InstallPins
---@field game string
---@field loader string
---@field patchers string

---Computes an install's pins.
---@param dir string
---@return vt.InstallPins
function session.install_pins(dir) end

---Pins an input file by its hash.
---@param file { source: string, sha256: string } `source` is a full path
---@return vt.PinnedFile
function session.pinned_file(file) end

---@class vt.PinnedFile
---@field source string
---@field sha256 string
local PinnedFile = {}

---Hashes the file again, and returns its path. Raises if it has changed.
---@return string
function PinnedFile:verified() end

---What a client plan is written with. JSON files spell the same fields in camelCase.
---@class vt.PlanFields
---@field mode "owned"|"attach" the run launches and stops the client, or you do
---@field port integer ValheimCLI's, from 1024
---@field character string an existing, disposable local character, without `.fch`
---@field pins? table<string, string> each plugin's GUID, with its DLL's MD5 or `"absent"`. A staged profile fills in the rest; any other client lists them all, `valheimCLI.valheimCLI` included
---@field host? string ValheimCLI's; `"127.0.0.1"`
---@field capabilities? string[] extension commands that the run uses, as `owner/command`
---@field join? string the server's address, as `host:port`. It excludes `crossplay`, `joins_host` and `host_world`, as they do each other
---@field password_variable? string the environment variable that holds the password for `join`
---@field crossplay? boolean join the server's crossplay lobby
---@field joins_host? boolean join a hosting client by its identity
---@field host_world? table the world to host: `{ world = { source, sha256 }, world_uid }` or `{ create = { name, seed } }`; also `crossplay`, `save_seconds` (120) and an attached client's `save_directory`
---@field targetable? boolean protect the player without ghost mode
---@field allow_cheats? boolean attached: send cheats too, which mark its character as cheated for good
---@field install? string owned, and then required: the game's folder
---@field in_place? boolean owned: run the install itself
---@field install_pins? vt.InstallPins owned; required in place
---@field launch_arguments? string[] owned: not `--doorstop-...`, `-logFile` or `-savedir`
---@field environment? table<string, string> owned: variables that are no secret, and not `DOORSTOP_*`, `DYLD_*`, `LD_LIBRARY_PATH` or `LD_PRELOAD`
---@field architecture? "x64"|"arm64" owned, on macOS; by default the machine's
---@field cli_manifest? string owned: the manifest of its ValheimCLI; by default the stored bundle's, and none in place
---@field start_seconds? integer to the menu; 300, from 10 to 1800
---@field bepinex_seconds? integer to BepInEx's first line; 60, from 5 to 1800
---@field join_seconds? integer for a join or a hosted start; 180, from 10 to 900
---@field arrival_seconds? integer for an arrival; 120, from 10 to 600

---A validated client plan. Its fields can be read, and give copies.
---@class vt.Plan: vt.PlanFields
local Plan = {}

---Makes every check that needs no running game, and raises all the problems at once.
---@param capabilities? string[] commands that the script needs beside the plan's
function Plan:preflight(capabilities) end

---The strict pin check at the menu.
---@return string
function Plan:menu_expectations() end

---The strict pin check in a world.
---@param uid string
---@return string
function Plan:world_expectations(uid) end

---A project's session. It stays valid across restarts, and so do its client and server.
---@class vt.Game
---@field name string the session's
---@field client vt.Client the first; nil in a session without one
---@field clients vt.Client[]|table<string, vt.Client> in the project's order, and also by name
---@field server vt.Server the dedicated server, or the hosting client
---@field world_uid string
local Game = {}

---Saves the world, serves it from a new process, and takes the clients back in.
function Game:restart() end

---Takes a client out to its menu, unless it is there, and back in. The others stay, unless it is their host.
---@param client? vt.Client by default the first
function Game:rejoin(client) end

return session
