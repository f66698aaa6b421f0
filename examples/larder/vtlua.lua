return {
  mod = "builds/candidate/Larder.dll",
  sessions = { default = { client = {} } },
  sim = "sim.lua",
}
