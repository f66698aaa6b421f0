package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

func (e *Env) evidenceModule() *vm.Module {
	return &vm.Module{Name: "vt.evidence", Funcs: map[string]lua.LGFunction{
		"step": func(L *lua.LState) int {
			var name string
			var fn *lua.LFunction
			vm.Args(L, "step(name, fn)", &name, &fn)
			if round := run.In(vm.Context(L)).Round; round != "" {
				name = round + ": " + name
			}
			file, line := vm.Caller(L)
			step := report(L).Begin(evidence.Scenario, name, evidence.StepOptions{File: file, Line: line})
			results, err := vm.Of(L).CallTest(vm.Context(L), fn)
			if reason, pending := runner.Pending(err); pending {
				step.Skip(reason)
			}
			vm.Check(L, step.End(err))
			return push(L, results)
		},
		"write": func(L *lua.LState) int {
			var name string
			var value lua.LValue
			vm.Args(L, "write(name, value)", &name, &value)
			data, err := vm.Data(value)
			vm.Check(L, fault.At("write: value", err))
			return vm.Result(L)(run.In(vm.Context(L)).WriteJSON(name, false, data))
		},
		"note": func(L *lua.LState) int {
			var key string
			var text lua.LValue
			vm.Args(L, "note(key, text)", &key, &text)
			report(L).Note(key, vm.ToString(L, text))
			return 0
		},
		"screenshot": func(L *lua.LState) int {
			var client *Handle
			var name string
			vm.Args(L, "screenshot(client, name)", &client, &name)
			return vm.Result(L)(client.Game(L).Screenshot(vm.Context(L), name))
		},
		"expect_log": func(L *lua.LState) int {
			var pattern, text, reason string
			vm.Args(L, "expect_log(pattern, text, reason)", &pattern, &text, &reason)
			rules := []*logs.Rules{nil}
			if e.Project != nil {
				rules[0] = e.Project.Rules
			}
			for _, g := range e.Games.List() {
				rules = append(rules, g.Spec.Rules)
			}
			return vm.Done(L, e.Games.Expected.Add(run.In(vm.Context(L)).Test, pattern, text, reason, rules...))
		},
	}}
}
