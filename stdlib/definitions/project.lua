---@meta vt.project

---What `vtlua.lua` says, for scripts that serve any project. Each call raises `invalid` where there is none.
---@class vt.project
local project = {}

---A path, a list of them, or paths by the names that they are staged under.
---@alias vt.Paths string|string[]|table<string, string>

---What `vtlua.lua` returns. Paths start at its folder.
---@class vt.Project
---@field mod string|false a DLL, a folder with its assets, or a Thunderstore zip
---@field build? string[] the command that builds the mod, for `--build` and `--parent-rev`: `{ "dotnet", "build", "-c", "Release" }`
---@field plugins? vt.Paths DLLs, folders, zips, or packages of the `--profile` such as `"ValheimModding-Jotunn"`
---@field patchers? vt.Paths preloader patchers
---@field configs? vt.Paths files or folders for `BepInEx/config`
---@field probe? vt.Paths test plugins, staged wherever the mod is
---@field world? { seed: string?, fixture: string? } one of the two; by default the seed `Meadows1`
---@field sessions? table<string, vt.ProjectSession> by default `default`, in which one client hosts the world
---@field read_only? string[] the mod's commands, and methods as `"Type.Method"`, that change nothing, and so may be polled
---@field bridge? boolean false leaves out the plugin behind `vt.clr`
---@field log_scan? table<string, table> expected lines, severities and patterns of your own
---@field optional_references? string[] assemblies that the mod runs without
---@field compat? { ignore: table<string, string> } findings of `vtlua compat` to accept, as `["Type::Member"] = "why"`
---@field patches? vt.RequiredPatches
---@field timeout? number seconds for each test; 300
---@field lua_path? string|string[] further folders in which `require` looks
---@field sim? string a Lua file that says what the mod does under `--sim`

---The Harmony patches that `vtlua smoke` requires.
---@class vt.RequiredPatches
---@field owner string the mod's Harmony id
---@field targets? string[] `"Type::Method"`, or one overload as `"Type::Method(System.Int32)"`; without any, one patch will do

---Clients, a dedicated server, or both.
---@class vt.ProjectSession
---@field client? vt.ProjectSide
---@field clients? vt.ProjectSide[] in place of `client`; without a server the first one hosts
---@field server? vt.ProjectSide

---One game of a session. It also takes the fields of a client's or a server's plan.
---@class vt.ProjectSide
---@field name? string a client's, in `game.clients` and the evidence; by default `client`, `client2`, ...
---@field admin? boolean put the client on the admin list of the session's server or host
---@field mod? string|false in place of the project's
---@field plugins? vt.Paths in place of the project's
---@field configs? vt.Paths in place of the project's
---@field vanilla? boolean stage only ValheimCLI and the bridge, and fail on missing prefabs and RPCs
---@field environment? string|table<string, string> its name in `environments.json`, which may be on another machine; or its variables
---@field variables? table<string, string> its variables, where `environment` is a name
---@field start? "world"|"menu" where a client is when its tests begin
---@field [string] any

---@class vt.DeclaredPlugin
---@field guid string
---@field name string
---@field version string
---@field client boolean BepInEx loads it in a client
---@field server boolean BepInEx loads it in a dedicated server

---The plugins that the project's `mod` declares, read from its files.
---@return vt.DeclaredPlugin[]
function project.mod() end

---The project's `patches`.
---@return vt.RequiredPatches?
function project.patches() end

---@class vt.SideOutline
---@field name string
---@field owned boolean vtlua starts it
---@field vanilla boolean
---@field mod boolean it loads a mod

---@class vt.SessionOutline
---@field name string
---@field client? vt.SideOutline the first
---@field clients vt.SideOutline[]
---@field server? vt.SideOutline a dedicated one

---The project's sessions: `default`, then the others by name.
---@return vt.SessionOutline[]
function project.sessions() end

---Adds a session for this run, under a name that `vtlua.lua` does not use.
---@param name string
---@param session vt.ProjectSession
---@return string name for `session.use`
function project.add_session(name, session) end

return project
