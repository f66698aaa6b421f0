-- Does the mod load, patch and run?    vtlua run smoke [SESSION]
-- The logs are scanned when the games stop, as in every run.
local vt, evidence, project, world = require "vt", require "vt.evidence", require "vt.project", require "vt.world"

local game = require("vt.session").use(vt.args[1])
local declared, required = project.mod(), project.patches()

---A target without parameters stands for every overload.
---@param patches vt.Patch[]
---@param target string
---@return boolean
local function applied(patches, target)
  for _, patch in ipairs(patches) do
    if patch.method == target or patch.method:match("^[^(]*") == target then return true end
  end
  return false
end

---The pins have proved that the game holds the very builds that were staged.
---@param actor vt.Actor
---@return vt.DeclaredPlugin[] own the mod's plugins that run in this game
local function loads(actor)
  local loaded, own = {}, {}
  for _, plugin in ipairs(actor:plugins()) do
    if not plugin.guid:find("^valheimCLI%.") and not plugin.guid:find("^vtlua%.") then
      loaded[plugin.guid] = plugin
      print(("loaded: %s %s (%s)"):format(plugin.name, plugin.version, plugin.guid))
    end
  end
  for _, plugin in ipairs(declared) do
    if plugin[actor.role] then
      assert.truthy(loaded[plugin.guid], plugin.guid .. " is not loaded")
      own[#own + 1] = plugin
    end
  end
  assert.truthy(next(loaded), "no plugin is loaded")
  return own
end

---@param actor vt.Actor
---@param owner string
---@return vt.Patch[]
local function list_patches(actor, owner)
  local patches, shown = world.patches(actor, owner, { allow_unknown = true }), 10
  evidence.write(actor.role .. "-patches-" .. owner, patches)
  print(("patches of %s: %d"):format(owner, #patches))
  for i = 1, math.min(#patches, shown) do print(("  %s %s"):format(patches[i].kind, patches[i].method)) end
  if #patches > shown then print(("  and %d more, in the evidence"):format(#patches - shown)) end
  return patches
end

---@param actor vt.Actor
---@param wanted vt.RequiredPatches
local function has_patches(actor, wanted)
  local patches, missing = list_patches(actor, wanted.owner), {}
  for _, target in ipairs(wanted.targets or {}) do
    if not applied(patches, target) then missing[#missing + 1] = target end
  end
  assert.is_true(#missing == 0, wanted.owner .. " has no patch on " .. table.concat(missing, ", "))
  assert.is_true(#patches > 0, "no patch has the Harmony id " .. wanted.owner)
end

local tried = 0
for _, session in ipairs(project.sessions()) do
  for _, role in ipairs { "server", "client" } do
    local side = session.name == game.name and session[role]
    if side and (side.mod or #declared == 0 and not side.vanilla) then
      local actor, own = game[role], {} ---@type vt.Actor, vt.DeclaredPlugin[]
      tried = tried + 1
      evidence.step("the " .. role .. " loads the " .. (side.mod and "mod" or "plugins"), function() own = loads(actor) end)
      if required then
        evidence.step("the " .. role .. " has the mod's patches", function() has_patches(actor, required) end)
      else -- most mods take their GUID as their Harmony id
        for _, plugin in ipairs(own) do list_patches(actor, plugin.guid) end
      end
    end
  end
end
assert.is_true(tried > 0, "no game of the session " .. game.name .. " loads the mod")

if game.server and game.server.world_uid then
  evidence.step("the world runs and saves", function() game.server:save() end)
end
