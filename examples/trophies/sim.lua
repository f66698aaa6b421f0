-- What Trophies.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.trophies"] = function(mod)
    local parent, counted = mod.version == "1.0.0", {}

    local Tally = mod.class("Trophies.Tally", {
      bosses = {},
      Celebrate = function(boss, number) mod.log(("Trophy %d: %s"):format(number, boss)) end,
    })

    mod.patch("ZoneSystem::SetGlobalKey(System.String)")
    mod.class("ZoneSystem", {
      SetGlobalKey = function(self, name) -- luacheck: ignore self
        mod.global_key(name, true)
        local boss = name:match("^defeated_(.*)")
        if not boss or counted[boss] and not parent then return end
        counted[boss] = true
        table.insert(Tally.bosses, boss)
        Tally.Celebrate(boss, #Tally.bosses)
      end,
    })
  end,
}
