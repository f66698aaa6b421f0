//go:build !windows

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"vtlua/host/game/wire"
)

// awaitingLine is how the editor turns on bracketed paste, once the terminal is raw.
const awaitingLine, lineTaken = "\x1b[?2004h", "\x1b[?2004l"

// keys types once the prompt is reading a line.
func (c *console) keys(keys string) {
	c.t.Helper()
	for hung := time.After(patience); strings.LastIndex(c.raw, awaitingLine) <= strings.LastIndex(c.raw, lineTaken); {
		if !c.more(hung) {
			c.t.Fatalf("vtlua ended without a prompt:\n%s", c.text())
		}
	}
	taken := strings.Count(c.raw, lineTaken)
	c.send(keys)
	for hung := time.After(patience); strings.ContainsAny(keys, "\r\x03\x04") && strings.Count(c.raw, lineTaken) == taken && c.more(hung); {
	}
}

// enter types a line, and waits for each text in turn.
func (c *console) enter(line string, texts ...string) {
	c.t.Helper()
	c.keys(line + "\r")
	for _, text := range texts {
		c.expect(text)
	}
}

func (c *console) leave(code int) {
	c.t.Helper()
	c.keys("\x04")
	if got := c.exit(); got != code {
		c.t.Fatalf("vtlua exited with %d, want %d:\n%s", got, code, c.text())
	}
}

// promptSandbox holds a project whose mod can count, log an error and crash.
func promptSandbox(t *testing.T, settings, faults string) *sandbox {
	s := newSandbox(t)
	s.Env = append(s.Env, "VTLUA_SIM_FAULTS="+faults)
	s.put(t, "vtlua.lua", fmt.Sprintf(`return { mod = %q, sim = "sim.lua", sessions = { default = { client = {} }, dedicated = { server = {}, client = {} } },
		log_scan = { ["unknown-error"] = { expected = { "[Error  :    Marker] no hinge \27[2J" }, reason = "tested" } }, %s }`, inRepo("examples/marker/builds/candidate/Marker.dll"), settings))
	s.put(t, "sim.lua", `return { ["example.marker"] = function(mod)
		local count = 0
		mod.command("marker_add", function() count = count + 1; mod.log("no hinge \27[2J", "Error"); return "OK: added" end)
		mod.command("marker_count", function() return "OK: count=" .. count end)
		mod.command("marker_crash", function() mod.after(0, function() mod.crash(7) end); return "OK" end)
	end }`)
	if err := s.remember(); err != nil {
		t.Fatal(err)
	}
	return s
}

func (s *sandbox) put(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(s.Dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (s *sandbox) get(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(s.Dir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestThePromptEditsCompletesAndRemembers(t *testing.T) {
	t.Parallel()
	s := promptSandbox(t, "", "")
	c := s.console(t, "repl", "--sim", "--session", "dedicated")
	c.expect("client: pinned in the world")
	c.enter("local t = {")
	c.expect(">> ")
	c.enter("a = 6 * 7 }")
	c.enter("t", "{ a = 42 }")
	c.enter("if true then")
	c.keys("dropped\x03")
	c.enter("gam\t.cl\t:sta\t()", "\nInWorld\n")
	c.keys("placement.peer_c\t\x15/marker_\t")
	c.expect("placement.peer_count")
	c.expect("marker_add  marker_count  marker_crash\n")
	c.enter("co\t", "OK: count=0")
	c.enter("game.server:observe('valheim.session/st\t').dedicated", "\ntrue\n")
	c.enter("#'"+strings.Repeat("x", 5000)+"'", "\n5000\n")
	c.enter("/cli_connect_direct 127.0.0.1:2456 hunter22", "never sent with a password")
	c.enter("vt.json.encode { 'last' }", `["last"]`)

	// Another terminal finds both games.
	if output, code := s.run(t, "repl", "--sim", "-e", "game.client.role .. game.server:exec('marker_count').text"); code != 0 || !strings.Contains(output, "clientOK: count=0") {
		t.Errorf("a second prompt exited with %d:\n%s", code, output)
	}
	c.leave(0)
	if history := s.get(t, ".home/history"); strings.Contains(history, "hunter22") || strings.Contains(history, "dropped") {
		t.Errorf("the history holds a password or a dropped line:\n%s", history)
	}

	c = s.console(t, "repl", "--sim", "--session", "default")
	c.enter("\x1b[A", `["last"]`)
	c.keys("half a li")
	if err := c.cmd.Process.Signal(syscall.SIGTERM); err != nil || c.exit() != 3 || !strings.Contains(c.raw[strings.LastIndex(c.raw, awaitingLine):], lineTaken) {
		t.Errorf("a request to terminate must end the prompt with 3, and restore the terminal: %v\n%s", err, c.text())
	}
	if err := s.untouched(); err != nil {
		t.Error(err)
	}
}

func TestCtrlCEndsOnlyTheWait(t *testing.T) {
	t.Parallel()
	s := promptSandbox(t, "", "lost-reply=silent,on=marker_add")
	c := s.console(t, "repl", "--sim", "--session", "default")
	for _, wait := range []string{"game.client:wait_state('MainMenu', 600)", "while true do end"} {
		c.enter("print('wait' .. 'ing') "+wait, "waiting")
		c.send("\x03")
		c.expect("error: interrupted")
	}
	c.enter("/marker_add", `no hinge \x1b[2J`)
	c.send("\x03")
	c.expect("marker_add may or may not have run")
	c.expect("Type :pin to pin it again")
	c.enter(":pin", "client: pinned in the world")
	c.enter("/marker_count", "OK: count=1")

	c.enter("/marker_crash", "Type :reboot")
	c.enter(":reboot", "client: pinned in the world")
	c.enter("/marker_count", "OK: count=0")
	c.leave(0)
	if err := s.untouched(); err != nil {
		t.Error(err)
	}
}

func TestThePromptFollowsAGamePlayedByHand(t *testing.T) {
	t.Parallel()
	s := promptSandbox(t, "", "drift,on=marker_count")
	game, stop, err := startOperator(s.command(t.Context(), "sim"))
	if err != nil {
		t.Fatal(err)
	}
	defer stop()
	hands := &wire.Pool{Address: "127.0.0.1:" + strconv.Itoa(game.Port)}
	defer hands.Close()
	play := func(command string) {
		conn, err := hands.Get(t.Context())
		if err == nil {
			_, err = conn.Command(t.Context(), command, patience)
			hands.Put(conn)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	c := s.console(t, "repl", "--port", strconv.Itoa(game.Port))
	c.expect("client: pinned at the menu")
	c.keys("game.client:st")
	c.expect("> game.client:st")
	play("cli_select_character Ragnar")
	play("cli_start_host_world Midgard")
	c.expect("client: now InWorld\n")
	c.expect("client: pinned anew, in the world ")
	play("marker_add")
	c.expect("no hinge")
	c.expect("\n> game.client:st")
	c.enter("ate()", "\nInWorld\n")
	play("cli_logout_save")
	c.expect("client: pinned anew, at the menu")

	play("marker_count")
	c.enter("/cli_access", "is not the game that was pinned", "Type :pin to pin it again")
	c.enter(":pin", "client: pinned at the menu")
	c.enter("game.client:state()", "\nMainMenu\n")
	c.leave(0)
	if play("help"); strings.Contains(s.get(t, "record"), "acknowledge") {
		t.Error("the prompt acknowledged cheats")
	}
}

func TestHoldIsNotOnTheTestsClock(t *testing.T) {
	t.Parallel()
	s := promptSandbox(t, "timeout = 1", "")
	s.put(t, "a_spec.lua", `local game = require("vt.session").use()
		it("fails", function() finally(function() print("cleaned " .. game.client:state()) end); error("wrong") end)`)
	c := s.console(t, "test", "--sim", "--hold")
	c.expect("Holding at the failure of")
	c.enter("vt.sleep(1.05) return game.client:state()", "\nInWorld\n")
	c.leave(1)
	c.expect("cleaned InWorld")
}
