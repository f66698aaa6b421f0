-- What Larder.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.larder"] = function(mod)
    local range = mod.version == "1.0.0" and math.sqrt(10) or 10 -- the parent build falls short
    mod.supply(function() return mod.objects("piece_chest_wood", mod.players()[1], range) end)
  end,
}
