-- For the scripts that stage a regression's inputs from Lua.
local vt = require "vt"
local dll, hash = os.getenv("DLL") .. "/", ("ab"):rep(32)

local function inputs()
  local file = assert(io.open("regression.json"))
  local read = vt.json.decode(file:read("*a"))
  file:close()
  local arms = read.mod.arms
  arms.parent.name, arms.candidate.name = "parent", "candidate"
  read.mod.arms = { arms.parent, arms.candidate }
  return read
end

local function pinned(name)
  local file = require("vt.session").pinned_file { source = dll .. name, sha256 = hash }
  return { file = dll .. name, sha256 = tostring(select(2, pcall(file.verified, file))):match("SHA256 (%x+)") }
end

local function refuses(it, cases, try)
  for want, change in pairs(cases) do
    it(want, function()
      local given = inputs()
      change(given)
      local ok, err = pcall(try, given)
      assert.is_false(ok)
      assert.matches(want, tostring(err), 1, true)
    end)
  end
end

return { hash = hash, inputs = inputs, pinned = pinned, refuses = refuses }
