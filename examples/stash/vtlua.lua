return {
  mod = "builds/candidate/Stash.dll",
  sessions = {
    -- Steam runs one client on a machine, so bob plays on one that environments.json names. `--sim` supplies it.
    duo = { server = {}, clients = { { name = "alice", admin = true }, { name = "bob", environment = "laptop" } } },
  },
  sim = "sim.lua",
}
