package session

import (
	"context"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
)

// startSteps name the start of a client or a server, owned or attached.
var startSteps = map[machine.Role]map[bool]string{
	machine.Client: {true: "launch the owned client to its menu, plugins pinned", false: "attach to the operator's client at its menu, plugins pinned"},
	machine.Server: {true: "launch the owned server until it takes players, pinned", false: "attach to the operator's server, pinned"},
}

// start boots or attaches. waits is ctx, or ends sooner.
func (m *Member) start(ctx, waits context.Context) error {
	g := m.session.games
	b, prefix := &Boot{traceName: "client-commands.jsonl"}, "client-boot."
	if m.Server != nil {
		n := g.serverBoot()
		b.traceName, prefix = fmt.Sprintf("connection-%d.jsonl", n), fmt.Sprintf("boot-%d/", n)
	}
	b.begin(g.current, nil)
	m.life.Lock()
	m.boot = b
	m.life.Unlock()
	options := m.session.options(m.role())
	options.Boot = m.owned()
	defer g.milestone()
	return g.Step(evidence.Setup, startSteps[m.role()][m.owned()], options, func() (err error) {
		if m.owned() {
			err = m.startOwned(ctx, waits, b, prefix)
		} else if err = m.attach(waits, b); fault.Is(err, fault.Failed, fault.Timeout, fault.Incomplete) {
			refusal := *fault.From(err) // what answers there is no game to test
			refusal.Kind, err = fault.Refused, &refusal
		}
		if err == nil {
			b.ready.Store(true)
			m.report().Plugins(m.Name(), m.pins.Plugins())
			return nil
		}
		// A request that we cut short makes the plugin log an error, which is not the game's.
		b.dismissed = fault.Is(err, fault.Interrupted)
		if fault.Fatal(err) && (b.Actor == nil || !errors.Is(b.Actor.Err(), err)) {
			g.Run.Fatal(err)
		}
		return err
	})
}

func (m *Member) connect(ctx, life context.Context, b *Boot) error {
	o := console.Options{Name: m.Name(), Owned: m.owned(), Dedicated: m.Server != nil, Life: life, Standing: m.standing,
		Plugins: strings.TrimPrefix(m.pins.Plugins().Command(), "cli_expect --strict "),
		Run:     m.session.games.Run, Secrets: m.session.games.Run.Secrets, Trace: func(t console.Trip) { m.record(b, t) }, OnWorld: m.publish}
	host := ""
	if m.Server != nil {
		host, o.Timeout, o.Described = m.Server.Host, seconds(m.Server.CommandSeconds), m.Server.Pins.Described()
		o.Password = m.Server.GeneratedPassword()
	} else {
		host, o.Character, o.Hosts = m.Client.Host, m.Client.Character, m.files.World.Name
		o.Password, o.AllowCheats = m.Client.GeneratedPassword(), m.Client.AllowCheats
	}
	o.Address = net.JoinHostPort(host, strconv.Itoa(m.port()))
	a, err := console.Connect(ctx, o)
	if err != nil {
		return err
	}
	a.DeclareReadOnly(m.session.spec.ReadOnly)
	a.Toward(m.expected)
	m.life.Lock()
	defer m.life.Unlock()
	b.Actor, b.Player = a, placement.NewPlayer(a)
	return nil
}

// pin proves the first pins. Early in a boot the console does not answer yet.
func (m *Member) pin(ctx context.Context, a *console.Actor) error {
	uid := m.World
	if m.Server != nil {
		uid = m.files.World.UID
	}
	return a.Poll(ctx, 500*time.Millisecond, func(ctx context.Context) (err error) {
		if m.Found {
			return m.pinFound(ctx, a)
		}
		if m.Server != nil && uid == "" { // the plan lets the server make its world
			m.files.World.UID, err = a.PinFoundWorld(ctx)
			return err
		}
		return a.PinWorld(ctx, uid)
	})
}

func (m *Member) attach(ctx context.Context, b *Boot) error {
	limit := time.Minute
	if m.Client != nil {
		limit = seconds(m.Client.StartSeconds)
		m.report().Provenance("clientArchitecture", "attached")
	}
	ctx, cancel := console.Within(ctx, limit, "the %s did not answer", m.Name())
	defer cancel()
	if err := m.connect(ctx, nil, b); err != nil {
		return err
	}
	a := b.Actor
	if err := m.pin(ctx, a); err != nil {
		return err
	}
	if err := m.ready(ctx, b); err != nil {
		return err
	}
	// Its log can be followed where its files are this machine's.
	location, err := a.Location(ctx)
	if console.Code(err) != "" {
		return nil // only wait_log needs the answer, and says so itself
	}
	for dir := location; err == nil && exists(location) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if strings.EqualFold(filepath.Base(dir), "BepInEx") {
			b.log = logs.Follow(filepath.Join(dir, "LogOutput.log"))
			a.FollowLog(b.log)
			_, err = a.Mark(ctx)
			break
		}
	}
	return err
}

// ready is the last part of a start, once the pins hold.
func (m *Member) ready(ctx context.Context, b *Boot) error {
	a := b.Actor
	needed := m.capabilities()
	if m.Client != nil {
		needed = slices.Concat(needed, m.Client.Capabilities)
		m.report().Provenance("cliPreflight", m.cliPreflight())
	}
	if _, err := a.Capabilities(ctx); err != nil {
		return err
	}
	if err := a.Require(ctx, needed...); err != nil {
		return err
	}
	switch {
	case !m.owned():
		return transit.RequireRole(ctx, a)
	case m.Server != nil:
		return transit.EnsureAccess(ctx, a)
	case m.password != "":
		m.Client.PasswordVariable = passwordVariable
	}
	if !m.fresh {
		return nil
	}
	m.fresh = false
	return transit.Client{Actor: a, Plan: m.Client}.CreateCharacter(ctx)
}

func (m *Member) cliPreflight() string {
	switch {
	case m.Client.Mode == plan.Attach:
		return "live only: an attached client's install is not read"
	case m.files.Manifest == "" && m.Client.CLIManifest == "":
		return "live only: its ValheimCLI has no manifest"
	}
	return "static and live"
}
