-- This file also passes under busted.
local seen = {}
local function note(text) return function() seen[#seen + 1] = text end end

describe("hooks", function()
  setup(note "setup")
  lazy_setup(note "lazy")
  before_each(note "before1")
  before_each(note "before2")
  after_each(note "after1")
  after_each(note "after2")
  teardown(note "teardown")
  lazy_teardown(note "lazy_teardown")
  context("inner", function()
    note "body"()
    strict_setup(note "inner_setup")
    before_each(note "inner_before")
    after_each(note "inner_after")
    strict_teardown(note "inner_teardown")
    spec("runs", function()
      finally(note "finally")
      note "test"()
    end)
  end)
  describe("without tests", function()
    lazy_setup(note "never")
    lazy_teardown(note "never")
    setup(note "strict")
  end)
end)

test("hooks ran in order", function()
  assert.equal("setup body inner_setup lazy before1 before2 inner_before test finally inner_after after1 after2 inner_teardown "
    .. "strict lazy_teardown teardown", table.concat(seen, " "))
end)

insulate("insulated", function()
  _G.private, package.loaded.private = 1, 1
  it("sees its own", function() assert.equal(1, _G.private) end)
end)

it("insulation has ended", function() assert.is_nil(_G.private or package.loaded.private) end)
