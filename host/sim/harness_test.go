package sim_test

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/sim"
	"vtlua/lua/simmod"
)

func TestMain(m *testing.M) {
	process.RunHelper()
	if sim.IsGame() {
		os.Exit(sim.Main(simmod.Load))
	}
	program, _ := os.Executable()
	os.Setenv("VTLUA_SIM_BINARY", program)
	os.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
	os.Setenv("JOIN_PASSWORD", password)
	os.Exit(m.Run())
}

const password = "secret-word"

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func dll(name string) string { return filepath.Join("..", "..", "testdata", "dll", name+".dll") }

// computer is a simulated machine of one test.
type computer struct {
	*machine.Machine
	t      *testing.T
	record string
}

var portBlocks atomic.Int32

func newComputer(t *testing.T, o sim.Options) *computer {
	t.Parallel()
	dir := t.TempDir()
	if o.Script != "" {
		path := filepath.Join(dir, "mods.lua")
		if err := os.WriteFile(path, []byte(o.Script), 0o644); err != nil {
			t.Fatal(err)
		}
		o.Script = path
	}
	o.Record = filepath.Join(dir, "record")
	m := must(sim.Machine(dir, o))
	// Below every other machine's ports, and apart from those of the other tests here.
	m.FirstCLIPort = 2000 + (os.Getpid()*37+int(portBlocks.Add(1)))%380*20
	m.FirstGamePort = m.FirstCLIPort + 5
	return &computer{m, t, o.Record}
}

// recorded waits until the record matches.
func (c *computer) recorded(pattern string) {
	c.t.Helper()
	awaitLine(c.t, c.record, pattern)
}

func (c *computer) count(text string) int {
	return strings.Count(string(must(os.ReadFile(c.record))), text)
}

func awaitLine(t *testing.T, path, pattern string) string {
	t.Helper()
	expression := regexp.MustCompile(pattern)
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	defer cancel()
	for ctx.Err() == nil {
		// A follower sees only what is written after it starts.
		follower := logs.Follow(path)
		text, _ := os.ReadFile(path)
		found := expression.FindString(string(text))
		if found == "" {
			brief, stop := context.WithTimeout(ctx, patience/200)
			_, _ = follower.Wait(brief, follower.Start(), func(logs.Line) bool { return true })
			stop()
		}
		if follower.Close(); found != "" {
			return found
		}
	}
	t.Fatalf("%s never matched %s:\n%s", path, pattern, must(os.ReadFile(path)))
	return ""
}

// game is a running game with one connection to it.
type game struct {
	sim.Running
	*connection
	stop func() error
}

func (c *computer) try(o sim.Operator) (*game, error) {
	ctx, cancel := context.WithCancel(context.Background())
	ready, ended := make(chan sim.Running, 1), make(chan error, 1)
	go func() { ended <- sim.Standalone(ctx, c.Machine, o, func(r sim.Running) { ready <- r }) }()
	select {
	case err := <-ended:
		cancel()
		return nil, err
	case r := <-ready:
		stop := sync.OnceValue(func() error { cancel(); return <-ended })
		c.t.Cleanup(func() { _ = stop() })
		return &game{Running: r, stop: stop}, nil
	}
}

func (c *computer) start(o sim.Operator) *game {
	c.t.Helper()
	g, err := c.try(o)
	if err != nil {
		c.t.Fatal(err)
	}
	g.connection = g.dial(c.t)
	return g
}

// host starts a client in its own world, with all access.
func (c *computer) host(plugins ...string) *game {
	g := c.start(sim.Operator{World: "Meadow", Plugins: plugins})
	g.want("devcommands", "True")
	g.want("cli_acknowledge_local_cheats", "OK")
	return g
}

// pair starts a dedicated server and a client at its menu.
func (c *computer) pair(serverPlugins, clientPlugins []string) (server, client *game) {
	server = c.start(sim.Operator{Server: true, Password: password, Plugins: serverPlugins})
	client = c.start(sim.Operator{Plugins: clientPlugins})
	server.want("devcommands", "True")
	server.want("confirmcheats", "Executed")
	client.want("devcommands", "True")
	return server, client
}

func (g *game) join(server *game, pattern string) {
	g.t.Helper()
	g.want("cli_extension valheim.session/join "+server.Join+" Ragnar JOIN_PASSWORD", pattern)
}

func (g *game) dial(t *testing.T) *connection {
	t.Helper()
	c := rawDial(t, g.Port)
	c.expect("VALHEIM_CLI_READY", "VALHEIM_CLI_CAPS completion")
	return c
}

type connection struct {
	net.Conn
	t     *testing.T
	lines *bufio.Reader
}

func rawDial(t *testing.T, port int) *connection {
	conn := must(net.Dial("tcp4", fmt.Sprint("127.0.0.1:", port)))
	t.Cleanup(func() { conn.Close() })
	return &connection{conn, t, bufio.NewReader(conn)}
}

func (c *connection) send(line string) { must(io.WriteString(c, line+"\n")) }

// line is "EOF" once the connection has ended.
func (c *connection) line() string {
	_ = c.SetReadDeadline(deadline())
	text, err := c.lines.ReadString('\n')
	if os.IsTimeout(err) {
		c.t.Fatal("no reply")
	}
	return strings.TrimRight(cmp.Or(text, "EOF"), "\r\n")
}

func (c *connection) expect(lines ...string) {
	c.t.Helper()
	for _, want := range lines {
		if got := c.line(); got != want {
			c.t.Fatalf("got %q, want %q", got, want)
		}
	}
}

func (c *connection) output() string {
	c.t.Helper()
	header := c.line()
	count, err := strconv.Atoi(strings.TrimPrefix(header, "OUTPUT:"))
	if err != nil {
		c.t.Fatalf("got %q for a header", header)
	}
	lines := make([]string, count)
	for i := range lines {
		lines[i] = c.line()
	}
	c.expect("END_OUTPUT")
	return strings.Join(lines, "\n")
}

func (c *connection) exec(command string) string {
	c.t.Helper()
	c.send("CMDT:60:" + command)
	return c.output()
}

func matches(t *testing.T, text, pattern string) []string {
	t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(text)
	if found == nil {
		t.Fatalf("got\n%s\nwant %s", text, pattern)
	}
	return found
}

// want runs a command whose reply must match, and returns the last group.
func (c *connection) want(command, pattern string) string {
	c.t.Helper()
	found := matches(c.t, c.exec(command), pattern)
	return found[len(found)-1]
}

// until repeats a read until its reply matches. Each try waits for a frame.
func (c *connection) until(command, pattern string) {
	c.t.Helper()
	for end, expression := deadline(), regexp.MustCompile(pattern); deadline().Sub(end) < patience; {
		if expression.MatchString(c.exec(command)) {
			return
		}
	}
	c.want(command, pattern)
}

// script runs lines of "command => pattern".
func (c *connection) script(text string) {
	c.t.Helper()
	for line := range strings.Lines(strings.TrimSpace(text)) {
		command, pattern, _ := strings.Cut(strings.TrimSpace(line), " => ")
		c.want(command, pattern)
	}
}

// travel teleports the player to just above the generator's ground, and waits for the landing.
func (c *connection) travel(x, z int) (height string) {
	c.t.Helper()
	height = c.want(fmt.Sprintf("cli_extension valheim.world/terrain %d %d generator", x, z), `"height":([\d.]+)`)
	c.want("cli_wait_teleportable", "OK: TELEPORTABLE")
	c.want(fmt.Sprintf("cli_teleport %d %g %d", x, must(strconv.ParseFloat(height, 32))+0.5, z), "OK: Teleported")
	c.want("cli_wait_teleportable", "OK: TELEPORTABLE")
	return height
}

// patience only bounds a test that has already failed.
const patience = 30 * time.Second

func deadline() time.Time { return time.Now().Add(patience) }
