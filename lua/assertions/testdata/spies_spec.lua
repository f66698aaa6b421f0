-- Each of these tests also passes under busted.
local match = require "luassert.match"

local function fails(body) assert.is_false((pcall(body))) end

describe("a spy", function()
  it("calls through, and counts", function()
    local forge = { smelt = function(ore, count) return ore .. " bar", count end }
    local s = spy.on(forge, "smelt")
    assert.spy(s).was_not.called()
    assert.same({ "tin bar", 2 }, { forge.smelt("tin", 2) })
    forge.smelt("iron")
    assert.spy(forge.smelt).was.called(2)
    assert.spy(s).was.called_at_least(2)
    assert.spy(s).was.called.at_most(2)
    assert.spy(s).was.called_more_than(1)
    assert.spy(s).was.called_less_than(3)
    assert.spy(s).was.called_with("tin", 2)
    assert.spy(s).was.returned_with("tin bar", 2)
    assert.equal("iron", s.calls[2].vals[1])
    for _, name in ipairs { "called", "called_at_most", "called_less_than" } do
      fails(function() assert.spy(s).was[name](1) end)
    end
    fails(function() assert.spy(s).was.called_at_least(3) end)
    fails(function() assert.spy(s).was.called_more_than(2) end)
    fails(function() assert.spy(s).was.called_with("tin") end)
    fails(function() assert.spy(s).was_not.called() end)
    assert.spy(s:clear()).was.called(0)
    assert.equal(s:revert(), forge.smelt)
    assert.is_function(forge.smelt)
  end)

  it("counts a call that raises", function()
    local s = spy.new(error)
    fails(function() s("cold") end)
    assert.spy(s).was.called_with("cold")
    assert.spy(s).was_not.returned_with()
  end)

  it("keeps arguments as they were at the call", function()
    local s, chest = spy.new(function() end), { items = { "wood" } }
    chest.itself = chest
    s(chest)
    chest.items[1] = "stone"
    assert.equal("wood", s.calls[1].vals[1].itself.items[1])
    assert.spy(s).was_not.called_with(chest)
    assert.spy(s).was.called_with(match.is_ref(chest))
    assert.spy(s).was_not.called_with(match.is_ref({}))
  end)
end)

describe("a stub", function()
  it("answers in place of the function", function()
    local boar = { feed = error }
    stub(boar, "feed", "full", nil, 3)
    assert.same({ "full", nil, 3 }, { boar.feed() })
    boar.feed.on_call_with("carrot", match._).returns("tame")
    boar.feed.on_call_with(match.is_string(), 1).invokes(string.upper)
    boar.feed.by_default.returns("hungry")
    assert.same({ "tame", "BERRY", "hungry" }, { boar.feed("carrot", 1), boar.feed("berry", 1), boar.feed("carrot") })
    assert.stub(boar.feed).was.called(4)
    boar.feed:revert()
    assert.equal(error, boar.feed)
  end)

  it("is taken back by a snapshot", function()
    local boar, snapshot = { feed = error }, assert:snapshot()
    stub(boar, "feed", function(food) return food end)
    assert.equal(1, boar.feed(1))
    snapshot:revert()
    assert.equal(error, boar.feed)
  end)
end)

describe("a mock", function()
  it("covers the functions of nested tables", function()
    local base = { size = math.abs, door = { open = error }, name = "base" }
    assert.equal(2, mock(base).size(-2))
    assert.spy(base.size).was.called_with(-2)
    assert.spy(mock.clear(base).size).was_not.called()
    assert.equal(math.abs, mock.revert(base).size)
    assert.is_nil(mock(base, true).door.open("quietly"))
    assert.stub(base.door.open).was.called_with("quietly")
    assert.equal(error, mock.revert(base).door.open)
  end)
end)

describe("a matcher", function()
  it("accepts one value and refuses another", function()
    assert:register("matcher", "above", function(_, arguments) return function(value) return value > arguments[1] end end)
    for _, case in ipairs {
      { match.is_number(), 1, "1" }, { match.is_not.string(), 1, "1" }, { match.falsy(), false, 0 }, { match.is_nil(), nil, false },
      { match.equal(1), 1, 2 }, { match.same { 1 }, { 1 }, { 2 } }, { match.near(10, 1), 11, 12 }, { match.is_unique(), { 1, 2 }, { 1, 1 } },
      { match.matches("^a+$"), "aa", "ab" }, { match.has_match(".", 1, true), "a.b", "ab" }, { match.is_not_above(5), 5, 6 },
      { match.all_of(match.is_number(), match.above(1)), 2, 1 }, { match.any_of(match.is_true(), match.is_table()), {}, 1 },
      { match.none_of(match.is_true(), match.is_table()), 1, {} },
    } do
      assert.is_true(case[1](case[2]))
      assert.is_false(case[1](case[3]))
    end
  end)
end)
