package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	psutil "github.com/shirou/gopsutil/v4/process"

	"vtlua/host/base/files"
	"vtlua/host/run/evidence"
)

// A sweep plays one scenario again and again, with trouble at each place in turn.
var sweepFlag = flag.String("sweep", "sample", "which cases of the sweeps run: sample or all")

// sweepDeadline is far above what any case needs, and below the product's longest wait.
const sweepDeadline = 90 * time.Second

var sweptSessions = []string{"dedicated", "hosted"}

var sweptFiles = map[string]string{
	"vtlua.lua": `
local marker = os.getenv("MARKER")
return {
  mod = marker .. "/builds/candidate/Marker.dll", sim = marker .. "/sim.lua", world = { seed = "Meadows1" },
  sessions = {
    dedicated = { server = {}, client = { character = "Ragnar" } },
    hosted = { client = {} },
  },
}`,
	"marker_spec.lua": `
local vt, placement, world = require "vt", require "vt.placement", require "vt.world"
local game = require("vt.session").use(os.getenv("SESSION"))
it("places a marker that survives a restart", function()
  local site = { x = 64, z = -16 }
  local function poles() return #world.objects(game.server, site, { radius = 4, prefab = "wood_pole2" }) end
  placement.arrive(game.client, site)
  assert.equal(0, poles())
  game.server:exec("marker_place", site.x, site.z):expect("OK: marked")
  assert.equal(1, poles())
  game:restart()
  assert.equal(1, poles())
  if os.getenv("GATE") then
    print("at the gate")
    vt.eventually(function() assert(io.open(os.getenv("GATE"))):close() end, { timeout = 120, interval = 0.02 })
  end
end)`,
}

// trial is one run of the scenario, on a machine of its own.
type trial struct {
	*sandbox
	t      *testing.T
	ctx    context.Context
	cmd    *exec.Cmd
	output string // the evidence folder
}

func newTrial(t *testing.T, session string) *trial {
	if testing.Short() {
		t.Skip("a sweep starts too many processes for -short")
	}
	ctx, cancel := context.WithTimeout(t.Context(), sweepDeadline)
	r := &trial{sandbox: newSandbox(t), t: t, ctx: ctx, output: "out"}
	r.Env = append(r.Env, "SESSION="+session)
	for name, text := range sweptFiles {
		r.must(os.WriteFile(r.path(name), []byte(text), 0o666))
	}
	r.must(r.remember())
	t.Cleanup(func() {
		cancel()
		if t.Failed() {
			t.Log(r.read("terminal"))
			r.killGames()
		}
	})
	return r
}

func (r *trial) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *trial) path(name string) string { return filepath.Join(r.Dir, name) }

// read gives "" for a file that was never written.
func (r *trial) read(name string) string {
	text, _ := os.ReadFile(r.path(name))
	return string(text)
}

// start begins the scenario, which prints to the file "terminal".
func (r *trial) start(env ...string) *trial {
	terminal, err := os.Create(r.path("terminal"))
	r.must(err)
	defer terminal.Close()
	r.cmd = r.command(r.ctx, "test", "--sim", "-v", "--output", r.output)
	r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = append(r.cmd.Env, env...), terminal, terminal
	inOwnTerminal(r.cmd)
	r.must(r.cmd.Start())
	return r
}

// gate is the variable that holds the test at its end, until openGate.
func (r *trial) gate() string { return "GATE=" + r.path("gate") }

func (r *trial) openGate() { r.must(os.WriteFile(r.path("gate"), nil, 0o666)) }

// await blocks until the file holds text.
func (r *trial) await(file, text string) {
	r.t.Helper()
	for !strings.Contains(r.read(file), text) {
		select {
		case <-time.After(2 * time.Millisecond):
		case <-r.ctx.Done():
			r.t.Fatalf("no %q in the %s", text, file)
		}
	}
}

// wait returns the exit code of a run that ended in time.
func (r *trial) wait() int {
	r.t.Helper()
	_ = r.cmd.Wait() // the exit code says it all
	if r.ctx.Err() != nil || dumped(r.read("terminal")) {
		r.t.Fatalf("the run dumped a stack, or did not end within %v", sweepDeadline)
	}
	return r.cmd.ProcessState.ExitCode()
}

// verdict waits for a finished result, and returns its exit code and its errors.
func (r *trial) verdict() (code int, failures string) {
	r.t.Helper()
	code = r.wait()
	result, err := evidence.Read(r.path(r.output))
	r.must(err)
	if !result.Finished || result.ExitCode != code || result.Passed != (code == 0) {
		r.t.Fatalf("exit code %d, but the result has finished %v, passed %v and the code %d", code, result.Finished, result.Passed, result.ExitCode)
	}
	for _, step := range result.Steps {
		if !step.Passed {
			failures += step.Error + "\n"
		}
	}
	return code, failures
}

// games asks the system, which also knows a game that has yet to announce itself.
func (r *trial) games() (running []*psutil.Process) {
	pids, err := psutil.Pids()
	r.must(err)
	for _, pid := range pids {
		p := &psutil.Process{Pid: pid}
		if file, err := p.Exe(); err == nil && files.Inside(file, r.Dir) {
			running = append(running, p)
		}
	}
	return running
}

func (r *trial) killGames() {
	for _, game := range r.games() {
		_ = game.Kill() // it may have ended since
	}
}

// leftNothing requires the user's files as they were, and no game, lock or journal.
func (r *trial) leftNothing() {
	r.t.Helper()
	r.must(r.untouched())
	m, err := r.machine()
	r.must(err)
	left, _ := filepath.Glob(filepath.Join(m.Data, "journal", "*"))
	lock, _ := filepath.Glob(m.UserData + ".vtlua-lock")
	if games := r.games(); len(games)+len(left)+len(lock) > 0 {
		r.t.Fatalf("left behind: %v %v %v", games, left, lock)
	}
}

func (r *trial) recover() {
	r.t.Helper()
	if output, code := r.run(r.t, "recover", "--sim"); code != 0 {
		r.t.Fatalf("the recovery exited with %d:\n%s", code, output)
	}
	r.leftNothing()
}

// cleanRun is what a sweep learns its places from.
type cleanRun struct{ record, terminal string }

var cleanRuns = struct {
	sync.Mutex
	of map[string]cleanRun
}{of: map[string]cleanRun{}}

func clean(t *testing.T, session string) cleanRun {
	cleanRuns.Lock()
	defer cleanRuns.Unlock()
	if _, known := cleanRuns.of[session]; !known {
		r := newTrial(t, session).start("VTLUA_CRASH_AT=0")
		if code, failures := r.verdict(); code != 0 {
			t.Fatalf("the scenario fails without a fault: %s", failures)
		}
		r.leftNothing()
		cleanRuns.of[session] = cleanRun{r.read("record"), r.read("terminal")}
	}
	return cleanRuns.of[session]
}

// sweepCase is one place and one trouble. Its run says how it came out, for the counts.
type sweepCase struct {
	name string
	slow bool // it waits for real, so no sample takes it
	run  func(t *testing.T) (outcome string)
}

// sweep runs all cases, or a sample of them. A case is drawn by its name, so one
// more poll in the clean run does not change the whole sample.
func sweep(t *testing.T, sample int, cases []sweepCase) {
	if *sweepFlag != "all" {
		lot := func(c sweepCase) int {
			var seed [32]byte
			for i := range len(c.name) {
				seed[i%len(seed)] += c.name[i]
			}
			return int(rand.NewChaCha8(seed).Uint64() >> 34)
		}
		cases = slices.DeleteFunc(cases, func(c sweepCase) bool { return c.slow })
		slices.SortStableFunc(cases, func(a, b sweepCase) int { return lot(a) - lot(b) })
		cases = cases[:min(sample, len(cases))]
	}
	var mu sync.Mutex
	counts := map[string]int{}
	t.Cleanup(func() {
		if *sweepFlag == "all" {
			fmt.Printf("%s: %d cases: %s\n", t.Name(), len(cases), strings.TrimPrefix(fmt.Sprint(counts), "map"))
		}
	})
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			outcome := c.run(t)
			mu.Lock()
			defer mu.Unlock()
			counts[outcome]++
		})
	}
}
