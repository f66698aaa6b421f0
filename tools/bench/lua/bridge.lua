local lap, clr = require "lap", require "vt.clr"
local server = require("vt.session").use().server
local G = clr.of(server)

local link = G.Timed.Chain(1001)
lap("start")
for _ = 1, 1000 do link = link.next end
lap("reads")
for _ = 1, 1000 do server:exec("cli_peers") end
lap("commands")

local rings, slowest = clr.spy(server, "Timed.Ring"), 0
for _ = 1, 50 do
  G.Timed.RingLater()
  local rung = rings:wait().args.value
  slowest = math.max(slowest, G.Time.frameCount - rung)
end
print(("lap: %.6fs wake"):format(slowest / 60))
G.Timed.RingIdleCost()
print(("lap: %.9fs idle"):format(rings:wait().args.value))
