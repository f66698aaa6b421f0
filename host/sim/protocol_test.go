package sim_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/sim"
)

func TestVerbs(t *testing.T) {
	c := newComputer(t, sim.Options{})
	g := c.start(sim.Operator{})
	for _, unanswered := range []string{"", "ping", "NOTHING"} {
		g.send(unanswered)
	}
	g.send(" PING\r")
	g.expect("PONG")
	g.script(`
		cli_world => ^ERROR: code=no_world
		nonsense => ^'nonsense' is not a recognized command!
		cli_select_character => ^Usage: cli_select_character
		cli_fly on => ^'cli_fly' is not valid in the current context
		cli_extension my.mod/none => "extension":"","instance":"","code":"no_extension_command"
		cli_extension valheim.session/join 127.0.0.1:1 Ragnar => Enable devcommands
		cli_extension valheim.session/state => "phase":"menu".*"worldUid":null`)
	g.want("cli_wor\tld", "no_world")
	g.send("STATE")
	g.expect("STATE:MainMenu")
	g.send("STATUS")
	matches(t, g.line(), `^STATUS:state=MainMenu phase=main_menu game=false .* listening=false mainThreadIdleMs=\d+ queued=0 running=`)
	g.send("CMDT:0:devcommands")
	matches(t, g.output(), "it had not started and will not run")
	g.want("cli_access", `"devcommands":false`)
	g.send("CMDT:soon:help")
	matches(t, g.output(), "code=bad_request")
	g.send("CMD: ")
	matches(t, g.output(), "code=empty_command")
	awaitLine(t, g.Log, `\[Info   :valheimCLI\] Queued CLI command #2 \(timeout 60s\): nonsense`)
	g.send("LIST_COMMANDS")
	matches(t, g.line()+"\n"+g.line(), `^COMMANDS:\d+\ncli_access\|.*\|$`)
}

func TestOnlyAMalformedLastRequestFreesAConnection(t *testing.T) {
	c := newComputer(t, sim.Options{})
	g := c.start(sim.Operator{})
	polite := g.dial(t)
	polite.send("CMDT:")
	polite.output()
	polite.Close()
	g.Close()
	c.recorded("close #1")
	c.recorded("close #2")
	if c.count("leak #1") != 1 || c.count("leak #2") != 0 {
		t.Error(string(must(os.ReadFile(c.record))))
	}
}

func TestPollingStrandsAPipelinedLine(t *testing.T) {
	c := newComputer(t, sim.Options{Timing: "wire"})
	g := c.start(sim.Operator{})
	g.send("PING\nCMD:devcommands")
	g.expect("PONG")
	other := g.dial(t)
	other.want("cli_access", `"devcommands":false`)
	g.send("")
	matches(t, g.output(), "Dev commands: True")
}

func TestPins(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "drift,on=cli_build,after"})
	g := c.start(sim.Operator{World: sim.UserWorld, Plugins: []string{dll("Plain")}})
	plain := g.Pins["test.plain"]
	g.script(fmt.Sprintf(`
		cli_expect --strict valheimcli=any test.plain=%[1]s other=absent worlduid=%[2]s => ^OK: EXPECT 4 expectation\(s\) met \(strict\)$
		cli_expect --strict world=any Plain=any => ^MISMATCH valheimCLI.valheimCLI: loaded but not listed \(strict\)
		cli_expect --strict valheimCLI=any Plain=any => world: Midgard \(uid %[2]s\) is loaded but not listed
		cli_expect test.plain=00000000 worlduid=7 => (?s)md5 %.8[1]s, expected 00000000.*worlduid: %[2]s, expected 7\nERROR: code=expectation_mismatch mismatches=2
		cli_expect test.plain=xyz => code=bad_input
		cli_expect => ^OK: EXPECT off`, plain, g.WorldUID))

	config := filepath.Join(filepath.Dir(g.Log), "config")
	cfg := filepath.Join(config, "valheimCLI.valheimCLI.cfg")
	rewritten := string(must(os.ReadFile(cfg)))
	matches(t, rewritten, "# Setting type: Int32")
	if err := os.WriteFile(cfg, []byte(strings.Replace(rewritten, "File = ", "File = pins.txt", 1)), 0o644); err != nil {
		t.Fatal(err)
	}
	g.want("cli_access", "(?s)^MISMATCH .*not found.*Refused: this game does not match")
	if err := os.WriteFile(filepath.Join(config, "pins.txt"), []byte("# ours\r\ntest.plain="+plain+" # the mod\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	g.script(`
		cli_expect => ^OK: EXPECT holds strict=false file=.*pins.txt$
		cli_access => ^ACCESS
		cli_build => ^OK: BUILD
		devcommands => code=expectation_mismatch
		cli_manifest => guid=test.plain .* changed_since_load=yes`)
	if c.count("effect devcommands") != 0 {
		t.Error("a refused command ran")
	}
}

func TestFaultsOfAReply(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "lost-reply,on=devcommands; lost-reply,on=devcommands,nth=2,before; timeout-unstarted,on=devcommands,nth=3;" +
		"timeout-started,on=devcommands,nth=4; garbled-reply,on=help; late-lines=boo,on=cli_build; crash=7,on=info; crash,server; crash,boot=2"})
	g := c.start(sim.Operator{})
	for range 2 {
		g.send("CMD:devcommands")
		g.expect("EOF")
		g.connection = g.dial(t)
	}
	g.script(`
		devcommands => had not started
		cli_access => "devcommands":true
		devcommands => ^ERROR: code=command_timeout .* still runs on the game thread
		cli_access => (?s)"devcommands":false.*\nNOTE: dropped 1 late output line\(s\) from request #5$
		cli_build => ^boo\nOK: BUILD .*\nNOTE: `)
	garbled := g.dial(t)
	garbled.send("CMD:help")
	matches(t, garbled.line(), `^OUTP.T:\?`)
	g.send("CMD:info")
	g.expect("EOF")
	c.recorded("client 1 exit 7")
	if c.count("command devcommands") != 4 || c.count("effect devcommands") != 2 {
		t.Error(string(must(os.ReadFile(c.record))))
	}
}

func TestAFrozenGameStillAnswersItsVerbs(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "freeze,on=devcommands,after"})
	g := c.start(sim.Operator{})
	g.send("CMD:devcommands")
	c.recorded("effect devcommands")
	other := g.dial(t)
	other.send("CMDT:0.01:cli_access")
	matches(t, other.output(), "had not started")
	other.send("STATUS")
	matches(t, other.line(), `mainThreadIdleMs=[1-9]\d+ queued=0 running=1 `)
	if err := must(os.FindProcess(g.PID)).Kill(); err != nil {
		t.Fatal(err)
	}
}

func TestTheOriginalPluginIgnoresTimedCommands(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "original-plugin"})
	conn := rawDial(t, must(c.try(sim.Operator{})).Port)
	conn.send("CMDT:30:help\nPING\nCMD:cli_extensions")
	conn.expect("VALHEIM_CLI_READY", "PONG")
	matches(t, conn.output(), "not a recognized command")
}
