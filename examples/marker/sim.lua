-- What Marker.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.marker"] = function(mod)
    mod.patch("Terminal::InitTerminal")
    mod.command("marker_place", function(x, z)
      if not (tonumber(x) and tonumber(z)) then return "ERROR: usage: marker_place <x> <z>" end
      -- The parent build, 1.0.0, replies and places nothing.
      if mod.version ~= "1.0.0" then mod.spawn("wood_pole2", { x = x, z = z }) end
      return ("OK: marked %s %s"):format(x, z)
    end)
    mod.command("marker_count", function()
      return "OK: markers count=" .. #mod.objects("wood_pole2")
    end)
  end,
}
