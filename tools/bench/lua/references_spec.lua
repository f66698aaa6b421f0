local clr = require "vt.clr"
local server = require("vt.session").use().server
local G = clr.of(server)

it("holds 500 objects and a spy", function()
  local link = G.Timed.Chain(500)
  while link do link = link.next end
  clr.spy(server, "Timed.Ring")
  local bridge = G.Chainloader.PluginInfos["vtlua.bridge"].Instance
  print("held: " .. bridge.server.sessions[0].requests.references.Count)
end)
