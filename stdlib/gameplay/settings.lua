-- What holds for a whole world or game: the clock, global keys, and mods' settings.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"

local settings = {}

---A plant goes by the world's clock, but also refuses to grow in its first 10 s in the scene. This lets those pass too,
---and runs its update now, so that one which has not grown afterwards never would have.
---@param client vt.Actor
---@param seconds number
local function update_plants(client, seconds)
  local G = clr.of(client)
  for _, plant in ipairs(clr.list(G["UnityEngine.Object"].FindObjectsByType(G.Plant, "None"))) do
    game.unless_destroyed(function()
      local view = plant and plant.m_nview
      if not view or not view:IsValid() then return end -- the cultivator's preview
      game.own(client, view)
      local now = G.Time.time
      plant.m_spawnTime, plant.m_updateTime = plant.m_spawnTime - seconds, now -- SUpdate runs when the two times are equal
      plant:SUpdate(now, G.ZoneSystem.GetZone(plant.transform.position))
    end)
  end
end

---@param server vt.Actor
---@param seconds number
---@param clients vt.Actor[] those in its world, with the server itself if it is a host
function settings.skip_time(server, seconds, clients)
  game.scene(server)
  local net = clr.of(server).ZNet.instance
  if not net:IsServer() then error(game.refusal("not_server", "the clock is the server's, and this run does not know the client's server")) end
  local target = net:GetTimeSeconds() + seconds
  net:SetNetTime(target)
  net:SendNetTime() -- which the server otherwise does every 2 s
  for _, actor in ipairs { server, unpack(clients) } do
    if not host.wait(actor, 5, function() return clr.of(actor).ZNet.instance:GetTimeSeconds() >= target - 0.001 end) then
      error(game.refusal_for(actor, "move the clock of the " .. actor.role))
    end
  end
  for _, client in ipairs(clients) do update_plants(client, seconds) end
end

---@param actor vt.Actor
---@param name string in lower case
---@return string? key as `name` or `name value`
local function find_key(actor, name)
  for _, key in ipairs(clr.list(clr.of(actor).ZoneSystem.instance:GetGlobalKeys())) do
    if key:match("^%S*") == name then return key end
  end
end

---@param actor vt.Actor
---@param name string in lower case
---@param key string? as `name` or `name value`; nil removes it
---@param others vt.Actor[] the other games in its world
function settings.set_global_key(actor, name, key, others)
  game.scene(actor)
  local zones = clr.of(actor).ZoneSystem.instance
  if key then zones:SetGlobalKey(key) else zones:RemoveGlobalKey(name) end
  for _, side in ipairs { actor, unpack(others) } do
    if not host.wait(side, 5, function() return find_key(side, name) == key end) then
      error(game.refusal_for(side, ("change the key %s on the %s"):format(name, side.role)))
    end
  end
end

---@param actor vt.Actor
---@param guid string
---@return clr.Object
local function config_file(actor, guid)
  local plugins, guids = clr.map(clr.of(actor)["BepInEx.Bootstrap.Chainloader"].PluginInfos), {}
  local plugin = plugins[guid] and plugins[guid].Instance
  if plugin then return plugin["BaseUnityPlugin.Config"] end -- some plugins hide it with a Config of their own
  for known in pairs(plugins) do guids[#guids + 1] = known end
  error(game.refusal("unknown_name", ("the %s has loaded no plugin with the GUID %q"):format(actor.role, guid), host.suggest(guid, guids)))
end

---@param actor vt.Actor
---@param guid string
---@param section string
---@param key string
---@return clr.Object entry
---@return clr.Object file
local function find_setting(actor, guid, section, key)
  local file, definition = config_file(actor, guid), clr.of(actor)["BepInEx.Configuration.ConfigDefinition"](section, key)
  if file:ContainsKey(definition) then return file[definition], file end
  local names = {}
  for i, known in ipairs(clr.list(file.Keys)) do names[i] = tostring(known) end
  error(game.refusal("unknown_name", ("%s has no setting [%s] %s"):format(guid, section, key), host.suggest(section .. "." .. key, names)))
end

---The value that the mod reads. Jotunn and ServerSync make GetSerializedValue give a joined client's own instead.
---@param actor vt.Actor
---@param guid string
---@param section string
---@param key string
---@return string text as the .cfg file would spell it
function settings.live_config(actor, guid, section, key)
  return host.reading(function()
    local entry = find_setting(actor, guid, section, key)
    local value, kind = entry.BoxedValue, entry.SettingType
    if type(value) == "number" then value = clr.cast(value, tostring(kind)) end
    return clr.of(actor)["BepInEx.Configuration.TomlTypeConverter"].ConvertToString(value, kind)
  end)
end

---@param actor vt.Actor
---@param guid string
---@param section string
---@param key string
---@param text string as the .cfg file would spell it
function settings.set_config(actor, guid, section, key, text)
  local G, name = clr.of(actor), section .. "." .. key
  local entry, file = find_setting(actor, guid, section, key)
  -- SetSerializedValue only logs a text that it cannot read.
  local readable, wanted = pcall(G["BepInEx.Configuration.TomlTypeConverter"].ConvertToValue, text, entry.SettingType)
  if not readable then
    if wanted.code ~= "threw" then error(wanted, 0) end
    error(host.error("invalid", ("%s is a %s, which %q is not"):format(name, tostring(entry.SettingType), text)))
  end
  entry:SetSerializedValue(text)
  -- ServerSync sends a change at once, and Jotunn when the file is read again.
  local net = G.ZNet.instance
  if net and net:IsServer() then
    file:Save()
    file:Reload()
  end
  local now = entry.BoxedValue
  if tostring(now) ~= tostring(wanted) then
    error(game.refusal("no_effect", ("%s is %s after it was set to %s"):format(name, tostring(now), text),
      "stay within the setting's range, and set a synced one on the server"))
  end
end

return settings
