// Package game is one simulated Valheim process with ValheimCLI in it.
//
// As in Unity, one goroutine, the game thread, owns all state and works in
// frames. Others reach it through post and read what it publishes. At full
// speed a frame runs whenever there is work, and every delay lasts one frame.
package game

import (
	"fmt"
	"os"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/faults"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
	"vtlua/host/sim/socket"
	"vtlua/host/sim/store"
)

const frameTime = 16 * time.Millisecond

type game struct {
	// Fixed before the first frame.
	install    home.Install
	arguments  []string
	started    time.Time
	boot       int
	dedicated  bool
	polling    bool // the plugin's polling, and frames of 16 ms
	realTime   bool // and the game's delays
	saveDir    string
	root       string // BepInEx's folder; "" without the loader
	log        *loader.Log
	faults     *faults.Set
	record     *os.File
	cli        *socket.Server
	bridge     *bridge.Server
	unregister func()

	// Shared with other goroutines.
	wake      chan struct{}
	stop      chan os.Signal
	mu        sync.Mutex
	posted    []func()
	published status
	listed    atomic.Pointer[[]string]

	// The game thread's own.
	registry
	session
	open         []*call // asynchronous commands
	current      *call
	gate         *call
	unavailable  int // commands that will still find no console
	devcommands  bool
	confirmed    bool // a dedicated server's confirmcheats
	shuttingDown bool
	noPickup     bool // the player has turned automatic pickup off
	selected     *store.Character
	status       string // of the connection
	serverName   string
	trace        *trace
	sky          sky
}

// Wake asks for a frame.
func (g *game) Wake() {
	select {
	case g.wake <- struct{}{}:
	default:
	}
}

// post runs f on the game thread, in the next frame.
func (g *game) post(f func()) {
	g.mu.Lock()
	g.posted = append(g.posted, f)
	g.mu.Unlock()
	g.Wake()
}

// takes is the simulator's delay for something that takes the real game so many seconds.
func (g *game) takes(seconds float64) time.Duration {
	if !g.realTime {
		return 0
	}
	return duration(seconds)
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(seconds, 1e6) * float64(time.Second))
}

// in runs f after a real delay, unless the session has changed by then.
func (g *game) in(delay time.Duration, f func()) {
	epoch := g.epoch
	run := func() {
		if g.epoch == epoch {
			f()
		}
	}
	if delay <= 0 {
		g.post(run)
	} else {
		time.AfterFunc(delay, func() { g.post(run) })
	}
}

// later runs f after one of the game's delays.
func (g *game) later(seconds float64, f func()) { g.in(g.takes(seconds), f) }

func (g *game) loop() {
	var ticks <-chan time.Time
	wake := g.wake
	if g.polling {
		ticks, wake = time.Tick(frameTime), nil
	}
	for {
		if g.frame() {
			g.Wake() // what this frame changed shows in the next
		}
		g.update(func(s *status) { s.resting = !g.polling })
		select {
		case <-wake:
		case <-ticks:
		case <-g.stop:
			g.askedToQuit()
		}
	}
}

// frame updates the state, runs every queued command, then advances the open ones.
func (g *game) frame() (busy bool) {
	var posted []func()
	g.update(func(s *status) { s.resting, s.lastFrame, posted, g.posted = false, time.Now(), g.posted, nil })
	for _, f := range posted {
		g.watch() // at full speed one frame can hold several of the game's
		f()
	}
	g.watch()
	if g.cli == nil {
		return false
	}
	queued := g.cli.Queued()
	for _, request := range queued {
		g.execute(request)
	}
	open := len(g.open)
	g.open = slices.DeleteFunc(g.open, (*call).advance)
	g.pickUp()
	busy = g.bridge != nil && g.bridge.Frame()
	return busy || len(posted)+len(queued) > 0 || len(g.open) < open
}

// watch is what the plugin notes at the start of each frame.
func (g *game) watch() {
	g.observeTrace()
	g.publish()
}

// Record appends a line to the file in which tests count what happened.
func (g *game) Record(kind, text string) {
	if g.record != nil {
		fmt.Fprintf(g.record, "%s %d %s %s\n", g.install.Role, g.boot, kind, text)
	}
}

func (g *game) effect(format string, args ...any) { g.Record("effect", fmt.Sprintf(format, args...)) }

// LogCLI logs as ValheimCLI.
func (g *game) LogCLI(level, text string) { g.log.Write(level, "valheimCLI", text) }

func (g *game) say(format string, args ...any) { g.log.Game("Info", fmt.Sprintf(format, args...)) }

// complain logs a failure that the game survives.
func (g *game) complain(err error) {
	if err != nil {
		g.log.Engine("Error", "IOException: "+err.Error())
	}
}

func (g *game) askedToQuit() {
	g.Record("stop", "requested")
	if g.faults.Has("ignore-stop") {
		return
	}
	g.log.Abandon()
	g.shuttingDown = true
	g.publish()
	inWorld := g.world != nil
	if inWorld {
		g.say("Game - OnApplicationQuit")
		g.say("Shutting down")
	}
	g.moment("quit")
	g.endSession(true)
	time.Sleep(g.takes(either[float64](g.dedicated, 7, 2)))
	if inWorld {
		g.say("ZNet OnDestroy")
	}
	g.say("Steam manager on destroy")
	g.prefer("unity.player_session_count", fmt.Sprint(os.Getpid())) // a dedicated server does so too
	g.moment("exit")
	g.exit(0)
}

func (g *game) crash(code int) {
	if !g.realTime {
		g.log.Flush() // or a test could not know which lines it will find
	}
	g.log.Abandon()
	g.log.Engine("Error", "Crash!!!")
	g.exit(code)
}

func (g *game) exit(code int) {
	g.Record("exit", fmt.Sprint(code))
	g.unregister()
	os.Exit(code)
}
