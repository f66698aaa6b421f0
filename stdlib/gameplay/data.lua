-- The values in an object's ZDO, which has a table for each type.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"
local objects = require "gameplay.objects"

local data = {}

---A getter returns its second argument for a missing key, so a number is there if two defaults give the same.
---@param zdo clr.Object
---@param key string
---@param kind vt.DataType
---@return any
local function read(zdo, key, kind)
  if kind == "string" then return zdo:GetString(key, nil) end
  if kind == "bytes" then
    local bytes = zdo:GetByteArray(key, nil)
    return bytes and clr.bytes(bytes)
  end
  local function get(default)
    if kind == "int" then return zdo:GetInt(key, default) end
    if kind == "float" then return zdo:GetFloat(key, default) end
    if kind == "long" then return zdo:GetLong(key, default) end
    return zdo:GetVec3(key, { x = default, y = 0, z = 0 })
  end
  local value = get(0)
  local number = kind == "vector" and value.x or tonumber(value)
  if number == 0 and get(1) ~= value then return nil end
  return kind == "vector" and { x = value.x, y = value.y, z = value.z } or value
end

---@param zdo clr.Object
---@param key string
---@return any value
---@return vt.DataType? kind
local function find(zdo, key)
  for _, kind in ipairs { "float", "int", "string", "long", "vector", "bytes" } do
    local value = read(zdo, key, kind)
    if value ~= nil then return value, kind end
  end
end

---@param actor vt.Actor
---@param id string
---@param key string
---@return any
function data.get(actor, id, key)
  return (find(game.zdo(actor, id), key))
end

---@param value any
---@return vt.DataType
local function natural_type(value)
  if type(value) == "number" and value % 1 == 0 then
    error(host.error("invalid", "the object lacks this key, and the game keeps an int apart from a float",
      { fix = 'name the type that the mod reads: { type = "int" }, "float" or "long"' }))
  end
  return ({ number = "float", boolean = "int", string = "string", table = "vector" })[type(value)]
end

---@param actor vt.Actor
---@param id string
---@param key string
---@param value any
---@param kind? vt.DataType
function data.set(actor, id, key, value, kind)
  local zdo = game.zdo(actor, id)
  kind = kind or select(2, find(zdo, key)) or natural_type(value)
  if type(value) == "boolean" then value = value and 1 or 0 end
  local wanted = ({ int = "number", float = "number", string = "string", bytes = "string", vector = "table" })[kind]
  if wanted and type(value) ~= wanted or (kind == "int" or kind == "long") and (tonumber(value) or 0.5) % 1 ~= 0 then
    error(host.error("invalid", ("%q has the type %s, which %s is not"):format(key, kind, tostring(value))))
  end
  zdo = objects.take(actor, id)
  zdo:Set(key, clr.cast(value, ({ vector = "UnityEngine.Vector3", bytes = "byte[]" })[kind] or kind))
  if read(zdo, key, kind) == nil then error(game.refusal_for(actor, "store " .. key)) end
end

return data
