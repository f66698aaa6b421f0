package transit

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/config/spec"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
)

// scripted is a client at its menu whose plugin confirms the menu's pins, and has
// status and command give its other answers.
func scripted(t *testing.T, joinSeconds int, status func() string, command func(text string) string) Client {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	serve := func(conn net.Conn) {
		defer conn.Close()
		fixed := map[string]string{"PING": "PONG", "SUBSCRIBE_STATE": "SUBSCRIBED", "STATE": "STATE:MainMenu"}
		_, _ = fmt.Fprint(conn, "VALHEIM_CLI_READY\nVALHEIM_CLI_CAPS completion\n")
		for lines := bufio.NewScanner(conn); lines.Scan(); {
			line := strings.TrimSpace(lines.Text())
			reply := fixed[line]
			if parts := strings.SplitN(line, ":", 3); len(parts) == 3 {
				if reply = "OK: EXPECT"; !strings.HasPrefix(parts[2], "cli_expect") || strings.Contains(parts[2], "worlduid=") {
					reply = command(parts[2])
				}
				reply = fmt.Sprintf("OUTPUT:%d\n%s\nEND_OUTPUT", strings.Count(reply, "\n")+1, reply)
			} else if parts[0] == "STATUS" {
				reply = "STATUS:state=InWorldNoPlayer " + status()
			}
			_, _ = fmt.Fprintln(conn, reply)
		}
	}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go serve(conn)
		}
	}()
	a, err := console.Connect(t.Context(), console.Options{Name: "client", Address: listener.Addr().String(), Owned: true,
		Character: "tester", Plugins: "mod=any", Secrets: &secret.Set{}, Trace: func(context.Context, console.Trip) {}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(a.Close)
	return Client{Actor: a, Plan: &spec.Game{Character: "tester", JoinSeconds: joinSeconds}}
}

func TestAMenuWithoutACharacterIsExplained(t *testing.T) {
	c := scripted(t, 0, nil, func(string) string { return "ERROR: Character preview player is not available" })
	if err := c.CreateCharacter(t.Context()); !fault.Is(err, fault.Refused) || !strings.Contains(fault.From(err).Fix, "create one in the game first") {
		t.Errorf("got %v, want a refusal that asks for a character", err)
	}
}

func TestAnOpenReadNeitherHidesNorFailsTheGeneration(t *testing.T) {
	var status atomic.Pointer[string]
	status.Store(new("phase=unknown"))
	shown := make(chan struct{})
	c := scripted(t, 600, func() string { return *status.Load() }, func(text string) string {
		if text == "cli_extensions" {
			return `EXTENSIONS {"apiVersion":1,"extensions":[{"id":"valheim.session","instance":"1","commands":[{"name":"state","readOnly":true,"resultVersion":1}]}]}` + "\nOK: EXTENSIONS"
		}
		status.Store(new("phase=generating_locations locationProgress=0.500"))
		<-shown
		status.Store(new("phase=respawning locationsGenerated=true"))
		return "ERROR: code=command_timeout message=Command #3 did not complete in time; it issues no further actions"
	})
	seen, show := 0.0, sync.OnceFunc(func() { close(shown) })
	err := c.awaitHosted(t.Context(), "1", func(fraction float64) { seen = cmp.Or(seen, fraction); show() })
	if err != nil || seen != 0.5 {
		t.Errorf("got %v and the progress %v, want no error and 0.5", err, seen)
	}
}

func TestACreatedCharacterMustBeLocal(t *testing.T) {
	for tail, local := range map[string]bool{"(Local) intro=on": true, "(Local)": true, "(Cloud) intro=on": false} {
		c := scripted(t, 0, nil, func(string) string { return "OK: Created and selected character 'tester' " + tail })
		if err := c.CreateCharacter(t.Context()); (err == nil) != local {
			t.Errorf("%s gave %v", tail, err)
		}
	}
}

func TestAClientThatIsKickedAsItArrivesIsNotWaitedFor(t *testing.T) {
	const atMenu = `"phase":"menu","connectionStatus":"ErrorKicked"`
	const arrived = `"phase":"world-present","worldPresent":true,"worldUid":"1","localPlayer":true,"playerReady":true,"worldReady":true,"connectionStatus":"Connected"`
	var reads atomic.Int32
	result := func(data string) string {
		return `EXTENSION_RESULT {"schemaVersion":1,"ok":true,"extension":"valheim.session","instance":"1","data":{"complete":true,` + data + "}}\nOK: EXTENSION"
	}
	c := scripted(t, 10, func() string { return "phase=main_menu" }, func(text string) string {
		switch {
		case text == "cli_extensions":
			return `EXTENSIONS {"apiVersion":1,"extensions":[{"id":"valheim.session","instance":"1","commands":[` +
				`{"name":"state","readOnly":true,"resultVersion":1},{"name":"join","resultVersion":1}]}]}` + "\nOK: EXTENSIONS"
		case text == "cli_access":
			return `ACCESS {"schemaVersion":1,"complete":true,"devcommands":true,"cheatsAcknowledged":false,"dedicated":false,"joinedClient":false,` +
				`"localPlayer":false,"allowOnServerClients":true,"profileAvailable":true}`
		case strings.Contains(text, joinCapability):
			return result(`"source":"session-join"`)
		case strings.Contains(text, stateCapability):
			if reads.Add(1) == 2 { // the first after the join
				return result(`"source":"session-state",` + arrived)
			}
			return result(`"source":"session-state",` + atMenu)
		case text == "cli_select_character tester":
			return "OK: Selected character 'tester' (tester, Local)"
		case text == "cli_connection_status":
			return "OK: connectionStatus=ErrorKicked"
		}
		return "MISMATCH worlduid: no world loaded, expected 1\nERROR: code=expectation_mismatch mismatches=1"
	})
	c.Player = new(placement.Player)
	err := c.Join(t.Context(), Target{UID: "1", Address: "127.0.0.1:2456"}, false)
	if !fault.Is(err, fault.Pins) || !strings.Contains(err.Error(), "ErrorKicked") {
		t.Errorf("got %v, want the world lost by a kick", err)
	}
}
