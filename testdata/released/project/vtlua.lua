-- The project. Paths start at this file, and `vtlua check` lists its problems.
---@type vt.Project
return {
  mod = "Plain.dll", -- a DLL, or a folder with its assets
  -- plugins = { "libs/Jotunn.dll" }, -- what the mod needs
  world = { seed = "Meadows1" },
  sessions = {
    default = { client = {} }, -- one client hosts the world
    -- dedicated = { server = {}, client = {} },
  },
}
