package vm_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

func TestTablesForgetWhatTheyOnceHeld(t *testing.T) {
	const emptied = "for i = 1, n do t[i] = i end for i = 1, n do t[i] = nil end "
	for _, source := range []string{
		"t.first = 1 for i = 1, n do t['k' .. i] = i for _ in pairs(t) do end t['k' .. i] = nil end",
		"t[1] = 1 for i = 2, n do t[i] = i for _ in pairs(t) do end t[i] = nil assert(#t == 1) end",
		"for i = 1, n do local key = {} t[key] = i for _ in pairs(t) do end t[key] = nil end",
		"for i = 1, n do t['k' .. i] = i end while next(t) do t[next(t)] = nil end",
		"for i = 1, n do t[i] = i end while next(t) do t[next(t)] = nil end",
		emptied + "for _ = 1, n do assert(#t == 0) end",
		emptied + "for i = 1, n do table.insert(t, i) table.insert(t, 1, i) table.remove(t, 1) table.remove(t) end",
	} {
		const n = 20_000
		steps := 0
		lua.Steps = &steps
		passes(t, open(t, vm.Options{}), fmt.Sprint("local n, t = ", n, ", {} ", source))
		lua.Steps = nil
		// A search passes a few blocks of 64, whatever the size. One over all keys would average 10,000 steps.
		if steps < n || steps > 2000*n {
			t.Errorf("%s\n%d steps for each key", source, steps/n)
		}
	}
}

func TestTablesAgreeWithAPlainModel(t *testing.T) {
	passes(t, open(t, vm.Options{}), `
		math.randomseed(1)
		local t, list, fields = {}, {}, {} -- false stands for nil in the models
		for i = 1, 9000 do list[i] = false end
		for round = 1, 60 do
			for _ = 1, 40 do
				local i, key = math.random(round % 2 == 0 and 200 or 8000), "k" .. math.random(300)
				t[i], list[i], t[key], fields[key] = i, i, key, key
			end
			local at = math.random(#t)
			assert((table.remove(t, at) or false) == table.remove(list, at))
			local items, named, highest, last = 0, 0, 0, 0
			for i, value in ipairs(list) do if value then items, highest = items + 1, i end end
			for _, value in pairs(fields) do if value then named = named + 1 end end
			assert(#t == highest)
			for key, value in pairs(t) do
				local model = fields
				if type(key) == "number" then assert(key > last) model, items, last = list, items - 1, key else named = named - 1 end
				assert(model[key] == value)
				if math.random(10) > 1 then t[key], model[key] = nil, false next(t) end
			end
			assert(items == 0 and named == 0)
		end`)
}

func TestALongListCanBeFilledFromItsEnd(t *testing.T) {
	passes(t, open(t, vm.Options{}), `
		local t, n, count = { name = "long" }, 2^18 + 100, 0
		for i = n, 1, -1 do t[i] = i end
		for key, value in pairs(t) do count = count + 1 assert(key == (count > n and "name" or count) and t[key] == value) end
		assert(count == n + 1 and #t == n and table.remove(t, n - 50) == n - 50 and t[n - 1] == n and t[n] == nil and #t == n - 1)`)
}

func TestALoopMayRenameKeys(t *testing.T) {
	passes(t, open(t, vm.Options{}), `
		local t, renamed = {}, 0
		for i = 1, 100 do t["aaaa" .. i] = i end
		for key, value in pairs(t) do
			if key:find("^a") then t[key] = nil t[key:sub(2)] = value renamed = renamed + 1 end
		end
		assert(renamed == 400 and t["100"] == 100)`)
}

func allocated(work func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	work()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestACaughtErrorTakesNoNewThread(t *testing.T) {
	v := open(t, vm.Options{})
	for _, body := range []string{"error('no')", "return t.x"} {
		source := "local t; local function f() " + body + " end for _ = 1, 2000 do assert(not pcall(f)) end"
		if each := allocated(func() { passes(t, v, source) }) / 2000; each > 4000 {
			t.Errorf("%s takes %d bytes each time", body, each)
		}
	}
	passes(t, v, `
		local counters = {}
		for i = 1, 3 do pcall(function() local n = i counters[i] = function() n = n + 10 return n end error("no") end) end
		pcall(function() local a, b, c = 0, 0, 0 assert(counters[1]() == 11 and a + b + c == 0) end)
		assert(counters[1]() == 21 and counters[2]() == 12 and counters[3]() == 13)`)
}

// With a search for each constant, this would take minutes.
func TestALargeDataFileCompiles(t *testing.T) {
	var source strings.Builder
	for i := range 100_000 {
		fmt.Fprintf(&source, "'n%d', ", i)
	}
	passes(t, open(t, vm.Options{}), "local t = {"+source.String()+"} assert(#t == 100000 and t[100000] == 'n99999')")
}

func TestCompilingEndsWithTheContext(t *testing.T) {
	v := open(t, vm.Options{})
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	var compiling error
	_, _ = v.Call(ctx, v.L.NewFunction(func(*lua.LState) int {
		cancel(fault.New(fault.Timeout, "out of time"))
		_, compiling = v.LoadString("a.lua", "return 1")
		return 0
	}))
	if !fault.Is(compiling, fault.Timeout) {
		t.Error(compiling)
	}
}
