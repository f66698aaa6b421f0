package bindings

import (
	lua "github.com/yuin/gopher-lua"

	"vtlua/host/config/plan"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

type clientPlan struct {
	env  *Env
	plan *plan.Client
}

func planField(read func(*plan.Client) any) func(*lua.LState, *clientPlan) any {
	return func(_ *lua.LState, p *clientPlan) any {
		if value := read(p.plan); value != "" {
			return value
		}
		return nil
	}
}

// A plan's fields are read as copies, so changing one changes no plan.
var planClass = &vm.Class[*clientPlan]{
	Name: "plan",
	Methods: map[string]func(*lua.LState, *clientPlan) int{
		"preflight": func(L *lua.LState, p *clientPlan) int {
			var capabilities []string
			vm.Args(L, "preflight(capabilities)", vm.Optional(&capabilities))
			m, err := p.env.Run.Machine()
			if err == nil {
				err = p.plan.Preflight(vm.Context(L), m, capabilities...)
			}
			return vm.Done(L, session.Refusal(err))
		},
		"menu_expectations": func(L *lua.LState, p *clientPlan) int {
			vm.Args(L, "menu_expectations()")
			return vm.Return(L, p.plan.MenuExpectations())
		},
		"world_expectations": func(L *lua.LState, p *clientPlan) int {
			var uid string
			vm.Args(L, "world_expectations(uid)", &uid)
			return vm.Result(L)(p.plan.WorldExpectations(uid))
		},
	},
	Properties: map[string]func(*lua.LState, *clientPlan) any{
		"mode":              planField(func(p *plan.Client) any { return p.Mode }),
		"install":           planField(func(p *plan.Client) any { return string(p.Install) }),
		"in_place":          planField(func(p *plan.Client) any { return p.InPlace }),
		"install_pins":      planField(func(p *plan.Client) any { return p.InstallPins }),
		"launch_arguments":  planField(func(p *plan.Client) any { return p.LaunchArguments }),
		"environment":       planField(func(p *plan.Client) any { return p.Environment }),
		"architecture":      planField(func(p *plan.Client) any { return p.Architecture }),
		"cli_manifest":      planField(func(p *plan.Client) any { return string(p.CLIManifest) }),
		"host":              planField(func(p *plan.Client) any { return p.Host }),
		"port":              planField(func(p *plan.Client) any { return p.Port }),
		"pins":              planField(func(p *plan.Client) any { return p.Pins }),
		"capabilities":      planField(func(p *plan.Client) any { return p.Capabilities }),
		"join":              planField(func(p *plan.Client) any { return p.Join }),
		"crossplay":         planField(func(p *plan.Client) any { return p.Crossplay }),
		"joins_host":        planField(func(p *plan.Client) any { return p.JoinsHost }),
		"host_world":        planField(func(p *plan.Client) any { return p.HostWorld }),
		"character":         planField(func(p *plan.Client) any { return p.Character }),
		"targetable":        planField(func(p *plan.Client) any { return p.Targetable }),
		"allow_cheats":      planField(func(p *plan.Client) any { return p.AllowCheats }),
		"password_variable": planField(func(p *plan.Client) any { return p.PasswordVariable }),
		"start_seconds":     planField(func(p *plan.Client) any { return p.StartSeconds }),
		"bepinex_seconds":   planField(func(p *plan.Client) any { return p.BepInExSeconds }),
		"join_seconds":      planField(func(p *plan.Client) any { return p.JoinSeconds }),
		"arrival_seconds":   planField(func(p *plan.Client) any { return p.ArrivalSeconds }),
	},
}

var pinnedFileClass = &vm.Class[*plan.PinnedFile]{
	Name: "pinned_file",
	Methods: map[string]func(*lua.LState, *plan.PinnedFile) int{
		"verified": func(L *lua.LState, f *plan.PinnedFile) int {
			vm.Args(L, "verified()")
			return vm.Result(L)(f.Verified())
		},
	},
	Properties: map[string]func(*lua.LState, *plan.PinnedFile) any{
		"source": func(_ *lua.LState, f *plan.PinnedFile) any { return string(f.Source) },
		"sha256": func(_ *lua.LState, f *plan.PinnedFile) any { return f.SHA256 },
	},
}
