-- Does one kind of work, under vtlua or lua5.1: growth.lua NAME SIZE
local name, n = arg[1], tonumber(arg[2])
local t, works = {}, {}

function works.rows()
  for i = 1, n do t[i] = ('{ name = "item%d", weight = %d },'):format(i, i % 50) end
  assert(#assert(loadstring("return {" .. table.concat(t, "\n") .. "}"))() == n)
end

local function churn(key)
  t.first = true
  for i = 1, n do
    local count = 0
    t[key(i)] = true
    for _ in pairs(t) do count = count + 1 end
    t[key(i)] = nil
    assert(count == 2)
  end
end

function works.names() churn(tostring) end
function works.numbers() churn(tonumber) end

function works.length()
  for i = 1, n do t[i] = i end
  for i = 1, n do t[i] = nil end
  for _ = 1, n do assert(#t == 0) end
end

function works.errors()
  local function fail() error("no") end
  for _ = 1, n do assert(not pcall(fail)) end
end

works[name]()
