-- What LongDay.dll does, for `--sim`: the simulator cannot run a DLL.
---@type sim.Script
return {
  ["example.longday"] = function(mod)
    local networked = mod.version ~= "1.0.0" and mod.version ~= "0.9.0" -- the parent and the old build are not

    mod.config("Day", "Minutes", 45, { sync = networked })
    mod.patch("EnvMan::FixedUpdate", { kind = "prefix" })
    if networked then
      mod.patch("ZNet::OnNewConnection(ZNetPeer)", { kind = "prefix" })
      mod.patch("ZNet::RPC_PeerInfo(ZRpc,ZPackage)", { kind = "prefix" })
      mod.patch("ZNet::OnDestroy")
      mod.require_same_version()
    end
  end,
}
