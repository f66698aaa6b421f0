-- The simulated mods of the scripts that try every call of vt.world.
return {
  ["test.library"] = function(mod)
    mod.patch("Player::Awake", { kind = "prefix" })
    mod.patch("ZNet::Awake")
  end,
  ["test.plain"] = function(mod)
    mod.patch("Player::Awake")
    mod.config("1 - General", "Max size+ (100%) é", 1.5)
    mod.item("PlainBlade")
    mod.status_effect("PlainRush")
    mod.piece("PlainTable", { resources = { Wood = 4 } })
    mod.recipe("Recipe_PlainBlade", { item = "PlainBlade", amount = 2, station = "piece_workbench", resources = { Wood = 3 } })
    mod.recipe("Recipe_Broken", { item = "PlainBlade", resources = { Unobtainium = 1 } })
    mod.prefab("old crate", { container = true })
    if mod.role == "server" then mod.prefab("ServerOnly") end
    mod.command("crate", function(x, z) mod.spawn("old crate", { x = x, z = z }, { items = { Wood = 12 } }) return "OK" end)
    mod.command("key", function() mod.global_key("Plain_Level", 3) return "OK" end)
    mod.command("remember", function()
      for key, value in pairs { ["plain a"] = "1", ["plain b"] = "2", other = "3" } do mod.custom_data(key, value) end
      return "OK"
    end)
    mod.static("Plain.Api.Echo", function(value) return value end)
    mod.static("Plain.Api.Count", function(...) return select("#", ...) end)
    mod.static("Plain.Api.Range", function(n) local list = {} for i = 1, n do list[i] = i end return list end)
    mod.static("Plain.Api.Prices", { ["a => b"] = 1, c = 2 })
  end,
}
