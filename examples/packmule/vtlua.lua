return {
  mod = "builds/candidate/Packmule.dll",
  sessions = {
    default = { client = {} },
    with_ironback = { client = { plugins = { "libs/Ironback.dll" } } },
  },
  patches = { owner = "example.packmule", targets = { "Player::GetMaxCarryWeight", "Vagon::SetMass" } },
  sim = "sim.lua",
}
