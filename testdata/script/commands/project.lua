-- The vtlua.lua of the tests of commands and rules.
return {
  mod = "Marker.dll",
  sim = "mod.lua",
  read_only = { "probe_count", "probe_polls" },
  sessions = {
    default = { client = {} },
    dedicated = { server = {}, client = {} },
    headless = { server = {} },
    menu = { client = { start = "menu" } },
  },
}
