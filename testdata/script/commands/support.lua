-- Shared by the tests of commands and rules.
local support = {}

--- Requires that fn(...) raises an error of this kind which holds the text.
function support.raises(kind, text, fn, ...)
  local ok, err = pcall(fn, ...)
  assert(not ok, "no error, and expected: " .. text)
  assert(tostring(err):find(text, 1, true), "another error: " .. tostring(err))
  assert.equal(kind, err.kind)
  return err
end

local function commands(role)
  local all = {}
  for line in io.lines(os.getenv("VTLUA_SIM_RECORD")) do
    all[#all + 1] = line:match("^" .. role .. " %d+ command (%S+)")
  end
  return all
end

--- The names of the commands that the game received while fn ran.
function support.received(role, fn)
  local before = #commands(role)
  fn()
  return table.concat(commands(role), " ", before + 1)
end

--- A plan for the game that `operator NAME` started, and what that printed.
function support.attach_plan(name)
  local game = require("vt").json.decode(os.getenv(name or "GAME"))
  return { mode = "attach", port = game.port, pins = game.pins, character = game.character }, game
end

return support
