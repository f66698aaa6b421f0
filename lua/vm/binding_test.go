package vm_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

type door struct{ opened int }

type Place struct{ X float64 }

var doors = &vm.Class[*door]{
	Name: "door",
	Methods: map[string]func(*lua.LState, *door) int{"open": func(L *lua.LState, d *door) int {
		times := 1
		vm.Args(L, "open(times)", vm.Optional(&times))
		d.opened += times
		return 0
	}},
	Properties: map[string]func(*lua.LState, *door) any{"opened": func(_ *lua.LState, d *door) any { return d.opened }},
	String:     func(d *door) string { return fmt.Sprint("door ", d.opened) },
}

func house(t *testing.T) *vm.VM {
	front := &door{}
	v := open(t, vm.Options{Modules: []*vm.Module{{Name: "house", Fields: map[string]any{"json": vm.JSON}, Funcs: map[string]lua.LGFunction{
		"front": func(L *lua.LState) int { return vm.Return(L, doors.New(L, front)) },
		"knock": func(L *lua.LState) int {
			var d *door
			var options struct {
				Wait time.Duration
				Then *lua.LFunction
			}
			var words []string
			vm.Args(L, "knock(door, options, ...)", &d, vm.Optional(&options), vm.Rest(&words))
			return vm.Return(L, d == front, options.Wait, options.Then, words)
		},
		"fail": func(L *lua.LState) int {
			return vm.Done(L, fault.At("roof", fault.New(fault.Support, "leaks").WithFix("mend it").WithData("readings", []Place{{2}})))
		},
		"within": func(L *lua.LState) int {
			return vm.Result(L)(vm.Of(L).Call(vm.Context(L), L.Get(1)))
		},
		"survey": func(L *lua.LState) int {
			return vm.Return(L, struct {
				Place
				WorldUID, Small int64
				Took            time.Duration
				Absent          *Place
				None            []string
				Raw             json.RawMessage
				Other           string `lua:"renamed"`
				Secret          string `lua:"-"`
			}{Place{1}, 1<<53 + 1, 7, 1500 * time.Millisecond, nil, nil, []byte(`{"camelCase":[-9007199254740993,0.5]}`), "r", "s"})
		},
	}}}})
	passes(t, v, "house = require 'house'; door = house.front(); json = house.json")
	return v
}

func TestModulesAndClasses(t *testing.T) {
	v := house(t)
	passes(t, v, `
		door:open() door:open(2)
		assert(door.opened == 3 and tostring(door) == "door 3" and door == house.front() and getmetatable(door) == "door")
		local same, wait, after, words = house.knock(door, {wait = 2, ["then"] = print}, "a", "b")
		assert(same and wait == 2 and after == print and words[2] == "b")
		local names = {} for name in pairs(json) do names[#names + 1] = name end
		assert(table.concat(names, " ") == "decode encode")`)
	for source, text := range map[string]string{
		"house.knok()":                       "a.lua:1: house has no \"knok\"\n  fix: did you mean knock?",
		"house.knock = 1":                    "house is read-only",
		"door.opened = 1":                    "door is read-only",
		"door.open()":                        "write a colon, as in door:open(...)",
		"door:open(1.5)":                     "a.lua:1: open: times: must be a whole number",
		"door:open(1, 2)":                    "open: argument 2: is one too many",
		"house.knock()":                      "knock: door: is missing or nil",
		"house.knock({})":                    "knock: door: must be a door",
		"house.knock(io.stdout)":             "knock: door: must be a door",
		"house.knock(door, {wiat = 1})":      "knock: options: wiat: unknown field\n  fix: did you mean wait?",
		"house.knock(door, {['then'] = {}})": "knock: options: then: must be a function",
		"house.knock(door, nil, 'a', true)":  "knock: argument 4: must be a string",
	} {
		fails(t, v, source, fault.Invalid, text)
	}
	if name, members := vm.Members(v.L.GetGlobal("door")); name != "door" || !slices.Equal(members, []string{"open", "opened"}) {
		t.Error(name, members)
	}
}

func TestErrorObjects(t *testing.T) {
	v := house(t)
	passes(t, v, `local _, e = pcall(house.fail)
		assert(e.kind == "support" and e.message == "roof: leaks" and e.fix == "mend it" and e.readings[1].x == 2 and e.other == nil)
		assert(tostring(e) == "a.lua:1: roof: leaks\n  fix: mend it" and "<" .. e .. ">" == "<" .. tostring(e) .. ">")
		assert(e:match("roof: (%a+)") == "leaks" and string.find(e, "mend"))`)
	_, err := eval(t.Context(), v, "house.within(function()\nlocal _, e = pcall(house.fail)\nerror(e) end)")
	if e := fault.From(err); e.Kind != fault.Support || e.Where != "a.lua:2: roof" {
		t.Errorf("through a binding's own call: %#v", e)
	}
	passes(t, v, "local n = 0; local function add() n = n + 1 end; pcall(house.within, error); add(); assert(n == 1)")
}

func TestConversions(t *testing.T) {
	v := house(t)
	passes(t, v, `
		assert(json.encode(house.survey()) == '{"x":1,"world_uid":"9007199254740993","small":7,"took":1.5,"none":[],' ..
			'"raw":{"camelCase":["-9007199254740993",0.5]},"renamed":"r"}')
		assert(json.encode{z = "<", a = {true}} == '{"z":"<","a":[true]}' and json.encode(nil) == "null")
		assert(json.decode('\239\187\191{"a": null, "b": 1e3}').b == 1000)`)
	for source, text := range map[string]string{
		"json.encode{a = {1, nil, 3}}": "a: the list has a hole",
		"json.encode{1, x = 2}":        "mixes list items and named fields (x)",
		"json.encode{[0.5] = 1}":       "the table has the key 0.5",
		"json.encode{f = print}":       "f: a function is not data",
		"json.encode{door}":            "[1]: a userdata is not data",
		"json.encode(0/0)":             "JSON has no nan",
		"json.decode('{')":             "json.decode: line 1: not valid JSON",
	} {
		fails(t, v, source, fault.Invalid, text)
	}
}

func TestPretty(t *testing.T) {
	v := house(t)
	for source, want := range map[string]string{
		`return {2, 1, b = door, a = "é\27\255\n", ["x y"] = 0.1 + 0.2}`: `{ 2, 1, a = "é\027\255\n", b = <door 0>, ["x y"] = 0.30000000000000004 }`,
		`local t = {[3] = json} t.me = t return t`:                       `{ [3] = <module vt.json>, me = <cycle> }`,
	} {
		if values, err := eval(t.Context(), v, source); err != nil || vm.Pretty(values[0]) != want {
			t.Errorf("%s: %v %s", source, err, vm.Pretty(values[0]))
		}
	}
	values, _ := eval(t.Context(), v, "local t = 1 for _ = 1, 50 do t = {t, t, t, t, t, t} end return t")
	if size := len(vm.Pretty(values[0])); size > 20_000 {
		t.Errorf("%d bytes", size)
	}
}
