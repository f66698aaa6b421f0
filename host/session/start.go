package session

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
)

// start boots or attaches. waits is ctx, or ends sooner.
func (g *Game) start(ctx, waits context.Context) error {
	report := run.In(ctx).Report
	b := &boot{traceName: g.Name() + "-commands.jsonl", prefix: g.Name() + "-boot."}
	if g.Spec.IsServer() {
		n := g.session.all.serverBoot(report)
		b.traceName, b.prefix = fmt.Sprintf("connection-%d.jsonl", n), fmt.Sprintf("boot-%d/", n)
	}
	g.life.Lock()
	g.boot = b
	g.life.Unlock()
	name := g.Spec.Spelled("attach to the operator's "+g.Title()+" at its menu, plugins pinned", "attach to the operator's server, pinned")
	options := g.stepOptions("Connecting to " + g.program())
	if options.Boot = g.Spec.Owned(); options.Boot {
		name = g.Spec.Spelled("launch the owned "+g.Title()+" to its menu, plugins pinned", "launch the owned server until it takes players, pinned")
		options.Title = "Starting " + g.program()
	}
	defer milestone(ctx)
	return Step(ctx, evidence.Setup, name, options, func() (err error) {
		if g.Spec.Owned() {
			err = g.startOwned(ctx, waits, b)
		} else if err = g.attach(waits, b); fault.Is(err, fault.Failed, fault.Timeout, fault.Incomplete) {
			err = fault.From(err).WithKind(fault.Refused) // what answers there is no game to test
		}
		if err == nil {
			b.ready.Store(true)
			report.Plugins(g.Name(), g.Facts.Pins.Plugins())
		}
		// A request that we cut short makes the plugin log an error, which is not the game's.
		b.dismissed = fault.Is(err, fault.Interrupted)
		return err
	})
}

func (g *Game) connect(ctx, life context.Context, b *boot) error {
	s := g.Spec
	options := console.Options{
		Name: g.Title(), Address: net.JoinHostPort(s.Host, strconv.Itoa(s.Port)), Owned: s.Owned(), Dedicated: s.IsServer(),
		Timeout: spec.Seconds(s.CommandSeconds), Life: life, Secrets: run.In(ctx).Run.Secrets,
		Plugins: g.Facts.Pins.Plugins().Words(), Described: s.Pins.Described(),
		Character: s.Character, Hosts: g.Facts.World.Name, Password: s.WorldPassword, AllowCheats: s.AllowCheats,
		Trace:   func(ctx context.Context, t console.Trip) { g.record(ctx, b, t) },
		OnWorld: func(uid string) { g.publish(b, uid) },
	}
	if s.Owned() {
		options.Connect = g.staged.Console
	}
	if g.Facts.Standing != "" {
		options.Standing = g.staged.IsStanding
	}
	if s.WantsBridge() {
		options.Optional, options.Repin = bridge.GUID, func(loaded bool) (string, error) { return g.repinBridge(ctx, loaded) }
	}
	c, err := console.Connect(ctx, options)
	if err != nil {
		return err
	}
	c.DeclareReadOnly(g.session.readOnly)
	c.Toward(cmp.Or(g.Facts.World.UID, s.ExpectedWorld))
	g.life.Lock()
	defer g.life.Unlock()
	b.console, b.player, b.bridge = c, placement.NewPlayer(c), clr.New(c, g.dialBridge(c))
	return nil
}

// pin proves the first pins. Early in a boot the console does not answer yet.
func (g *Game) pin(ctx context.Context, c *console.Actor) error {
	return c.Poll(ctx, 500*time.Millisecond, func(ctx context.Context) (err error) {
		switch world := &g.Facts.World; {
		case g.Spec.Found:
			g.Facts.Pins, err = c.PinFound(ctx)
		case !g.Spec.IsServer():
			err = c.PinWorld(ctx, g.Spec.InWorld)
		case world.UID == "": // the plan lets the server make its world
			world.UID, err = c.PinFoundWorld(ctx)
		default:
			err = c.PinWorld(ctx, world.UID)
		}
		return err
	})
}

func (g *Game) attach(ctx context.Context, b *boot) error {
	limit := time.Minute
	if !g.Spec.IsServer() {
		limit = spec.Seconds(g.Spec.StartSeconds)
		run.In(ctx).Report.Provenance(g.Name()+"Architecture", "attached")
	}
	ctx, cancel := console.Within(ctx, limit, "the %s did not answer", g.Title())
	defer cancel()
	if err := g.connect(ctx, nil, b); err != nil {
		return err
	}
	c := b.console
	if err := g.pin(ctx, c); err != nil {
		return err
	}
	if err := g.ready(ctx, c); err != nil {
		return err
	}
	// Its log can be followed where its files are this machine's.
	location, err := c.Location(ctx)
	if console.Code(err) != "" {
		return nil // only wait_log needs the answer, and says so itself
	}
	for dir := location; err == nil && files.Exists(location) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if strings.EqualFold(filepath.Base(dir), "BepInEx") {
			b.log = logs.Follow(filepath.Join(dir, "LogOutput.log"))
			c.FollowLog(b.log)
			_, err = c.Mark(ctx)
			break
		}
	}
	return err
}

// ready is the last part of a start, once the pins hold.
func (g *Game) ready(ctx context.Context, c *console.Actor) error {
	s := g.Spec
	if !s.IsServer() {
		run.In(ctx).Report.Provenance("cliPreflight", g.cliPreflight())
	}
	if _, err := c.Capabilities(ctx); err != nil {
		return err
	}
	if err := c.Require(ctx, computer.Capabilities(s)...); err != nil {
		return err
	}
	switch {
	case !s.Owned():
		return transit.RequireRole(ctx, c)
	case s.IsServer():
		return transit.EnsureAccess(ctx, c)
	case s.NewCharacter:
		s.NewCharacter = false // a restart plays the same one
		return transit.Client{Actor: c, Plan: s}.CreateCharacter(ctx)
	}
	return nil
}

func (g *Game) cliPreflight() string {
	switch {
	case !g.Spec.Owned():
		return "live only: an attached client's install is not read"
	case g.Facts.Manifest == "" && g.Spec.CLIManifest == "":
		return "live only: its ValheimCLI has no manifest"
	}
	return "static and live"
}
