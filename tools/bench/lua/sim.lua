-- A mod with a counter. Its patches, items and settings grow with the world: one for each 50 objects.
local extras = (tonumber(os.getenv("VTLUA_SIM_OBJECTS")) or 0) / 50

---@type sim.Script
return {
  ["test.plain"] = function(mod)
    local total = 0
    local function add(n)
      total = total + tonumber(n)
      return total
    end
    mod.command("plain_add", function(n) return "OK: total=" .. add(n) end)
    mod.extension("test.plain/add", function(n) return { total = add(n) } end)

    for i = 1, extras do
      mod.patch("Player::Method" .. i)
      mod.item("PlainItem" .. i)
      mod.config("General", "Key" .. i, i)
    end
    mod.prefab("plain_crate", { container = true })
    mod.command("plain_fill", function()
      for i = 1, extras do
        mod.spawn("plain_crate", { x = i % 30, z = 100 + i / 30 }, { items = { Wood = 12 } })
        mod.global_key("plain_key" .. i, i)
        mod.custom_data("plain_data" .. i, tostring(i))
      end
      return "OK"
    end)
    mod.command("plain_populate", function()
      for i = 1, extras do
        for _, prefab in ipairs { "Deer", "Flint", "sapling_carrot" } do mod.spawn(prefab, { x = i % 30, z = 10 + i / 30 }) end
      end
      return "OK"
    end)
    mod.static("Plain.Api.Range", function(count)
      local list = {}
      for i = 1, count do list[i] = i end
      return list
    end)
  end,
}
