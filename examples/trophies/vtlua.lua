return {
  mod = "builds/candidate/Trophies.dll",
  sessions = {
    dedicated = { server = {} },
  },
  sim = "sim.lua",
}
