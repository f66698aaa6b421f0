return {
  mod = "Plain.dll",
  sim = "sim.lua",
  sessions = {
    default = { client = {} },
    dedicated = { server = {}, client = {} },
    headless = { server = {} },
    three = { server = {}, clients = { { admin = true }, {}, {} } },
    menu = { client = { start = "menu" } },
    unjoined = { server = {}, client = { start = "menu" } },
  },
}
