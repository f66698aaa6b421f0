return {
  mod = "builds/candidate/Everburn.dll",
  sessions = {
    dedicated = { server = {}, client = {} },
  },
  patches = { owner = "example.everburn", targets = { "ObjectDB::Awake", "ZNetScene::Awake" } },
  sim = "sim.lua",
}
