return {
  mod = "builds/candidate/Camp.dll",
  patches = { owner = "example.camp", targets = { "Terminal::InitTerminal", "Player::OnSpawned" } },
  sim = "sim.lua",
}
