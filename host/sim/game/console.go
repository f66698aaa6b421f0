package game

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"vtlua/host/sim/socket"
)

// access is what a console command needs before it runs.
type access int

const (
	open        access = iota
	serverOnly         // hidden by the console elsewhere
	directCheat        // ValheimCLI checks it and bypasses the console
	cheat              // the console checks it, and wants cheats acknowledged
)

type command struct {
	access access
	usage  string // its arguments: each <word> is required
	help   string
	run    func(*call)
}

// call is a command under way.
type call struct {
	*game
	request *socket.Request
	name    string
	args    []string
	usage   string
	began   time.Time
	step    func() bool // set while it goes on over frames
	timer   *time.Timer
	owner   string // of an extension command
}

func (c *call) print(format string, args ...any) {
	text := fmt.Sprintf(format, args...)
	if c.isNewer() {
		text = withAdditions(text)
	}
	c.request.Print(text)
}

func (c *call) elapsed() int64 { return time.Since(c.began).Milliseconds() }

// await asks done on each frame until it holds. After seconds it calls expired instead.
func (c *call) await(seconds float64, done func() bool, expired func()) {
	deadline := time.Now().Add(duration(seconds))
	c.timer = time.AfterFunc(duration(seconds), c.Wake)
	c.step = func() bool {
		if done() {
			return true
		}
		if time.Now().Before(deadline) {
			return false
		}
		expired()
		return true
	}
}

// gated runs start once no other mutation is in progress. From then on the call runs to
// its end, even if its request times out.
func (c *call) gated(start func()) {
	c.step = func() bool {
		if c.gate != nil {
			return false
		}
		c.gate, c.step = c, nil
		start()
		c.Wake()
		return c.step == nil
	}
}

func (c *call) advance() (finished bool) {
	if c.gate == c || !c.request.Abandoned() {
		c.current = c
		finished = c.step()
		if c.current = nil; !finished {
			return false
		}
	}
	c.finish()
	return true
}

func (c *call) finish() {
	if c.gate == c {
		c.gate = nil
	}
	if c.timer != nil {
		c.timer.Stop()
	}
	c.around(c.request.Faults, true)
	c.request.Finish()
}

func (g *game) execute(request *socket.Request) {
	g.around(request.Faults, false)
	if !request.Start() {
		return
	}
	g.update(func(s *status) { s.running, s.runningSince = request.ID, time.Now() })
	defer g.update(func(s *status) { s.running = 0 })
	g.LogCLI("Info", fmt.Sprintf("Executing CLI command #%d: %s", request.ID, request.Text))
	c := &call{game: g, request: request, began: time.Now()}
	g.current = c
	c.dispatch(strings.Fields(strings.TrimPrefix(request.Text, "cli_run_trusted ")))
	if g.current = nil; c.step == nil {
		c.finish()
		return
	}
	request.Detach()
	g.open = append(g.open, c)
}

func (c *call) dispatch(words []string) {
	if c.unavailable > 0 || c.scene == bootScene {
		c.unavailable--
		c.print("Error: Console not available (game not fully loaded)")
		return
	}
	c.name, c.args = strings.ToLower(words[0]), words[1:]
	if !c.meetsStanding() {
		return
	}
	cmd, known := c.commands[c.name]
	c.usage = cmd.usage
	allowed := c.devcommands && c.isServer() || c.joined() && c.allowOnServerClients() && strings.HasPrefix(c.name, "cli_")
	switch {
	case !known && c.dedicated: // it answers nothing
	case !known:
		c.print("'%s' is not a recognized command! Type 'help' to see a list of valid commands.", words[0])
	case cmd.access == directCheat && !allowed:
		c.print("ERROR: code=command_not_allowed message=%s needs devcommands on a host, or AllowOnServerClients on a joined client.", c.name)
	case cmd.access == cheat && !allowed, cmd.access == serverOnly && !c.isServer():
		c.print("'%s' is not valid in the current context.", c.name)
	case cmd.access == cheat && !c.acknowledged():
		c.print("That command is a cheat, please enter 'confirmcheats' in the console to use cheats. <color=red>This marks the character for good.</color>")
	case len(c.args) < strings.Count(cmd.usage, "<"):
		c.printUsage()
	default:
		if cmd.access == cheat || c.name == "cli_give_item" { // the item that it makes is a cheated one
			c.markCheated()
		}
		cmd.run(c)
	}
}

func (c *call) printUsage() { c.print("Usage: %s %s", c.name, c.usage) }

// listCommands publishes the reply to LIST_COMMANDS.
func (g *game) listCommands() {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(g.commands)) {
		cmd := g.commands[name]
		lines = append(lines, name+"|"+strings.TrimSpace(cmd.usage+" "+cmd.help)+"|"+either(cmd.access >= directCheat, "cheat", ""))
	}
	g.listed.Store(&lines)
}

// Commands is the reply to LIST_COMMANDS.
func (g *game) Commands() []string { return *g.listed.Load() }

func (g *game) acknowledged() bool {
	return g.confirmed || g.faults.Has("modded") || g.selected != nil && g.world != nil && g.selected.UsedCheats
}

// needPlayer answers for a command that cannot work without the local player.
func needPlayer(run func(*call)) func(*call) {
	return func(c *call) {
		if c.player == nil {
			c.print("ERROR: No local player found")
		} else {
			run(c)
		}
	}
}

func needServer(run func(*call)) func(*call) {
	return func(c *call) {
		if !c.isServer() {
			c.print("ERROR: server only: run it through the server's own valheimCLI")
		} else {
			run(c)
		}
	}
}
