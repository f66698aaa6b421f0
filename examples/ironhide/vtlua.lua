return {
  mod = "builds/candidate/Ironhide.dll",
  sessions = { default = { server = {}, client = {} } },
  sim = "sim.lua",
}
