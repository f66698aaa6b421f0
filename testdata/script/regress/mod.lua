-- A mod whose two builds differ in each way that a comparison tells apart.
return {
  ["example.marker"] = function(mod)
    local parent = mod.version == "1.0.0"
    local limit = mod.config("General", "Limit", 10)
    mod.command("build", function() return "OK: " .. (parent and "parent" or "candidate") end)
    mod.command("limit", function() return "OK: limit=" .. limit() end)
    mod.command("refuse_on_parent", function() return parent and "ERROR: code=old no" or "OK: done" end)
    mod.command("crash_on_parent", function()
      if parent then mod.crash(7) end
      return "OK: done"
    end)
    mod.command("place", function()
      mod.spawn("wood_pole2", { x = 1, z = 1 })
      return "OK: count=" .. #mod.objects("wood_pole2")
    end)
    mod.command("warn", function(...)
      mod.log(table.concat({ ... }, " "), "Warning")
      return "OK: warned"
    end)
  end,
}
