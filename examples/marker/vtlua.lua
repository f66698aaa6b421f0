return {
  mod = "builds/candidate/Marker.dll",
  world = { seed = "Meadows1" },
  sessions = {
    default = { client = {} },
    dedicated = { server = {}, client = {} },
  },
  read_only = { "marker_count" },
  patches = { owner = "example.marker", targets = { "Terminal::InitTerminal" } },
  sim = "sim.lua",
}
