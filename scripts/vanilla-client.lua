-- Can a player without the mod play on a server that has it?    vtlua run vanilla-client [SESSION] [X,Z ...]
-- The client visits each point, by default the spawn and a site nearby, and must know every prefab there.
-- Missing prefabs and RPCs in its log fail the run too.
local vt, evidence, placement = require "vt", require "vt.evidence", require "vt.placement"
local project, world = require "vt.project", require "vt.world"

local name ---@type string?
local points = {} ---@type vt.Point[]
for _, argument in ipairs(vt.args) do
  local x, z = argument:match("^(.*),(.*)$")
  if x then
    points[#points + 1] = { x = assert(tonumber(x), argument .. " is no X,Z"), z = assert(tonumber(z), argument .. " is no X,Z") }
  else
    name = argument
  end
end

---@return string session
---@return string|integer client
local function choose_session()
  for _, session in ipairs(project.sessions()) do
    local vanilla
    for _, client in ipairs(session.clients) do vanilla = vanilla or client.vanilla and client.name end
    local fits = session.server and session.server.mod and vanilla
    if session.name == name or fits and not name then
      assert(fits, "the session " .. session.name .. " needs a server with the mod, and client = { vanilla = true }")
      return session.name, vanilla
    end
  end
  return name or project.add_session("vanilla-client", { server = {}, client = { vanilla = true } }), 1
end

local chosen, which = choose_session()
local game = require("vt.session").use(chosen)
local client = game.clients[which]
if not client.world_uid then game:rejoin(client) end

evidence.step("the client has joined without the mod", function()
  assert.is_true(placement.peer_count(game.server) > 0, "the server has no player")
  for _, loaded in ipairs(client:plugins()) do
    for _, plugin in ipairs(project.mod()) do assert.not_equal(plugin.guid, loaded.guid) end
  end
end)

---@param place string
local function knows_every_prefab(place)
  local unresolved, lines = world.unresolved_prefabs(client), {}
  evidence.write("vanilla-client-" .. place, unresolved)
  for i, prefab in ipairs(unresolved) do
    local called = prefab.prefab or ("hash %d"):format(prefab.hash)
    lines[i] = ("%s, %d of it, one at %.0f,%.0f"):format(called, prefab.count, prefab.x, prefab.z)
  end
  assert.is_true(#unresolved == 0, "the client lacks prefabs: " .. table.concat(lines, "; "))
end

if #points == 0 then
  evidence.step("it knows every prefab at the spawn", function() knows_every_prefab("spawn") end)
  points[1] = placement.find_site(game.server)
end
for i, point in ipairs(points) do
  evidence.step(("it knows every prefab at %.0f,%.0f"):format(point.x, point.z), function()
    placement.arrive(client, point)
    knows_every_prefab(tostring(i))
  end)
end
