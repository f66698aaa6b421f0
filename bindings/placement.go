package bindings

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/host/game/placement"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// via is the option that says who teleports: an actor, or false for the client.
type via struct {
	actor *Handle
	self  bool
}

func (v *via) Decode(value any) error {
	v.actor, _ = value.(*Handle)
	if v.self = value == false; v.actor == nil && !v.self {
		return fault.New(fault.Invalid, "must be a server, a hosting client, or false for the client itself")
	}
	return nil
}

func (v via) game(L *lua.LState, client *Handle) *session.Game {
	switch {
	case v.self:
		return client.Game(L)
	case v.actor != nil:
		return v.actor.Game(L)
	}
	return nil
}

var placementModule = &vm.Module{Name: "vt.placement", Funcs: map[string]lua.LGFunction{
	"arrive": func(L *lua.LState) int {
		var client *Handle
		var point placement.Point
		options := struct {
			placement.Options
			Via via
		}{Options: placement.Defaults()}
		vm.Args(L, "arrive(client, point, options)", &client, &point, vm.Optional(&options))
		return vm.Result(L)(client.Game(L).Arrive(vm.Context(L), options.Via.game(L, client), point, options.Options))
	},
	"require_supported": func(L *lua.LState) int {
		var client *Handle
		var point placement.Point
		options := placement.DefaultSupport()
		vm.Args(L, "require_supported(client, point, options)", &client, &point, vm.Optional(&options))
		return vm.Result(L)(client.Player(L).RequireSupported(vm.Context(L), point, options))
	},
	"skip_intro": func(L *lua.LState) int {
		var client *Handle
		limit := placement.IntroTime
		vm.Args(L, "skip_intro(client, seconds)", &client, vm.Optional(&limit))
		return vm.Result(L)(client.Player(L).SkipIntro(vm.Context(L), limit))
	},
	"protect": func(L *lua.LState) int {
		var client *Handle
		var options struct{ Targetable bool }
		vm.Args(L, "protect(client, options)", &client, vm.Optional(&options))
		return vm.Done(L, client.Player(L).Protect(vm.Context(L), options.Targetable))
	},
	"unprotect": func(L *lua.LState) int {
		var client *Handle
		vm.Args(L, "unprotect(client)", &client)
		vm.Check(L, client.Actor(L).RequireCheats("placement.unprotect"))
		return vm.Done(L, client.Player(L).Unprotect(vm.Context(L)))
	},
	"move": func(L *lua.LState) int {
		var client *Handle
		var point placement.Point
		vm.Args(L, "move(client, point)", &client, &point)
		vm.Check(L, client.Game(L).PermitCall(vm.Context(L), "placement.move"))
		return vm.Result(L)(client.Game(L).Move(vm.Context(L), point, func(x, y, z float64) error {
			_, err := runLibrary(L, "placement.move", "character.move", client, map[string]float64{"x": x, "y": y, "z": z})
			return err
		}))
	},
	"set_fly": func(L *lua.LState) int {
		var client *Handle
		var on bool
		vm.Args(L, "set_fly(client, on)", &client, &on)
		return vm.Done(L, client.Player(L).SetFly(vm.Context(L), on))
	},
	"peer_count": func(L *lua.LState) int {
		var server *Handle
		vm.Args(L, "peer_count(server)", &server)
		return vm.Result(L)(placement.PeerCount(vm.Context(L), server.Actor(L)))
	},
	"only_peer": func(L *lua.LState) int {
		var server *Handle
		vm.Args(L, "only_peer(server)", &server)
		return vm.Result(L)(placement.OnlyPeer(vm.Context(L), server.Actor(L)))
	},
	"peer_of": func(L *lua.LState) int {
		var client *Handle
		vm.Args(L, "peer_of(client)", &client)
		return vm.Result(L)(client.Game(L).Peer(vm.Context(L)))
	},
	"find_site": func(L *lua.LState) int {
		var a *Handle
		var options placement.SiteOptions
		vm.Args(L, "find_site(actor, options)", &a, vm.Optional(&options))
		return vm.Result(L)(a.Game(L).FindSite(vm.Context(L), options))
	},
	"zone_cycle": func(L *lua.LState) int {
		var client *Handle
		var point placement.Point
		options := struct {
			Via        via
			Timeout    time.Duration
			OthersStay bool
		}{Timeout: placement.Defaults().Timeout}
		vm.Args(L, "zone_cycle(client, point, options)", &client, &point, vm.Optional(&options))
		return vm.Result(L)(client.Game(L).CycleZone(vm.Context(L), options.Via.game(L, client), point, options.Timeout, options.OthersStay))
	},
}}
