package bindings

import (
	"reflect"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/config/spec"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

type clientPlan struct {
	env  *Env
	plan *spec.Game
}

// A plan's fields are read as copies, so changing one changes no plan.
var planClass = &vm.Class[*clientPlan]{
	Name: "plan",
	Methods: map[string]func(*lua.LState, *clientPlan) int{
		"preflight": func(L *lua.LState, p *clientPlan) int {
			var capabilities []string
			vm.Args(L, "preflight(capabilities)", vm.Optional(&capabilities))
			m, err := p.env.Run.Machine()
			if g := p.plan.Copy(); err == nil {
				g.Need(capabilities...)
				err, _ = session.Check(vm.Context(L), m, spec.Of(g), false) // a plan gives no warnings
			}
			return vm.Done(L, session.Refusal(err))
		},
		"menu_expectations": func(L *lua.LState, p *clientPlan) int {
			vm.Args(L, "menu_expectations()")
			return vm.Return(L, p.plan.Pins.Command())
		},
		"world_expectations": func(L *lua.LState, p *clientPlan) int {
			var uid string
			vm.Args(L, "world_expectations(uid)", &uid)
			return vm.Result(L)(p.plan.Pins.InWorld(uid).Command(), spec.CheckUID(uid))
		},
	},
	Properties: planFields(),
}

func planFields() map[string]func(*lua.LState, *clientPlan) any {
	fields := map[string]func(*lua.LState, *clientPlan) any{}
	for name := range spec.NewClient().Fields() {
		fields[name] = func(_ *lua.LState, p *clientPlan) any {
			value := reflect.ValueOf(p.plan.Fields()[name]).Elem()
			if value.Kind() == reflect.String {
				return orNil(value.String())
			}
			return value.Interface()
		}
	}
	return fields
}

var pinnedFileClass = &vm.Class[*valheimtesting.PinnedFile]{
	Name: "pinned_file",
	Methods: map[string]func(*lua.LState, *valheimtesting.PinnedFile) int{
		"verified": func(L *lua.LState, f *valheimtesting.PinnedFile) int {
			vm.Args(L, "verified()")
			return vm.Result(L)(f.Verified())
		},
	},
	Properties: map[string]func(*lua.LState, *valheimtesting.PinnedFile) any{
		"source": func(_ *lua.LState, f *valheimtesting.PinnedFile) any { return string(f.Source) },
		"sha256": func(_ *lua.LState, f *valheimtesting.PinnedFile) any { return f.SHA256 },
	},
}
