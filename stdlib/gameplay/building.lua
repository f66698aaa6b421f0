-- What the game checks before a tool builds a piece at its cost. ValheimCLI then builds it.
local clr = require "vt.clr"
local crafting = require "gameplay.crafting"
local game = require "gameplay.game"
local host = require "gameplay.host"

local building = {}

---@param client vt.Actor
---@param me clr.Object
---@param piece clr.Object
local function require_cost(client, me, piece)
  if me:HaveRequirements(piece, "CanBuild") then return end
  local kind, cost = piece.m_craftingStation, crafting.describe_cost(client, piece, 1)
  if kind and not clr.of(client).CraftingStation.HaveBuildStationInRange(kind.m_name, me.transform.position) then
    error(game.refusal("no_station", ("the %s needs a %s, and none is in range of the player; it costs %s"):format(piece.name, kind.name, cost),
      ("spawn one nearby: world.spawn(client, %q, point)"):format(kind.name)))
  end
  error(game.refusal("missing_requirements", ("the %s needs %s"):format(piece.name, cost)))
end

---The directions in which a player could look at the surface that the piece is for.
---@param piece clr.Object
---@return {x: number, y: number, z: number}[]
local function directions(piece)
  if piece.m_inCeilingOnly then return { { x = 0, y = 1, z = 0 } } end
  if not piece.m_notOnFloor then return { { x = 0, y = -1, z = 0 } } end
  return { { x = 1, y = 0, z = 0 }, { x = -1, y = 0, z = 0 }, { x = 0, y = 0, z = 1 }, { x = 0, y = 0, z = -1 } }
end

---The game puts the ghost where the camera's ray lands, and judges it there.
---@param me clr.Object
---@param aim clr.Object the camera's Transform
---@param looks {x: number, y: number, z: number}[]
---@param at {x: number, y: number, z: number}
---@return string status the best Player.PlacementStatus
local function aim_ghost(me, aim, looks, at)
  local best = "NoRayHits"
  for _, look in ipairs(looks) do
    aim.position, aim.forward = { x = at.x - look.x / 2, y = at.y - look.y / 2, z = at.z - look.z / 2 }, look
    me:UpdatePlacementGhost(false)
    local status = me.m_placementStatus
    if status == "Valid" then return status end
    if best == "NoRayHits" then best = status end
  end
  return best
end

---@param client vt.Actor
---@param me clr.Object
---@param piece clr.Object
---@param at {x: number, y: number, z: number}
---@return string status
local function judge_ghost(client, me, piece, at)
  local G = clr.of(client)
  local camera, looks, status = G.GameCamera.instance, directions(piece), "NoRayHits"
  -- From under water the ray would miss the water's surface.
  local target = { x = at.x, y = math.max(at.y, G.ZoneSystem.instance.m_waterLevel), z = at.z }
  local function valid()
    -- The tool remembers a place in its list, which shifts when the player discovers a station nearby.
    for _ = 1, 3 do
      status = aim_ghost(me, camera.transform, looks, target)
      local chosen = me:GetSelectedPiece()
      if chosen and chosen.name == piece.name then return status == "Valid" end
      me:SetSelectedPiece(piece)
    end
    error(game.refusal_for(client, "keep the " .. piece.name .. " selected"))
  end
  -- The camera would go back to the player in the next frame. The wait is for ground that another game has just cultivated.
  game.finally(function() return host.wait(client, 0.5, valid) end, host.override(camera, "enabled", false))
  return status
end

---@param status string
---@return string reason
---@return string? fix
local function explain(status)
  local known = ({
    BlockedbyPlayer = { "a player or a creature is in the way", "build it farther from the player" },
    ExtensionMissingStation = { "it must stand beside its station" },
    Invalid = { "it overlaps something, or does not suit that surface" },
    MoreSpace = { "it needs more space from others of its kind" },
    NeedCultivated = { "it needs cultivated ground", 'first call world.place(client, "cultivate_v2", point, { tool = "Cultivator" })' },
    NoBuildZone = { "a location forbids building there" },
    PrivateZone = { "another player's ward protects that place" },
    WrongBiome = { "it cannot be built in this biome", "name one in placement.find_site(client, { biome = ... })" },
  })[status] or { "its placement status is " .. status }
  return known[1], known[2]
end

---The player holds the tool, and no-cost building is off.
---@param client vt.Actor
---@param name string
---@param at {x: number, y: number, z: number}
---@param yaw number
function building.check(client, name, at, yaw)
  local me, prefab = game.ready_player(client), game.scene(client):GetPrefab(name)
  if not prefab then error(game.refusal("unknown_name", ("the tool offers %s, but the client's ZNetScene lacks that prefab"):format(name))) end
  local piece = prefab:GetComponent(clr.of(client).Piece)
  me:AddKnownPiece(piece) -- a new character has discovered none
  me:UpdateAvailablePiecesList()
  if not me:SetSelectedPiece(piece) then
    error(game.refusal("not_listed", "the tool does not list the " .. name, "it is disabled or out of season, or a mod's patch hides it"))
  end
  require_cost(client, me, piece)
  me.m_placeRotation = math.floor(yaw % 360 / me.m_placeRotationDegrees + 0.5)
  local status = judge_ghost(client, me, piece, at)
  if status == "NoRayHits" then
    error(game.refusal("out_of_reach", ("no surface at that point is in reach: it is %.1f m away, and the player builds within %g m")
      :format(game.distance(me.m_eye.position, at), me.m_maxPlaceDistance), "call placement.move(client, point) first"))
  elseif status ~= "Valid" then
    local reason, fix = explain(status)
    error(host.error("refused", ("the game would not build the %s there: %s"):format(name, reason), { code = "placement", reason = status, fix = fix }))
  end
end

return building
