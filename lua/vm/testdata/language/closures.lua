local count = 0
local function add() count = count + 1 end
assert(not pcall(error))
assert(not xpcall(function() return {} + 1 end, tostring))
add()
assert(count == 1)

local escaped
xpcall(function()
  local kept = "kept"
  escaped = function() return kept end
  error("out")
end, tostring)
assert(pcall(function(...) return ... end, 1, 2, 3, 4, 5))
assert(escaped() == "kept")

for n = 1, 3 do
  if n == 2 then
    local inner = n
    escaped = function() return inner end
    break
  end
end
local function overwrite(...) return ... end
overwrite(9, 9, 9, 9, 9, 9, 9, 9)
assert(escaped() == 2)

local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end
assert(depth(10000) == 10000)
local function countdown(n) if n == 0 then return "done" end return countdown(n - 1) end
assert(countdown(50000) == "done")

local sandboxed = loadstring("return #name .. 7 % 4")
assert(setfenv(sandboxed, { name = "abc" })() == "33")
