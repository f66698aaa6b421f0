local function line_of(...) return tonumber(select(2, pcall(...)):match(":(%d+):")) end
local function blame() error("mine", 2) end
assert(line_of(function() error("here") end) == 3)
assert(line_of(function()
  blame()
end) == 5)
assert(line_of(function() assert(false) end) == 7)
assert(select(2, pcall(error, "bare")) == "bare" and select(2, pcall(function() error("100%", 0) end)) == "100%")

local object = {}
assert(select(2, pcall(error, object)) == object)
assert(select("#", pcall(error)) == 2 and select("#", pcall(function() return nil, nil end)) == 3)
assert(select(2, xpcall(function() error("x", 0) end, function(e) return e .. "!" end)) == "x!")
assert(select(2, xpcall(function() error("x") end, debug.traceback)):find("errors.lua:14", 20, true))
assert(select(2, pcall(function() object.absent() end)):find("'absent'"))

local function endless() return 1 + endless() end
assert(select(2, pcall(endless)):find("stack overflow"))
assert(debug.getinfo(1).currentline == 19 and debug.getinfo(blame).linedefined == 2)
assert(not pcall(setmetatable, "text", {}))
