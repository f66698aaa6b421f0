package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/compare"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
	"vtlua/host/session/rounds"
	"vtlua/lua/vm"
)

func (e *Env) regressionModule() *vm.Module {
	type options struct {
		Environment  string
		Capabilities []string
	}
	open := func(L *lua.LState, given options, in *valheimtesting.Regression, err error) int {
		vm.Check(L, session.Refusal(err))
		in.Environment = given.Environment
		return vm.Return(L, regressionClass.New(L, &scriptedArms{compare.OfInputs(vm.Context(L), e.Games, in, e.Project), e, given.Capabilities}))
	}
	return &vm.Module{Name: "vt.regression", Funcs: map[string]lua.LGFunction{
		"load": func(L *lua.LState) int {
			var file decode.Path
			var given options
			vm.Args(L, "load(file, options)", &file, vm.Optional(&given))
			in, err := valheimtesting.ReadRegression(string(file), false)
			return open(L, given, in, err)
		},
		"new": func(L *lua.LState) int {
			var inputs *lua.LTable
			var given options
			vm.Args(L, "new(inputs, options)", &inputs, vm.Optional(&given))
			in, err := valheimtesting.RegressionFrom(".", e.plain(L, inputs))
			return open(L, given, in, err)
		},
	}}
}

// scriptedArms is a regression, with the capabilities that all its scenarios need.
type scriptedArms struct {
	*compare.Arms
	env          *Env
	capabilities []string
}

// scenarioOptions are what run and compare share.
type scenarioOptions struct{ Rounds, Capabilities []string }

func (r *scriptedArms) scenario(L *lua.LState, fn *lua.LFunction, given scenarioOptions) compare.Scenario {
	if given.Capabilities == nil {
		given.Capabilities = r.capabilities
	}
	return compare.Scenario{Options: rounds.Options{Names: given.Rounds, Measure: measure(L, fn)}, Capabilities: given.Capabilities}
}

var regressionClass = &vm.Class[*scriptedArms]{
	Name: "regression",
	Properties: map[string]func(*lua.LState, *scriptedArms) any{
		"arms": func(_ *lua.LState, r *scriptedArms) any { return r.Names() },
	},
	Methods: map[string]func(*lua.LState, *scriptedArms) int{
		"preflight": func(L *lua.LState, r *scriptedArms) int {
			vm.Args(L, "preflight()")
			return vm.Done(L, r.Preflight(vm.Context(L), r.capabilities))
		},
		"stage": func(L *lua.LState, r *scriptedArms) int {
			var arm string
			vm.Args(L, "stage(arm)", &arm)
			staged, err := r.Stage(vm.Context(L), arm, r.capabilities)
			vm.Check(L, err)
			return vm.Return(L, struct{ Plan, Manifest, Profile, Verify any }{
				planClass.New(L, &clientPlan{r.env, staged.Plan}), staged.Manifest, staged.Profile,
				lua.LGFunction(func(L *lua.LState) int { return vm.Done(L, session.Refusal(staged.Verify())) })})
		},
		"run": func(L *lua.LState, r *scriptedArms) int {
			var arm string
			var fn *lua.LFunction
			var given struct {
				scenarioOptions
				ExpectFailure bool
			}
			vm.Args(L, "run(arm, fn, options)", &arm, &fn, vm.Optional(&given))
			result, err := r.Run(vm.Context(L), arm, r.scenario(L, fn, given.scenarioOptions), given.ExpectFailure)
			vm.Check(L, err)
			return vm.Return(L, armResultOf(result))
		},
		"compare": func(L *lua.LState, r *scriptedArms) int {
			var fn *lua.LFunction
			var given struct {
				scenarioOptions
				ExpectFix []string
			}
			vm.Args(L, "compare(fn, options)", &fn, vm.Optional(&given))
			return vm.Result(L)(r.Compare(vm.Context(L), r.scenario(L, fn, given.scenarioOptions), given.ExpectFix))
		},
		"remove": func(L *lua.LState, r *scriptedArms) int {
			vm.Args(L, "remove()")
			return vm.Done(L, r.Remove(vm.Context(L)))
		},
	},
}

type armResult struct {
	Passed   bool
	Output   string
	Failures []armFailure
}

type armFailure struct{ Step, Kind, Message string }

func armResultOf(result *evidence.Result) armResult {
	arm := armResult{Passed: result.Passed, Output: result.Dir}
	for _, step := range result.Steps {
		if !step.Passed {
			arm.Failures = append(arm.Failures, armFailure{step.Name, string(step.Kind), step.Error})
		}
	}
	return arm
}
