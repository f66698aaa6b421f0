local outer
outer = coroutine.create(function(a, b)
  local c, d = coroutine.yield(a + b)
  assert(c == "only" and d == nil and coroutine.running() == outer)
  assert(coroutine.wrap(function() return coroutine.status(outer) end)() == "normal")
  return coroutine.yield()
end)
assert(select(2, coroutine.resume(outer, 1, 2)) == 3 and coroutine.status(outer) == "suspended")
assert(select("#", assert(coroutine.resume(outer, "only"))) >= 1)
assert(select(3, coroutine.resume(outer, "x", "y")) == "y" and coroutine.status(outer) == "dead")
assert(select(2, coroutine.resume(outer)) == "cannot resume dead coroutine" and coroutine.running() == nil)

local sum = 0
for n in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i) end end) do sum = sum + n end
assert(sum == 6)

local failing = coroutine.wrap(function() error(outer) end)
assert(select(2, pcall(failing)) == outer and select(2, pcall(failing)):find("dead coroutine"))

local ok, message = coroutine.wrap(function() return pcall(coroutine.yield) end)()
assert(not ok and message:find("attempt to yield across"))
assert(not pcall(coroutine.yield))

coroutine.wrap(function() coroutine.yield() end)() -- left suspended
