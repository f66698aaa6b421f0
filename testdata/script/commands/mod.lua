-- What Marker.dll does in the tests of commands and rules. Each probe_add leaves
-- an effect in the game's record, so a test can tell received from run.
return {
  ["example.marker"] = function(mod)
    local added, polls = 0, 0
    mod.command("probe_add", function(tag)
      added = added + 1
      mod.global_key("ran_" .. tag, true)
      return "OK: added count=" .. added .. " tag=" .. tag
    end)
    mod.command("probe_count", function() return "OK: probes count=" .. added end)
    mod.command("probe_polls", function()
      polls = polls + 1
      return "OK: polls count=" .. polls
    end)
    mod.command("probe_say", function(...) return (table.concat({ ... }, " "):gsub(" / ", "\n")) end)
    mod.command("probe_quiet", function() end)
    mod.command("probe_cheat", function() return "OK: cheated" end, { cheat = true })
    mod.command("probe_log", function(...) mod.log(table.concat({ ... }, " "), "Info") end)
    mod.command("probe_kick", function() mod.kick() end)
    mod.extension("probe/echo", function(...) return { source = "echo", complete = true, theWords = { ... } } end, { read_only = true })
    mod.extension("probe/partial", function() return { source = "partial", complete = false, reason = "still loading" } end, { read_only = true })
    mod.extension("probe/vague", function() return { source = "vague", complete = "perhaps" } end, { read_only = true })
    mod.extension("probe/fail", function() return nil, "no_luck", "It did not work." end)
    mod.extension("probe/add", function()
      added = added + 1
      return { count = added }
    end)
  end,
}
