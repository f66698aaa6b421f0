package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vtlua/host/formats/logs"
	"vtlua/host/run/evidence"
)

// heldRun is a run that has both games up, and goes on until it is ended.
type heldRun struct {
	*sandbox
	t      *testing.T
	cmd    *exec.Cmd
	output bytes.Buffer
	record *logs.Follower
}

func holdRun(t *testing.T, faults string) *heldRun {
	t.Parallel()
	r := &heldRun{sandbox: newSandbox(t), t: t}
	r.record = logs.Follow(filepath.Join(r.Dir, "record"))
	t.Cleanup(r.record.Close)
	for name, text := range map[string]string{
		"vtlua.lua": `return { mod = os.getenv("DLL") .. "/Plain.dll", sessions = { default = { server = {}, client = { character = "Ragnar" } } } }`,
		"hold.lua":  `require("vt.session").use().client:exec("cli_fly", "on"); require("vt").sleep(600)`,
	} {
		r.must(os.WriteFile(filepath.Join(r.Dir, name), []byte(text), 0o666))
	}
	r.must(r.remember())
	r.cmd = r.command(t.Context(), "run", "--sim", "--output", "out", "hold.lua")
	r.cmd.Env, r.cmd.Stdout, r.cmd.Stderr = append(r.cmd.Env, "VTLUA_SIM_FAULTS="+faults), &r.output, &r.output
	inOwnTerminal(r.cmd)
	r.must(r.cmd.Start())
	t.Cleanup(func() {
		if t.Failed() { // its games would outlive it
			_ = r.cmd.Wait()
			_ = r.command(context.Background(), "recover", "--sim").Run()
			t.Log(&r.output)
		}
	})
	return r
}

func (r *heldRun) must(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

// await blocks until a game has recorded text.
func (r *heldRun) await(text string) {
	r.t.Helper()
	ctx, cancel := context.WithTimeout(r.t.Context(), 2*time.Minute)
	defer cancel()
	_, err := r.record.Wait(ctx, r.record.Start(), func(line logs.Line) bool { return strings.Contains(line.Text, text) })
	r.must(err)
}

// interrupted waits for the end, which must be that of an interrupted run.
func (r *heldRun) interrupted() *evidence.Result {
	r.t.Helper()
	_ = r.cmd.Wait() // the exit code says it all
	result, err := evidence.Read(filepath.Join(r.Dir, "out"))
	r.must(err)
	if code := r.cmd.ProcessState.ExitCode(); code != 3 || result.Passed || !result.Finished || dumped(r.output.String()) {
		r.t.Fatalf("exit code %d, passed %v, finished %v", code, result.Passed, result.Finished)
	}
	return result
}

func (r *heldRun) expect(code int, text string, args ...string) {
	r.t.Helper()
	if output, got := r.run(r.t, args...); got != code || !strings.Contains(output, text) {
		r.t.Fatalf("vtlua %v exited with %d; want %d and %q in:\n%s", args, got, code, text, output)
	}
}

func TestOneInterruptStopsTheGamesInOrder(t *testing.T) {
	r := holdRun(t, "")
	r.await("effect fly")
	r.expect(3, "vtlua run", "run", "--sim", "hold.lua") // the second run is refused by name
	r.must(pressCtrlC(r.cmd))
	result := r.interrupted()
	if !result.CleanupVerified || !strings.HasPrefix(result.Provenance["clientStop"], "clean") || !strings.HasPrefix(result.Provenance["serverStops"], "clean") {
		t.Errorf("the cleanup is verified: %v; %v", result.CleanupVerified, result.Provenance)
	}
	r.must(r.untouched())
}

func TestAnInterruptWhileTheWorldIsGenerated(t *testing.T) {
	r := holdRun(t, "slow-worldgen=1")
	r.await("server 1 open")
	r.must(pressCtrlC(r.cmd))
	if result := r.interrupted(); !result.CleanupVerified {
		t.Error("the cleanup failed")
	}
	r.must(r.untouched())
}

func TestASecondInterruptKillsAndLeavesTheRestToRecovery(t *testing.T) {
	r := holdRun(t, "ignore-stop")
	r.await("effect fly")
	r.must(pressCtrlC(r.cmd))
	r.await("client 1 stop requested")
	r.must(pressCtrlC(r.cmd))
	if result := r.interrupted(); !strings.HasPrefix(result.Provenance["clientStop"], "killed") || !strings.Contains(r.output.String(), "vtlua recover") {
		t.Errorf("the client was %s", result.Provenance["clientStop"])
	}
	r.expect(0, "done:", "recover", "--sim")
	r.must(r.untouched())
}

func TestRecoveryAfterAKillUndoesOnlyTheRunsOwnWork(t *testing.T) {
	r := holdRun(t, "")
	r.await("effect fly")
	r.must(r.cmd.Process.Kill())
	_ = r.cmd.Wait() // it was killed
	result, err := evidence.Read(filepath.Join(r.Dir, "out"))
	r.must(err)
	if result.Passed || result.Plugins["client"] == nil {
		t.Errorf("the killed run left passed %v, and the plugins %v", result.Passed, result.Plugins)
	}
	r.expect(0, "to do: stop the client", "recover", "--sim", "--dry-run")

	// The run's own games are stopped, the user's is not, and nothing is undone beside it.
	users, stop, err := startOperator(r.command(t.Context(), "sim", "--server", "--world", "Mine"))
	r.must(err)
	defer stop()
	r.expect(3, fmt.Sprintf("(PID %d)", users.PID), "recover", "--sim")
	r.await("client 1 exit")
	stop()
	r.expect(0, "done:", "recover", "--sim")
	r.expect(0, "nothing to recover", "recover", "--sim")
	_, err = os.Stat(filepath.Join(r.Dir, "out", "client-boot.game-0.log"))
	r.must(errors.Join(err, r.untouched()))
}
