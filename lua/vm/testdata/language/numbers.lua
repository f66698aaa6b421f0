for text, number in pairs { ["1E-05"] = 0.00001, ["010"] = 10, [" 0x1F "] = 31, [".5"] = 0.5, ["-3."] = -3 } do
  assert(tonumber(text) == number and text + 0 == number and math.max(text) == number, text)
end
for _, text in ipairs { "", "1e", "1_000", "0b1", "1 2", "0x" } do assert(tonumber(text) == nil, text) end
assert(tonumber("ff", 16) == 255 and tonumber("9", 8) == nil and tonumber({}) == nil)
assert(0012 == 12 and 0xff == 255 and 1e309 == math.huge)
assert(loadstring("return 1e+ ") == nil)

for text, number in pairs {
  ["7654321.5"] = 7654321.5, ["0.3"] = 0.1 * 3, ["1e+15"] = 1e15, ["1e-05"] = 0.00001, ["33.333333333333"] = 100 / 3, inf = math.huge,
} do
  assert(tostring(number) == text and number .. "" == text and table.concat { number } == text and ("%s"):format(number) == text, text)
end

assert(-5 % 3 == 1 and 5 % -3 == -1 and 5 % 0.1 == 0 and math.fmod(-5, 3) == -2)
local object = setmetatable({}, { __mod = function() return "mod" end, __add = function() return "add" end })
assert(object % 2 == "mod" and "1" + object == "add" and -"2" == -2)

math.randomseed(5)
local first = math.random(1e6)
math.randomseed(5)
assert(math.random(1e6) == first and not pcall(math.random, 2, 1))

assert(os.date("!%x %X %j %a %w %%", 40 * 86400 + 5) == "02/10/70 00:00:05 041 Tue 2 %")
assert(os.date("!*t", 40 * 86400).yday == 41)
