-- What Stash.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.stash"] = function(mod)
    local parent = mod.version == "1.0.0"
    local range = mod.config("Stash", "Range", 10)

    mod.command("stash", function()
      local chest = mod.objects("piece_chest_wood", mod.players()[1], range())[1]
      if not chest then return "ERROR: no chest is near" end
      if not parent then mod.claim(chest.id) end
      mod.move_all(chest.id)
      return "OK: stashed"
    end)

    mod.command("stash_range", function(metres)
      mod.send("Stash_AskRange", metres)
      return "OK: asked"
    end)
    mod.rpc("Stash_AskRange", function(metres)
      if parent or mod.sender().admin then mod.send("Stash_Range", range(tonumber(metres))) end
      mod.log("a player asked for the range " .. metres)
    end)
    mod.rpc("Stash_Range", function(metres) range(tonumber(metres)) end)
    mod.on("peer_join", function() mod.send("Stash_Range", range()) end)
  end,
}
