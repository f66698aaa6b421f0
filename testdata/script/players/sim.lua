-- What the mod of the scripts in this folder does.
return {
  ["example.marker"] = function(mod)
    local limit = mod.config("Rules", "Limit", 1, { sync = true })
    mod.lock_config()
    mod.command("limit", function(value) return tostring(value and limit(tonumber(value)) or limit()) end)
    mod.command("am_admin", function() return tostring(mod.is_admin()) end)

    local answer = "none"
    mod.rpc("ask", function() mod.reply("answer", tostring(mod.sender().admin)) end)
    mod.rpc("answer", function(text) answer = text end)
    mod.command("ask", function() answer = "none"; mod.send("ask"); return "asked" end)
    mod.command("answer", function() return answer end)

    local function pole() return mod.objects("wood_pole2")[1] end
    mod.command("pole", function() return pole() and ("owned=%s note=%s"):format(tostring(pole().owned), pole().data.note or "") or "unknown" end)
    mod.command("note", function(text) mod.store(pole().id, "note", text); return "noted" end)
    mod.command("claim", function() return tostring(mod.claim(pole().id)) end)
    mod.command("complain", function() mod.log("NullReferenceException: on purpose", "error"); return "logged" end)
    mod.command("die", function() mod.after(0, mod.crash); return "dying" end)
  end,
}
