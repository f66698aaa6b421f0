-- What the tests of vt.clr on the player share.
local clr = require "vt.clr"
local game = require("vt.session").use()
local G = clr.of(game.server)

local support = { clr = clr, game = game, G = G }

function support.new(type)
  return G.GameObject("specimen"):AddComponent(type)
end

-- Requires that fn fails, with each of the texts in its message or its fix.
function support.fails(fn, ...)
  local ok, err = pcall(fn)
  assert.is_false(ok)
  for _, text in ipairs { ... } do
    assert.truthy(tostring(err):find(text, 1, true), tostring(err))
  end
  return err
end

return support
