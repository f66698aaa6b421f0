local list = { 3, 1, 2, 9 }
list[4] = nil
table.sort(list, nil)
assert(table.concat(list, " ") == "1 2 3")
table.sort(list, function(a, b) return a > b end)
table.insert(list, 1, 4)
assert(table.remove(list) == 1 and table.remove(list, 1) == 4 and table.concat(list, " ") == "3 2")
assert(select("#", table.remove({})) == 0 and not pcall(table.concat, { 1, {} }) and not pcall(table.sort, { 1, "a" }))
assert(select("#", unpack({ 1, nil, 3 })) == 3 and select("#", unpack({}, 1, 2)) == 2 and select(-1, 1, 2) == 2)
assert(table.maxn { [1e9] = true, 1 } == 1e9 and not pcall(unpack, {}, 1, 1e8))

local mixed, seen = { 1, 2, 3, x = 1, y = 2 }, 0
for key in pairs(mixed) do
  mixed[key] = nil
  seen = seen + 1 + 0 * #mixed
end
assert(seen == 5 and next(mixed) == nil)

local sparse = { [60000000] = "far" }
assert(#sparse == 0 and sparse[60000000] == "far")

-- Longer than the array part of a table.
local long = {}
for i = 1, 262200 do long[i] = "x" end
table.insert(long, "y")
assert(#long == 262201 and #table.concat(long) == 262201 and unpack(long, #long) == "y")
assert(select(2, ipairs(long)(long, 262200)) == "y" and table.remove(long) == "y" and #long == 262200)
