package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"vtlua/host/machine/process"
	"vtlua/host/run/evidence"
)

// crashPoints reads how many points a process says that it passed.
func crashPoints(t *testing.T, output string) int {
	found := regexp.MustCompile(`passed (\d+) crash points`).FindStringSubmatch(output)
	if found == nil {
		t.Fatalf("no count of crash points in:\n%s", output)
	}
	points, _ := strconv.Atoi(found[1])
	return points
}

// killed requires that a run died, and left no result that passes.
func (r *trial) killed() *trial {
	r.t.Helper()
	code := r.wait()
	result, err := evidence.Read(r.path(r.output))
	r.must(err)
	if code == 0 || result.Passed || result.Finished {
		r.t.Fatalf("a killed run has the exit code %d, passed %v and finished %v", code, result.Passed, result.Finished)
	}
	return r
}

// abandoned is a run that was killed when it had the most to undo.
func abandoned(t *testing.T, session string) *trial {
	r := newTrial(t, session)
	r.start(r.gate()).await("terminal", "at the gate")
	r.must(r.cmd.Process.Kill())
	return r.killed()
}

// recoverUntil runs a recovery that dies at a point; at 0 it counts them.
func (r *trial) recoverUntil(point int) (output string, survived bool) {
	cmd := r.command(r.ctx, "recover", "--sim")
	cmd.Env = append(cmd.Env, fmt.Sprint("VTLUA_CRASH_AT=", point))
	text, err := cmd.CombinedOutput()
	return string(text), err == nil
}

func TestSweepOfKills(t *testing.T) {
	t.Parallel()
	var cases []sweepCase
	for _, session := range sweptSessions {
		for point := range crashPoints(t, clean(t, session).terminal) {
			cases = append(cases, sweepCase{name: fmt.Sprint(session, "/run/", point+1), run: func(t *testing.T) string {
				r := newTrial(t, session).start(fmt.Sprint("VTLUA_CRASH_AT=", point+1)).killed()
				r.recoverUntil(1 + point%7) // the shortest recoveries have fewer points
				r.recover()
				return "in the run"
			}})
		}
		if *sweepFlag != "all" { // counting a recovery's points takes a run of its own
			continue
		}
		output, _ := abandoned(t, session).recoverUntil(0)
		for point := range crashPoints(t, output) {
			cases = append(cases, sweepCase{name: fmt.Sprint(session, "/recovery/", point+1), run: func(t *testing.T) string {
				r := abandoned(t, session)
				if output, survived := r.recoverUntil(point + 1); survived {
					t.Fatalf("the recovery did not reach the point:\n%s", output)
				}
				r.recover()
				return "in the recovery"
			}})
		}
	}
	sweep(t, 3, cases)
}

// interruption is a place at which a game keeps the run waiting.
type interruption struct {
	name, fault, trigger string
	process              string // that waits
	slow                 bool
}

func interruptions(record string) (all []interruption) {
	for _, c := range commandsIn(record) {
		if c.mutates() || strings.Contains(c.name, "wait") || c.name == "cli_zdos_at" {
			all = append(all, interruption{name: c.String(), fault: "late-reply=600", trigger: c.trigger(), process: c.process()})
		}
	}
	for _, started := range regexp.MustCompile(`(\w+) (\d) start`).FindAllStringSubmatch(record, -1) {
		role, boot := started[1], started[2]
		for _, moment := range map[string][]string{"client": {"boot", "menu", "spawn", "quit"}, "server": {"boot", "world", "quit"}}[role] {
			all = append(all, interruption{name: role + boot + "-" + moment, fault: "freeze=3", process: role + " " + boot, slow: true,
				trigger: fmt.Sprintf("%s,boot=%s,at=%s", role, boot, moment)})
		}
	}
	return all
}

// interrupted requires the end of a run that Ctrl-C has reached.
func (r *trial) interrupted() {
	r.t.Helper()
	if code, failures := r.verdict(); code != 3 || !strings.Contains(failures, "interrupted") {
		r.t.Fatalf("the exit code is %d; want 3 and an interruption among:\n%s", code, failures)
	}
}

func TestSweepOfInterrupts(t *testing.T) {
	t.Parallel()
	var cases []sweepCase
	for _, session := range sweptSessions {
		clean := clean(t, session)
		for _, at := range interruptions(clean.record) {
			reach := func(t *testing.T, faults string) *trial {
				r := newTrial(t, session).start("VTLUA_SIM_FAULTS=" + at.fault + "," + at.trigger + faults)
				r.await("record", at.process+" fault ")
				r.must(pressCtrlC(r.cmd))
				return r
			}
			cases = append(cases, sweepCase{name: session + "/once/" + at.name, slow: at.slow, run: func(t *testing.T) string {
				r := reach(t, "")
				r.interrupted()
				r.leftNothing()
				sentOnce(t, r.read("record"), clean.record, false)
				return "once"
			}})
			if strings.HasSuffix(at.name, "quit") { // nothing shows when the first has arrived, and two signals at once are one
				continue
			}
			cases = append(cases, sweepCase{name: session + "/twice/" + at.name, slow: at.slow, run: func(t *testing.T) string {
				r := reach(t, ";ignore-stop,"+at.trigger)
				r.await("record", at.process+" stop requested")
				r.must(pressCtrlC(r.cmd))
				r.interrupted()
				if games := r.games(); len(games) > 0 {
					t.Errorf("the second Ctrl-C left %v running", games)
				}
				r.recover()
				return "twice"
			}})
		}
		// No game can hold up the staging, so the signal falls in a step or soon after it.
		staging, _, _ := strings.Cut(clean.terminal, "...   Starting")
		for i, step := range regexp.MustCompile(`(?m)^ +ok +(.+?)( \(.*)?$`).FindAllStringSubmatch(staging, -1) {
			cases = append(cases, sweepCase{name: fmt.Sprint(session, "/staging/", i+1), run: func(t *testing.T) string {
				r := newTrial(t, session)
				r.start(r.gate()).await("terminal", step[1])
				r.must(pressCtrlC(r.cmd))
				r.interrupted()
				r.leftNothing()
				return "once"
			}})
		}
	}
	sweep(t, 2, cases)
}

func TestSweepRecoveryLeavesAStrangerWithAGamesPID(t *testing.T) {
	t.Parallel()
	r, stranger := abandoned(t, "hosted"), newTrial(t, "hosted")
	stranger.start(stranger.gate()).await("terminal", "at the gate")
	m, err := r.machine()
	r.must(err)
	files, _ := filepath.Glob(filepath.Join(m.Data, "journal", "*", "*.process"))
	if len(files) == 0 {
		t.Fatal("the journal names no process")
	}
	for _, file := range files {
		var game process.Identity
		text, err := os.ReadFile(file)
		r.must(err)
		r.must(json.Unmarshal(text, &game))
		if running := process.Find(game, "client"); running != nil {
			_, err = running.Stop(r.ctx, 0)
			r.must(err)
		}
		game.PID = stranger.cmd.Process.Pid
		text, _ = json.Marshal(game)
		r.must(os.WriteFile(file, text, 0o600))
	}
	r.recover()
	stranger.openGate()
	if code, failures := stranger.verdict(); code != 0 {
		t.Errorf("the stranger was disturbed: %s", failures)
	}
}

// refusedBeside requires that a further run is refused by name, and changes nothing.
func (r *trial) refusedBeside(name string) {
	r.t.Helper()
	before, err := r.usersFiles()
	r.must(err)
	starts := strings.Count(r.read("record"), " start ")
	output, code := r.run(r.t, "test", "--sim", "--output", "refused")
	after, err := r.usersFiles()
	r.must(err)
	if code != 3 || !strings.Contains(output, name) {
		r.t.Errorf("the exit code is %d; want 3 and %q in:\n%s", code, name, output)
	}
	if record := r.read("record"); !maps.Equal(before, after) || strings.Count(record, " start ") != starts {
		r.t.Error("the refused run changed the user's files, or started a game")
	}
}

func TestSweepASecondRunIsRefused(t *testing.T) {
	t.Parallel()
	r := newTrial(t, "hosted")
	r.start(r.gate()).await("terminal", "at the gate")
	r.refusedBeside(fmt.Sprintf("PID %d", r.cmd.Process.Pid))
	r.openGate()
	if code, failures := r.verdict(); code != 0 {
		t.Errorf("the first run failed: %s", failures)
	}
	r.leftNothing()
}

func TestSweepARunBesideTheUsersGameIsRefused(t *testing.T) {
	t.Parallel()
	r := newTrial(t, "dedicated")
	users, stop, err := startOperator(r.command(r.ctx, "sim"))
	r.must(err)
	defer stop()
	r.refusedBeside(fmt.Sprintf("PID %d", users.PID))
	if len(r.games()) != 1 {
		t.Error("the user's game was stopped")
	}
}
