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

	"vtlua/host/actor"
	"vtlua/host/decode"
	"vtlua/host/evidence"
	"vtlua/host/fault"
	"vtlua/host/install"
	"vtlua/host/logs"
	"vtlua/host/machine"
	"vtlua/host/placement"
	"vtlua/host/plan"
	"vtlua/host/transit"
	"vtlua/host/wire"
)

// startSteps name the start of a client or a server, owned or attached.
var startSteps = map[machine.Role]map[bool]string{
	machine.Client: {true: "launch the owned client to its menu, plugins pinned", false: "attach to the operator's client at its menu, plugins pinned"},
	machine.Server: {true: "launch the owned server until it takes players, pinned", false: "attach to the operator's server, pinned"},
}

func (m *Member) start(ctx context.Context) error {
	b, prefix := &Boot{traceName: "client-commands.jsonl"}, "client-boot."
	if m.Server != nil {
		n := m.session.games.serverBoot()
		b.traceName, prefix = fmt.Sprintf("connection-%d.jsonl", n), fmt.Sprintf("boot-%d/", n)
	}
	m.life.Lock()
	m.boot = b
	m.life.Unlock()
	b.begin(m.session.games.current, nil)
	options := m.session.options(m.role())
	options.Boot = m.owned()
	return m.session.games.Step(evidence.Setup, startSteps[m.role()][m.owned()], options, func() (err error) {
		if m.owned() {
			err = m.startOwned(ctx, b, prefix)
		} else if err = m.attach(ctx, b); fault.Is(err, fault.Failed, fault.Timeout, fault.Incomplete) {
			refusal := *fault.From(err) // what answers there is no game to test
			refusal.Kind, err = fault.Refused, &refusal
		}
		if err == nil {
			m.report().Plugins(m.Name(), m.pins.Plugins())
			return nil
		}
		if fault.Fatal(err) && (b.Actor == nil || !errors.Is(b.Actor.Err(), err)) {
			m.session.games.Run.Fatal(err)
		}
		return err
	})
}

func (m *Member) startOwned(ctx context.Context, b *Boot, prefix string) error {
	m.report().Progress(m.Name(), "booting", evidence.NoFraction)
	life, err := m.launch(ctx, b, prefix)
	if err != nil {
		return err
	}
	limit, loaderLimit, state := seconds(0), time.Minute, wire.MainMenu
	if m.Server != nil {
		limit, state = seconds(m.Server.StartupSeconds), wire.InWorldNoPlayer
	} else {
		limit, loaderLimit = seconds(m.Client.StartSeconds), m.Client.BepInExTimeout()
	}
	began := time.Now()
	starting, cancel := actor.Within(ctx, limit, "the %s did not start", m.Name())
	defer cancel()
	if err := m.awaitPlugin(starting, life, b, min(limit, loaderLimit)); err != nil {
		return err
	}
	if err := m.connect(starting, life, b); err != nil {
		return err
	}
	a := b.Actor
	a.FollowLog(b.log)
	if m.Server != nil {
		// Generating the world has a deadline of its own.
		if err := transit.AwaitServer(ctx, a, limit-time.Since(began), m.progress); err != nil {
			return err
		}
		starting, cancel = actor.Within(ctx, limit, "the server did not answer")
		defer cancel()
	}
	if err := a.AwaitState(starting, state); err != nil {
		return err
	}
	if err := m.pin(actor.Patient(starting), a); err != nil {
		return err
	}
	location, err := a.Location(ctx)
	if err != nil {
		return err
	}
	if !machine.Inside(location, string(m.files.Loader)) {
		return fault.New(fault.Refused, "the game on port %d runs %s, and is not the one that this run started", m.port(), location).WithFix("quit that game")
	}
	return m.ready(ctx, b)
}

// awaitPlugin waits for BepInEx's first line and then for ValheimCLI's, each
// raced against the process's exit.
func (m *Member) awaitPlugin(ctx, life context.Context, b *Boot, loaderLimit time.Duration) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	defer context.AfterFunc(life, func() { cancel(context.Cause(life)) })()
	noLoader := fault.New(fault.Refused, "the %s runs without BepInEx: the loader wrote no log line within %v s", m.Name(), loaderLimit.Seconds()).
		WithFix("check Doorstop and BepInEx in %s, or %s", m.loader(), install.GetLoader)
	// A crash of the preloader leaves only a file of its own, and the game goes on.
	for deadline := time.Now().Add(loaderLimit); ; {
		slice, stop := context.WithTimeout(ctx, 250*time.Millisecond)
		_, err := b.log.Wait(slice, b.log.Start(), func(logs.Line) bool { return true })
		stop()
		if err == nil {
			break
		}
		switch crash := m.preloaderLog(b); {
		case crash != "":
			text, _ := decode.TextFile(crash) // the message stands without it
			first, _, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
			return fault.New(fault.Refused, "BepInEx's preloader crashed on the %s: %.300s", m.Name(), strings.TrimSpace(first)).
				WithFix("read %sgame-2.preloader-1.log in the evidence; a patcher is the usual cause", b.kept.prefix)
		case time.Now().After(deadline) && life.Err() == nil:
			return noLoader
		case ctx.Err() != nil:
			return fault.Ended(ctx)
		}
	}
	go func() { // Steam's failure is in BepInEx's log only where that mirrors Unity's
		if _, err := b.unity.Listening(ctx, m.Client != nil); fault.Is(err, fault.Refused) {
			cancel(err)
		}
	}()
	_, err := b.log.Listening(ctx, m.Client != nil)
	if fault.Is(err, fault.Timeout) {
		return fault.New(fault.Timeout, "%s: ValheimCLI has not said that it listens, and the log ends:%s", fault.From(err).Message, indent(b.log.Tail(5)))
	}
	return err
}

func (m *Member) connect(ctx, life context.Context, b *Boot) error {
	o := actor.Options{Name: m.Name(), Owned: m.owned(), Dedicated: m.Server != nil, Life: life, Standing: m.standing,
		Plugins: strings.TrimPrefix(m.pins.Plugins().Command(), "cli_expect --strict "),
		Run:     m.session.games.Run, Secrets: m.session.games.Run.Secrets, Trace: func(t actor.Trip) { m.record(b, t) }, OnWorld: m.publish}
	host := ""
	if m.Server != nil {
		host, o.Timeout = m.Server.Host, seconds(m.Server.CommandSeconds)
	} else {
		host, o.Character, o.Hosts = m.Client.Host, m.Client.Character, m.files.World.Name
	}
	o.Address = net.JoinHostPort(host, strconv.Itoa(m.port()))
	a, err := actor.Connect(ctx, o)
	if err != nil {
		return err
	}
	a.DeclareReadOnly(m.session.spec.ReadOnly)
	a.Toward(m.expectedWorld())
	m.life.Lock()
	defer m.life.Unlock()
	b.Actor, b.Player = a, placement.NewPlayer(a)
	return nil
}

// record writes a command into the report that is open now.
func (m *Member) record(b *Boot, t actor.Trip) {
	if report := m.report(); b.traced != report {
		b.trace, b.traced = report.Trace(m.Name(), b.traceName), report
	}
	c := evidence.Command{Text: t.Command, Err: t.Err, Duration: t.Took}
	if t.Err == nil {
		c.Reply = &evidence.Reply{Ok: t.Class == "", ErrorCode: t.Class, Message: strings.Join(t.Lines[:min(1, len(t.Lines))], ""), Output: t.Lines}
		c.Routine = c.Reply.Ok && (strings.HasPrefix(t.Command, "cli_expect") || strings.HasPrefix(t.Command, "cli_screenshot") || t.Command == "cli_extensions")
	}
	b.trace.Record(c)
}

// pin proves the first pins. Early in a boot the console does not answer yet.
func (m *Member) pin(ctx context.Context, a *actor.Actor) error {
	uid := m.World
	if m.Server != nil {
		uid = m.files.World.UID
	}
	return a.Poll(ctx, 500*time.Millisecond, func(ctx context.Context) (err error) {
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
	ctx, cancel := actor.Within(ctx, limit, "the %s did not answer", m.Name())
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
