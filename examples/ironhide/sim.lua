-- What Ironhide.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.ironhide"] = function(mod)
    if mod.version == "1.0.0" then -- the parent build
      mod.prefab("Ironhide", { health = 80, damage = 10, drops = { LeatherScraps = 1 } })
    else
      mod.prefab("Ironhide", { health = 80, damage = 10, drops = { Iron = 2 }, resistances = { pierce = 0.5 } })
    end
  end,
}
