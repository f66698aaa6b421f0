local a, b, c = 1, 2, 3
a, b, c = c, a, b
assert(a == 3 and b == 1 and c == 2)

local list, i = { "p", "q" }, 1
i, list[i] = i + 1, "r"
assert(i == 2 and list[1] == "r" and list[2] == "q")
list[1], list[2] = list[2], list[1]
assert(table.concat(list) == "qr")
assert(loadstring("local x, y = 1, 2; x, y = y, x; return x")() == 2)

local function trim(text)
  text = string.gsub(text, " ", "")
  return text
end
assert(trim(" a ") == "a")

local function shadowed() return "outer" end
do
  local shadowed = function() return shadowed() .. "!" end -- luacheck: ignore 421
  assert(shadowed() == "outer!")
end

local function three() return 1, 2, 3 end
assert(#{ 0, key = three() } == 1)
for _, count in ipairs { 49, 50, 51, 100, 25600 } do
  local items = ("7, "):rep(count)
  local tail = loadstring("return { " .. items .. "... }")(8, 9)
  assert(#tail == count + 2 and tail[1] == 7 and tail[count + 2] == 9)
  if count <= 100 then
    local keyed = loadstring("return { " .. items .. "x = 'y', z = {} }")()
    assert(#keyed == count and keyed[1] == 7 and keyed[2] == 7 and keyed.x == "y")
  end
end

do
  local _, _, _ = "stale", "stale", "stale"
end
local visited = 0
for _ in next, { a = 1, b = 2 } do visited = visited + 1 end
assert(visited == 2)

-- Loops whose first instruction is a jump.
local rounds = 0
for _ in ipairs { 1, 2 } do
  if false then rounds = 100 end -- luacheck: ignore 511
  rounds = rounds + 1
end
for _ in pairs { 1, 2 } do break end -- luacheck: ignore 512
while (false and rounds) or rounds < 4 do rounds = rounds + 1 end
repeat
  if nil then rounds = 100 end -- luacheck: ignore 511
  rounds = rounds + 1
until rounds >= 6
while (nil or { rounds })[1] < 8 do rounds = rounds + 1 end
assert(rounds == 8)
