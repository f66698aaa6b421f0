package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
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
			if e.Games.Round != "" {
				name = e.Games.Round + ": " + name
			}
			file, line := vm.Caller(L)
			step := e.Run.Report().Begin(evidence.Scenario, name, evidence.StepOptions{File: file, Line: line})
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
			return vm.Result(L)(e.Games.WriteEvidence(name, false, data))
		},
		"note": func(L *lua.LState) int {
			var key string
			var text lua.LValue
			vm.Args(L, "note(key, text)", &key, &text)
			e.Run.Report().Note(key, vm.ToString(L, text))
			return 0
		},
		"screenshot": func(L *lua.LState) int {
			var client *Handle
			var name string
			vm.Args(L, "screenshot(client, name)", &client, &name)
			return vm.Result(L)(client.Member(L).Screenshot(vm.Context(L), name))
		},
		"expect_log": func(L *lua.LState) int {
			var pattern, text, reason string
			vm.Args(L, "expect_log(pattern, text, reason)", &pattern, &text, &reason)
			var rules *logs.Rules
			if e.Project != nil {
				rules = e.Project.Rules
			}
			return vm.Done(L, e.Games.ExpectLog(pattern, text, reason, rules))
		},
	}}
}
