-- A hit on a creature, a player, a piece or a tree, through the game's resistances and armour.
local clr = require "vt.clr"
local game = require "gameplay.game"
local host = require "gameplay.host"

local combat = {}

---Fire, spirit and poison take no health at once: a status effect does, over seconds.
---@param G vt.GameTypes
---@param creature clr.Object
---@return number
local function pending_damage(G, creature)
  local sum = 0
  for _, effect in ipairs(clr.list(creature:GetSEMan():GetStatusEffects())) do
    if clr.is(effect, G.SE_Burning) then
      sum = sum + effect.m_fireDamageLeft + effect.m_spiritDamageLeft
    elseif clr.is(effect, G.SE_Poison) then
      sum = sum + effect.m_damageLeft
    end
  end
  return sum
end

---@param G vt.GameTypes
---@param view clr.Object
---@param target clr.Object
---@return {now: number, later: number} health later is what is left once burning and poison have ended
local function read_health(G, view, target)
  return game.unless_destroyed(function()
    local now, pending
    if clr.is(target, G.Character) then
      for _ = 1, 10 do -- a tick between the two readings would be in neither, also the last one
        now, pending = target:GetHealth(), pending_damage(G, target)
        if target:GetHealth() == now then break end
      end
    else
      local zdo = view:GetZDO()
      now, pending = zdo and zdo:GetFloat("health", target.m_health), 0
    end
    -- For the rest of the frame of its death an object has no ZDO, and reports full health.
    return view:IsValid() and { now = now, later = math.max(now - pending, 0) }
  end) or { now = 0, later = 0 }
end

---@param G vt.GameTypes
---@param view clr.Object
---@return clr.Object
local function find_target(G, view)
  for _, kind in ipairs { G.Character, G.WearNTear, G.Destructible, G.TreeBase, G.TreeLog } do
    local target = view:GetComponent(kind)
    if target then return target end
  end
  error(game.refusal("not_damageable", "the " .. game.prefab_name(view) .. " has no health of its own", "a mined rock has one for each part: use vt.clr"))
end

---@param client vt.Actor
---@param id string
---@param amounts table<string, number>
---@return number? lost
---@return number? health
function combat.damage(client, id, amounts)
  local G, view = clr.of(client), game.view(client, id)
  local me, target = game.ready_player(client), find_target(G, view)
  local is_player = clr.is(target, G.Player)
  if is_player then game.require_vulnerable(target) end
  local owned = game.own(client, view)
  game.leave_drops(client)
  local hit = {
    m_damage = {
      m_damage = amounts.damage, m_blunt = amounts.blunt, m_slash = amounts.slash, m_pierce = amounts.pierce, m_chop = amounts.chop,
      m_pickaxe = amounts.pickaxe, m_fire = amounts.fire, m_frost = amounts.frost, m_lightning = amounts.lightning,
      m_poison = amounts.poison, m_spirit = amounts.spirit,
    },
    m_point = target.transform.position,
    m_toolTier = 100,
    m_staggerMultiplier = 0, -- a staggered creature would take the next hit twice
  }
  -- Without PvP the game ignores a player's hit on a player.
  if not is_player then hit.m_attacker, hit.m_hitType = me:GetZDOID(), "PlayerHit" end
  local before = read_health(G, view, target)
  target:Damage(hit)
  -- Only the owner's game knows what a creature will lose over time.
  if not owned and clr.is(target, G.Character) and amounts.fire + amounts.spirit + amounts.poison > 0 then return nil, nil end
  if not owned then host.wait(client, 2, function() return read_health(G, view, target).now ~= before.now end) end
  local after = read_health(G, view, target)
  -- A creature dies at the next physics step.
  if after.now <= 0 and not is_player then host.wait(client, 2, function() return not game.find_zdo(client, id) end) end
  return before.later - after.later, after.later
end

return combat
