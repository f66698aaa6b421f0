return {
  mod = "builds/candidate/LongDay.dll",
  sessions = {
    -- Only the server gets the file, so the client starts with the default.
    configured = { server = { configs = { "configs/example.longday.cfg" } }, client = {} },
    outdated = { server = {}, client = { mod = "builds/old/LongDay.dll", start = "menu" } },
  },
  patches = { owner = "example.longday", targets = { "EnvMan::FixedUpdate", "ZNet::RPC_PeerInfo" } },
  sim = "sim.lua",
}
