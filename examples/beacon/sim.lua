-- What Beacon.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.beacon"] = function(mod)
    local fire = "fire_pit"
    if mod.version == "1.0.0" then -- the parent build
      fire = "BeaconFire"
      mod.patch("ZNetScene::Awake", { kind = "prefix" })
      mod.prefab(fire)
    end

    mod.patch("Terminal::InitTerminal")
    mod.command("beacon_light", function(x, z)
      if not (tonumber(x) and tonumber(z)) then return "ERROR: usage, in a world: beacon_light <x> <z>" end
      mod.spawn(fire, { x = x, z = z })
      return "OK: lit"
    end)
  end,
}
