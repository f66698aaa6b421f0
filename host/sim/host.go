package sim

import (
	"context"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/sim/faults"
	"vtlua/host/sim/home"
)

// host is the simulated machine's running system.
type host struct {
	home   home.Home
	faults *faults.Set
}

func (h host) Desktop(context.Context) error {
	if h.faults.Has("no-desktop") {
		return fault.New(fault.Refused, "this session has no desktop for the game's window").WithFix("run vtlua from the desktop where Steam runs")
	}
	return nil
}

func (h host) SteamRunning(context.Context) error {
	if h.faults.Has("no-steam") {
		return fault.New(fault.Refused, "Steam is not running").WithFix("start Steam and sign in")
	}
	return nil
}

func (h host) Games(context.Context) ([]machine.Game, error) { return h.home.Games() }

// Admit keeps --sim from ever launching the real game.
func (h host) Admit(_ context.Context, install string) error {
	for _, layout := range home.Layouts() {
		if found, ok := home.Open(install, layout); ok && found.Home == h.home {
			return nil
		}
	}
	return fault.At(install, fault.New(fault.Refused, "this is not an install of the simulated machine, and --sim launches no other").
		WithFix("leave out --sim, or use %s", h.home.Install(machine.Client)))
}
