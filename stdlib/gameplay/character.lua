-- The player's body: stats, status effects, skills, death and position.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"

local character = {}

---@param client vt.Actor
---@return vt.Stats
function character.stats(client)
  local me = game.player(client)
  return {
    id = tostring(me:GetZDOID()),
    health = me:GetHealth(), max_health = me:GetMaxHealth(),
    stamina = me:GetStamina(), max_stamina = me:GetMaxStamina(),
    eitr = me:GetEitr(), max_eitr = me:GetMaxEitr(),
    weight = me:GetInventory():GetTotalWeight(), max_weight = me:GetMaxCarryWeight(),
  }
end

---@param client vt.Actor
---@return table<string, vt.StatusEffect>
function character.status_effects(client)
  local effects = {}
  for _, effect in ipairs(clr.list(game.player(client):GetSEMan():GetStatusEffects())) do
    local duration, elapsed = effect.m_ttl, effect.m_time
    effects[effect.name] = { elapsed = elapsed, remaining = duration > 0 and duration - elapsed or nil }
  end
  return effects
end

---@param client vt.Actor
---@param name string
function character.add_status_effect(client, name)
  local G, effects = clr.of(client), game.player(client):GetSEMan()
  local hash = G.StringExtensionMethods.GetStableHashCode(name)
  if not G.ObjectDB.instance:GetStatusEffect(hash) then
    local names = {}
    for _, effect in ipairs(clr.list(G.ObjectDB.instance.m_StatusEffects)) do names[#names + 1] = effect and effect.name or nil end
    error(game.refusal("unknown_name", ("the client has no status effect named %q"):format(name), host.suggest(name, names)))
  end
  -- It returns nil for one that the player has already. One without a duration, such as Cold, may be gone a frame later.
  if not effects:AddStatusEffect(hash, true) and not effects:HaveStatusEffect(hash) then
    error(game.refusal_for(client, "give the player the status effect " .. name))
  end
end

---Jotunn and SkillManager number a mod's skill by the hash of its identifier.
---@param client vt.Actor
---@param name string
---@return string|integer
local function skill_type(client, name)
  local G, names = clr.of(client), {}
  for known in pairs(clr.fields(G["Skills.SkillType"])) do
    if known ~= "None" and known ~= "All" then
      if known == name then return name end
      names[#names + 1] = known
    end
  end
  local number = math.abs(G.StringExtensionMethods.GetStableHashCode(name))
  if G.Skills.IsSkillValid(number) then return number end
  error(game.refusal("unknown_name", ("the client has no skill named %q"):format(name), host.suggest(name, names)))
end

---@param client vt.Actor
---@param name string
---@return number
function character.skill(client, name)
  return game.player(client):GetSkillLevel(skill_type(client, name))
end

---@param client vt.Actor
---@param name string
---@param level number
function character.set_skill(client, name, level)
  local skills, kind = game.player(client):GetSkills(), skill_type(client, name)
  local skill = skills:GetSkill(kind)
  skill.m_level, skill.m_accumulator = level, 0
  if math.abs(skills:GetSkill(kind).m_level - level) > 0.001 then error(game.refusal_for(client, "keep the level of " .. name)) end
end

---The caller has ended god and ghost mode, which leave the player 1 health.
---@param client vt.Actor
function character.die(client)
  local G, me = clr.of(client), game.ready_player(client)
  game.require_vulnerable(me)
  -- Player.OnDeath reads the last hit, so the health cannot just be set to 0.
  me:Damage { m_damage = { m_damage = 1e9 }, m_hitType = "Self", m_point = me.transform.position }
  if not host.wait(client, 3, function() return me:IsDead() end) then error(game.refusal_for(client, "let the player die")) end
  G.Game.instance:RequestRespawn(0, true) -- in place of the game's own, after 10 s
  local respawned = host.wait(client, 120, function()
    local now = G.Player.m_localPlayer
    return now and now ~= me
  end)
  if not respawned then error(host.error("timeout", "the player died, and did not respawn within 120 s")) end
end

---The steps with which the game's own teleport sets the player down.
---@param client vt.Actor
---@param to {x: number, y: number, z: number}
function character.move(client, to)
  local G, me = clr.of(client), game.ready_player(client)
  if me:IsAttached() then
    error(game.refusal("attached", "the player is attached to a seat, bed, helm or saddle", "call clr.of(client).Player.m_localPlayer:AttachStop()"))
  end
  if not host.wait(client, 10, function() return G.ZoneSystem.instance:IsZoneLoaded(to) end) then
    error(game.refusal("not_loaded", "the client is still loading that zone", "call placement.arrive"))
  end
  local body = me.m_body
  me.transform.position = to
  body.position = to
  body.linearVelocity = { x = 0, y = 0, z = 0 }
  me.m_maxAirAltitude = to.y -- or lower ground would count as a fall
end

return character
