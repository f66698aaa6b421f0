package session

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/session/computer"
	"vtlua/host/session/gamelog"
	"vtlua/stdlib/gameplay"
)

// Game is one client or dedicated server of a session, through all its restarts.
type Game struct {
	Spec  *spec.Game // complete
	Facts computer.Facts
	// Joined is the server or host whose world the client is in, if the run knows it.
	Joined *Game
	// Sites are the places that find_site has given out in the game's world.
	Sites *placement.Sites

	session  *Session
	computer computer.Computer
	staged   computer.Staged // nil if nothing was staged for it
	arrivals []Arrival

	asked  sync.Mutex // held by a client that asks the way to its world, since clients join side by side
	life   sync.Mutex // held while a boot stops, and while the game closes
	boot   *boot
	closed bool
}

// boot is what a game has from a start to the next stop.
type boot struct {
	console *console.Actor
	player  *placement.Player
	bridge  *clr.Client
	log     *logs.Follower // BepInEx's; nil if it cannot be read from here

	compared bool             // its install has been held against the members that the gameplay calls use
	breaks   []gameplay.Break // what that found

	// Of an owned game.
	process   computer.Process
	logs      *gamelog.Log
	prefix    string // of its files in the evidence
	endLife   context.CancelCauseFunc
	published string        // the file that tells a prompt of it
	frozen    time.Duration // for how long it had drawn no frame when it was diagnosed

	trace     *evidence.Trace
	traced    *evidence.Report
	traceName string

	ready       atomic.Bool // its start has succeeded
	failedByLog atomic.Bool // a line of its log has ended its start
	failed      atomic.Bool // a test or step failed on it, so it gets a diagnosis
	broken      atomic.Bool // it did not answer at the end of a test, or has lost its server
	dismissed   bool        // its stop judges nothing
	screenshots int
	stopped     string // how; "" while it runs
}

// lost reports whether the game can take no further test.
func (b *boot) lost() bool { return b.broken.Load() || b.console.Err() != nil }

// unityLog is nil for an attached game.
func (b *boot) unityLog() *logs.Follower {
	if b.logs == nil {
		return nil
	}
	return b.logs.Unity
}

// Name is the game's in scripts and evidence.
func (g *Game) Name() string { return g.Spec.Name }

// Title is what messages call it after "the".
func (g *Game) Title() string { return g.Spec.Title() }

// named is the name of a client that has one of its own, in format; and "" for any other game.
func (g *Game) named(format string) string {
	if g.Name() == string(g.Spec.Role) {
		return ""
	}
	return fmt.Sprintf(format, g.Name())
}

func (g *Game) running() (*boot, error) {
	g.life.Lock()
	defer g.life.Unlock()
	if g.boot == nil || g.boot.console == nil || g.boot.stopped != "" {
		return nil, fault.New(fault.Refused, "the %s is closed", g.Title())
	}
	return g.boot, nil
}

// Console sends commands to the running game. A restart gives a new one.
func (g *Game) Console() (*console.Actor, error) {
	b, err := g.running()
	if err != nil {
		return nil, err
	}
	return b.console, nil
}

// Player is the running game's.
func (g *Game) Player() (*placement.Player, error) {
	b, err := g.running()
	if err != nil {
		return nil, err
	}
	return b.player, nil
}

// WorldUID is the world that the game serves, hosts or is in; "" when none.
func (g *Game) WorldUID() string {
	if c, closed := g.Console(); closed == nil && g.Facts.World.UID == "" {
		return c.World()
	}
	return g.Facts.World.UID
}

// InWorld reports whether the game runs, pinned to a world.
func (g *Game) InWorld() bool {
	c, closed := g.Console()
	return closed == nil && c.World() != ""
}

// Verify refuses any change to the game's staged files.
func (g *Game) Verify() error { return g.staged.Verify() }

func (g *Game) stepOptions(title string) evidence.StepOptions {
	return evidence.StepOptions{Title: title, Session: g.session.Name, Actor: g.Name()}
}

// program is what a modder calls the game.
func (g *Game) program() string {
	return g.Spec.Spelled("Valheim"+g.named(" for %s"), "the dedicated server")
}

func (g *Game) generating(ctx context.Context) transit.Progress {
	return func(fraction float64) { run.In(ctx).Report.Progress(g.Name(), "generating the world", fraction) }
}

// Process describes a game's latest process.
type Process struct {
	Owned        bool
	PID          *int `lua:"pid"`
	Port         int
	Architecture *string
	Logs         []string // kept once it has stopped
	Stopped      *string
	Closed       bool
}

// Process works on a closed game too.
func (g *Game) Process() Process {
	g.life.Lock()
	defer g.life.Unlock()
	p := Process{Owned: g.Spec.Owned(), Port: g.Spec.Port, Closed: g.closed}
	if b := g.boot; b != nil && b.process != nil {
		p.PID, p.Architecture, p.Logs = new(b.process.Info().PID), &g.Spec.Environment.Architecture, []string{b.logs.Kept.BepInEx, b.logs.Kept.Unity}
		if b.stopped != "" {
			p.Stopped = &b.stopped
		}
	}
	return p
}

type verbatimKey struct{}

// Verbatim is ctx for a command that the author wrote, whose reply the reports show unfolded.
func Verbatim(ctx context.Context) context.Context {
	return context.WithValue(ctx, verbatimKey{}, true)
}

// record writes a command into the report of the scope that sent it.
func (g *Game) record(ctx context.Context, b *boot, t console.Trip) {
	if report := run.In(ctx).Report; b.traced != report {
		b.trace, b.traced = report.Trace(g.Name(), b.traceName), report
	}
	c := evidence.Command{Text: t.Command, Err: t.Err, Duration: t.Took, Read: t.Read, Own: ctx.Value(verbatimKey{}) == nil}
	if t.Err == nil {
		c.Reply = &evidence.Reply{Ok: t.Class == "", ErrorCode: t.Class, Message: strings.Join(t.Lines[:min(1, len(t.Lines))], ""), Output: t.Lines}
		c.Routine = c.Reply.Ok && (strings.HasPrefix(t.Command, "cli_expect") || strings.HasPrefix(t.Command, "cli_screenshot") || t.Command == "cli_extensions")
	}
	b.trace.Record(c)
}
