local function all(...)
  local parts = {}
  for i = 1, select("#", ...) do parts[i] = tostring((select(i, ...))) end
  return table.concat(parts, ",")
end
local function fails(text, ...)
  local ok, message = pcall(...)
  return not ok and message:find(text, 1, true)
end

assert(all(("x=12 y=7"):match("(%a)=(%d+)", 2)) == "y,7")
assert(all(("abc"):match("%d")) == "nil")
assert(all(("THE (quick) fox"):find("%f[%l]%a+")) == "6,10")
assert(all(("f(a(b)c)d"):match("%b()()")) == "9")
assert(("a-b_c d"):match("[%w-_]+") == "a-b_c")
assert(all(("say 'hi' now"):match("(['\"])(.-)%1")) == "',hi")
assert(all(("a.b"):find(".", 1, true)) == "2,2" and all(("ab"):find("", 10)) == "3,2")
assert(fails("malformed pattern", string.find, "a", "[a") and fails("malformed pattern", string.match, "a", "%"))

assert(all(("aaa"):gsub("a", "b", 0)) == "aaa,0" and all(("aaa"):gsub("^a", "b")) == "baa,1")
assert(all(("abc"):gsub("%w*", "-")) == "--,2" and all(("abc"):gsub("", "-")) == "-a-b-c-,4")
assert(("a b"):gsub("(%w) (%w)", "%2%%%1%0") == "b%aa b")
assert(("a b"):gsub("%w", { a = 1.5, b = false }) == "1.5 b" and ("ab"):gsub(".", string.upper) == "AB")
assert(fails("invalid capture index", string.gsub, "a", "a", "%2"))

local words = {}
for key, value in ("a=1, b=2"):gmatch("(%w+)=(%w+)") do words[#words + 1] = key .. value end
assert(all(unpack(words)) == "a1,b2")

assert(("%5.2f|%-4d|%03x|%g|%e|%c|%%"):format("1.005", 3.9, 255, 1e20, 1, 65) == " 1.00|3   |0ff|1e+20|1.000000e+00|A|%")
assert(("%4s|%.1s"):format("\195\169", "xy") == "  \195\169|x")
assert(loadstring(("return %q"):format('"\\\n\r\0'))() == '"\\\n\r\0')
assert(fails("number expected", string.format, "%d", "x") and fails("bad argument", string.format, "%s"))
assert(fails("invalid option", string.format, "%y", 1))

assert(all(("abc"):byte()) == "97" and all(("abc"):byte(-2, 10)) == "98,99" and not pcall(string.char, 256))
assert(("\233a"):upper() == "\233A" and ("\201A"):lower() == "\201a" and ("ab"):reverse() == "ba")
assert(("abc"):sub(-2) == "bc" and ("abc"):sub(3, 2) == "" and ("ab"):rep(2) == "abab" and ("ab"):rep(-1) == "")

local joins = setmetatable({}, { __concat = function(a, b) return type(a) == "table" and "<" .. b or a .. ">" end })
assert("a" .. 1 .. joins .. "b" .. 2 == "a1<b2" and "a" .. joins == "a>")
assert(fails("attempt to concatenate", function(missing) return "a" .. missing end))
