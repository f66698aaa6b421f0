package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"vtlua/host/machine/process"
	"vtlua/host/run/evidence"
	"vtlua/internal/sshd"
)

// remoteTrial is a trial with one of its games behind an sshd.
type remoteTrial struct {
	*trial
	host *remoteHost
}

// placing is a swept session, and the role that runs on the host.
type placing struct{ session, role string }

var sweptPlacings = []placing{{"dedicated", "server"}, {"dedicated", "client"}, {"hosted", "client"}}

func (p placing) trial(t *testing.T, fields string, env ...string) *remoteTrial {
	sshd.Need(t)
	r := &remoteTrial{trial: newTrial(t, p.session)}
	var err error
	r.host, err = r.addHost("box", env...)
	r.must(err)
	t.Cleanup(r.host.Close)
	r.must(os.WriteFile(r.path("environments.json"), fmt.Appendf(nil, `{"hosts": {"box": %s}, "environments": [{"name": "far", "roles": [%q], "host": "box"},
		{"name": "client", "roles": ["client"]}, {"name": "server", "roles": ["server"]}]}`, r.host.Host(fields), p.role), 0o666))
	return r
}

// at has trouble happen before the nth packet to the host, and reports whether it did.
func (r *remoteTrial) at(packet int, trouble func()) (happened func() bool) {
	var fired atomic.Bool
	r.host.Set(func() {
		r.host.OnPacket = func(n int) {
			if n == packet {
				fired.Store(true)
				trouble()
			}
		}
	})
	return func() bool {
		r.host.Set(func() { r.host.OnPacket = nil })
		return fired.Load()
	}
}

// agents are those that run on the host.
func (r *remoteTrial) agents() (running []process.Identity) {
	names, _ := filepath.Glob(filepath.Join(r.host.Dir, ".home", "remote", "work", "*.json"))
	for _, name := range names {
		var agent struct{ Process process.Identity }
		if text, err := os.ReadFile(name); err == nil && json.Unmarshal(text, &agent) == nil && agent.Process.Running() {
			running = append(running, agent.Process)
		}
	}
	return running
}

// settle waits until the agent has ended. One that lived has undone everything by itself.
func (r *remoteTrial) settle(agentLived bool) {
	r.t.Helper()
	for len(r.agents()) > 0 {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-r.ctx.Done():
			r.t.Fatal("the agent did not end")
		}
	}
	if agentLived {
		r.must(r.host.box.untouched())
	}
	r.host.Cut()
	r.recover()
	r.must(r.host.released())
}

// judge requires of a run that ended by itself a pass that it has earned, or a failure that names the host.
func (r *remoteTrial) judge(cleanRecord string) string {
	r.t.Helper()
	code, failures := r.verdict()
	if code != 0 && !strings.Contains(failures, "link to box was lost") && !strings.Contains(failures, "hosts.box") {
		r.t.Errorf("the result does not name the cause:\n%s", failures)
	}
	if code == 0 { // then the host had been released, and all its evidence brought
		r.must(r.host.box.untouched())
		if left, _ := filepath.Glob(filepath.Join(r.host.Dir, ".home", "remote", "evidence", "*", "*")); len(left) > 0 {
			r.t.Errorf("the run passed without %v", left)
		}
	}
	sentOnce(r.t, r.read("record"), cleanRecord, code == 0)
	return fmt.Sprint("exit ", code)
}

func TestSweepOfLostLinks(t *testing.T) {
	t.Parallel()
	var cases []sweepCase
	placings := sweptPlacings
	if *sweepFlag != "all" { // each takes a clean run
		placings = placings[:1]
	}
	for _, p := range placings {
		r := p.trial(t, "", "VTLUA_CRASH_AT=0")
		counted := r.path("counted")
		r.must(os.WriteFile(r.path("agent"), fmt.Appendf(nil, "#!/bin/sh\nexec vtlua \"$@\" 2>%q\n", counted), 0o777))
		r.must(os.WriteFile(r.path("environments.json"), []byte(strings.Replace(r.read("environments.json"), `"kind"`, fmt.Sprintf(`"vtlua": %q, "kind"`, r.path("agent")), 1)), 0o666))
		if code, failures := r.start().verdict(); code != 0 {
			t.Fatalf("the scenario fails without trouble: %s", failures)
		}
		r.must(r.host.released())
		record, name := r.read("record"), p.session+"-"+p.role
		for point := range crashPoints(t, r.read("counted")) {
			cases = append(cases, sweepCase{name: fmt.Sprint(name, "/agent-killed/", point+1), run: func(t *testing.T) string {
				r := p.trial(t, "", fmt.Sprint("VTLUA_CRASH_AT=", point+1))
				r.start()
				r.awaitLogin()
				outcome := r.judge(record)
				if outcome == "exit 0" {
					t.Error("the run passed")
				}
				r.settle(false)
				return "agent killed, " + outcome
			}})
		}
		for packet := 1; packet <= int(r.host.Packets.Load()); packet++ {
			troubles := p.troubles(fmt.Sprint(name, "/%s/", packet), packet, record)
			if packet%3 != 1 { // the cut alone, which is the quickest
				troubles = troubles[:1]
			}
			cases = append(cases, troubles...)
		}
	}
	sweep(t, 4, cases)
}

// awaitLogin lets only the first agent crash, and not that of the recovery.
func (r *remoteTrial) awaitLogin() {
	for r.host.Logins.Load() == 0 && r.ctx.Err() == nil {
		time.Sleep(2 * time.Millisecond)
	}
	r.host.Set(func() { r.host.Env = r.host.Env[:len(r.host.Env)-1] })
}

func (p placing) troubles(name string, packet int, record string) []sweepCase {
	return []sweepCase{
		{name: fmt.Sprintf(name, "cut"), run: func(t *testing.T) string {
			r := p.trial(t, "")
			happened := r.at(packet, r.host.Cut)
			r.start()
			outcome := r.judge(record)
			happened()
			r.settle(true)
			return "cut, " + outcome
		}},
		{name: fmt.Sprintf(name, "silent"), slow: true, run: func(t *testing.T) string {
			r := p.trial(t, `, "silenceSeconds": 2, "connectSeconds": 2`)
			happened := r.at(packet, r.host.Silence)
			r.start()
			outcome := r.judge(record)
			happened()
			r.settle(true)
			return "silent, " + outcome
		}},
		{name: fmt.Sprintf(name, "caller-killed"), run: func(t *testing.T) string {
			r, started := p.trial(t, ""), make(chan struct{})
			happened := r.at(packet, func() {
				<-started
				_ = r.cmd.Process.Kill() // it may have ended
			})
			r.start()
			close(started)
			code := r.wait()
			result, err := evidence.Read(r.path(r.output))
			if r.must(err); happened() && code != 0 && result.Passed != result.Finished {
				t.Errorf("a killed run has passed %v and finished %v", result.Passed, result.Finished)
			}
			r.settle(true)
			sentOnce(t, r.read("record"), record, result.Passed)
			return fmt.Sprint("caller killed, passed ", result.Passed)
		}},
	}
}

func TestASilentLinkEndsTheRunAndTheAgent(t *testing.T) {
	t.Parallel()
	r := sweptPlacings[2].trial(t, `, "silenceSeconds": 3`)
	r.start(r.gate()).await("terminal", "at the gate")
	r.host.Silence()
	r.openGate()
	if code, failures := r.verdict(); code == 0 || !strings.Contains(failures, "silent for 3 s") {
		t.Errorf("exit code %d:\n%s", code, failures)
	}
	if !strings.Contains(r.read("out/client-boot.game-0-2.log"), "valheimCLI") {
		t.Error("the evidence lacks the log as far as it came")
	}
	r.settle(true)
	if kept, _ := filepath.Glob(r.path(".home/sim/data/kept/*/box/*-client/host-world/*")); len(kept) == 0 {
		t.Error("the recovery did not fetch the world")
	}
}

func TestCtrlCStopsARemoteGameInOrder(t *testing.T) {
	t.Parallel()
	r := sweptPlacings[0].trial(t, "")
	r.start(r.gate()).await("terminal", "at the gate")
	r.must(pressCtrlC(r.cmd))
	r.interrupted()
	if !strings.Contains(r.read("record"), "server 2 exit 0") {
		t.Errorf("the server did not quit by itself:\n%s", r.read("record"))
	}
	r.must(r.host.released())
}

func TestTheNextTestDialsAgain(t *testing.T) {
	t.Parallel()
	r := sweptPlacings[2].trial(t, "")
	r.must(os.WriteFile(r.path("next_spec.lua"), []byte(`local game = require("vt.session").use("hosted")
		it("goes on", function() game.client:exec("marker_count"):expect("OK: markers count=0") end)`), 0o666))
	r.start(r.gate()).await("terminal", "at the gate")
	r.host.Cut()
	r.openGate()
	if code, failures := r.verdict(); code != 1 || !regexp.MustCompile(`ok +goes on`).MatchString(r.read("terminal")) {
		t.Errorf("exit code %d:\n%s", code, failures)
	}
	r.settle(true)
}
