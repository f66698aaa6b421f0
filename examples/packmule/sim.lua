-- What Packmule.dll and Ironback.dll do, for `--sim`: the simulator cannot run a DLL.
local BASE = 300
local postfixes = {}

-- Harmony runs the postfixes of one method in the order in which their plugins loaded.
local function after_max_carry_weight(mod, postfix)
  mod.patch("Player::GetMaxCarryWeight")
  table.insert(postfixes, postfix)
  mod.static("Player.m_localPlayer.GetMaxCarryWeight", function()
    local weight = BASE
    for _, change in ipairs(postfixes) do weight = change(weight) end
    return weight
  end)
end

---@type sim.Script
return {
  ["example.ironback"] = function(mod)
    after_max_carry_weight(mod, function(weight) return weight + 100 end)
  end,

  ["example.packmule"] = function(mod)
    local parent = mod.version == "1.0.0"
    after_max_carry_weight(mod, function(weight) return (parent and BASE or weight) + 150 end)
    if not parent then mod.patch("Vagon::SetMass(System.Single)", { kind = "prefix" }) end
  end,
}
