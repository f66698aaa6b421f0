-- What Everburn.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.everburn"] = function(mod)
    if mod.version == "1.0.0" and mod.role == "server" then return end -- the parent build

    mod.patch("ZNetScene::Awake", { kind = "prefix" })
    mod.patch("ObjectDB::Awake")
    mod.item("EverburnTorch")
    mod.recipe("Recipe_EverburnTorch", { item = "EverburnTorch", resources = { Wood = 1, Resin = 20 } })
  end,
}
