local sum = 0
for i = "1", " 3 ", "0x1" do sum = sum + i assert(type(i) == "number") end
for i = 1, "010" do sum = sum + i end
assert(sum == 61)
assert(select(2, pcall(function() for _ = 1, "many" do assert(false) end end)):find("'for' limit must be a number"))
assert(select("2", "a", "b") == "b" and select("-1", "a", "b") == "b" and select("#") == 0 and not pcall(select, "x"))
assert(math.ldexp("1", "3") == 8 and -"010" == -10 and "7" % "4" == 3 and not pcall(function() return "1_0" + 1 end))
assert(math.modf(1 / 0) == 1 / 0 and select(2, math.modf(1 / 0)) == 0 and select(2, math.modf(-2.5)) == -0.5)

assert(os.date("!%u %w %U %W %V %G %g %C", 1609632000) == "7 0 01 00 53 2020 20 20") -- a Sunday, in the last week of the year before
assert(os.time { year = "2020", month = "08", day = 9 } == os.time { year = 2020, month = 8, day = 9, hour = 12 })
assert(not pcall(os.time, { year = 2020 }) and os.difftime("5") == 5)

local t = {}
assert(rawset(t, "a", 1) == t and not pcall(next, t, "absent"))
assert(table.foreach(t, function(key) return key end) == "a" and table.foreachi({ 4, 5 }, math.max) == 4) -- luacheck: ignore 143

local strings = getmetatable("")
assert(next(strings) == "__index" and next(strings, "__index") == nil)
strings.__mod = function(format, value) return format:format(value) end
strings.__add = function(a, b) return a .. b end
strings.__unm = string.reverse
strings.__concat = function() return "joined" end
assert("%d!" % 3 == "3!" and "7" % 4 == 3 and "a" + 1 == "a1" and "1" + 1 == 2 and -"ab" == "ba" and -"1" == -1 and "a" .. {} == "joined")
