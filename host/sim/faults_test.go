package sim_test

import (
	"os"
	"path/filepath"
	"testing"

	"vtlua/host/machine"
	"vtlua/host/sim"
	"vtlua/host/sim/home"
)

func TestAStuckJoinHoldsTheGate(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "stuck-join; no-console=2; cloud-character"})
	g := c.start(sim.Operator{})
	g.script(`
		cli_expect => ^Error: Console not available
		cli_expect => ^Error: Console not available
		cli_select_character Ragnar => \(ragnar, Cloud\)
		devcommands => True`)
	first := g.dial(t)
	first.send("CMD:cli_extension valheim.session/join 127.0.0.1:1 Ragnar")
	g.until("cli_connection_status", "Connecting")
	first.Close()
	c.recorded("close #2")
	g.send("CMDT:0.05:cli_skip_intro")
	matches(t, g.output(), "code=command_timeout")
}

func TestEventsAtMomentsAndCommands(t *testing.T) {
	c := newComputer(t, sim.Options{Faults: "log=[Warning:Other Mod] a%2C b,at=menu; add-to-install=stray.txt,client; save-fails,server;" +
		"kick,server,on=info; refuse-join=ErrorBanned,server,on=help; early-fork,server; ignore-stop,client"})
	server, client := c.pair(nil, nil)
	awaitLine(t, client.Log, `\[Warning: Other Mod\] a, b`)
	must(os.Stat(filepath.Join(home.Home(filepath.Dir(c.Data)).Install(machine.Client), "stray.txt")))
	client.join(server, "OK: EXTENSION")
	server.script(`
		cli_save => code=save_failed
		cli_extensions => ^Executed: cli_extensions$
		info => Render
		help => cli_peers`)
	client.until("cli_extension valheim.session/state", `"ErrorKicked".*"phase":"menu"`)
	client.join(server, "code=join_failed")
	client.want("cli_connection_status", "ErrorBanned")

	go client.stop() //nolint:errcheck // the cleanup waits for it
	c.recorded("client 1 stop requested")
	client.want("cli_access", "^ACCESS")
	if err := must(os.FindProcess(client.PID)).Kill(); err != nil {
		t.Fatal(err)
	}
}

func TestAForeignListener(t *testing.T) {
	g := must(newComputer(t, sim.Options{Faults: "foreign-listener"}).try(sim.Operator{}))
	rawDial(t, g.Port).expect("HTTP/1.1 400 Bad Request")
}
