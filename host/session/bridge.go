package session

import (
	"context"
	"net"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/run"
)

// Bridge reaches the running game's objects. A restart gives a new one.
func (g *Game) Bridge() (*clr.Client, error) {
	b, err := g.running()
	if err != nil {
		return nil, err
	}
	return b.bridge, nil
}

// dialBridge decides when it is called, since the first pins say whether the bridge has loaded.
func (g *Game) dialBridge(c *console.Actor) clr.Dial {
	return func(ctx context.Context) (net.Conn, string, error) {
		switch {
		case g.Spec.Mods != nil && !g.Spec.Mods.Bridge:
			return nil, "", fault.New(fault.Refused, "the %s runs without the bridge, which vt.clr needs", g.Title()).
				WithFix("use a session of a project that does not say bridge = false").AsMistake()
		case g.Spec.Disposable() && g.Spec.WantsBridge() && g.Facts.Pins.Get(bridge.GUID) == spec.Absent:
			return nil, "", g.bridgeFailed()
		case !g.Spec.Owned() || g.Facts.Pins.Get(bridge.GUID) == "":
			return clr.Found(c)(ctx)
		}
		return g.staged.Bridge(ctx)
	}
}

func (g *Game) bridgeFailed() error {
	return fault.New(fault.Refused, "BepInEx did not load the bridge on the %s, so vt.clr cannot reach it", g.Title()).
		WithFix(`look for "vtlua bridge" in its BepInEx log`)
}

// repinBridge lets a game run whose bridge has failed to load, or that has one from `setup --bridge`.
func (g *Game) repinBridge(ctx context.Context, loaded bool) (plugins string, err error) {
	pin := spec.Absent
	switch {
	case loaded && g.Spec.Disposable():
		pin = bridge.Pin()
	case loaded:
		pin = "any" // one of another version is refused when it is first used
	case g.Spec.Disposable():
		run.In(ctx).Report.Warn(g.bridgeFailed())
	}
	if g.Facts.Pins = g.Facts.Pins.With(spec.Pins{bridge.GUID: pin}); g.staged != nil {
		err = g.staged.Repin(g.Facts.Pins)
	}
	return g.Facts.Pins.Plugins().Words(), err
}
