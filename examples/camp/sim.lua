-- What Camp.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.camp"] = function(mod)
    local parent = mod.version == "1.0.0"

    mod.patch("Terminal::InitTerminal")
    mod.command("camp_pitch", function(name)
      local player = mod.players()[1]
      if not (player and name) then return "ERROR: usage, as a player: camp_pitch <name>" end
      mod.spawn("bed", { x = player.x + 3, z = player.z }, { persistent = not parent })
      mod.custom_data("camp.name", name)
      return "OK: pitched"
    end)

    mod.patch("Player::OnSpawned(System.Boolean)")
    mod.on("spawn", function()
      if parent or not mod.custom_data("camp.name") then mod.custom_data("camp.name", "Nowhere") end
    end)
  end,
}
