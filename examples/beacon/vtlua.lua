return {
  mod = "builds/candidate/Beacon.dll",
  sessions = {
    vanilla = { server = {}, client = { vanilla = true } },
  },
  patches = { owner = "example.beacon", targets = { "Terminal::InitTerminal" } },
  sim = "sim.lua",
}
