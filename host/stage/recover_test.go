package stage

import (
	"context"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

// runner plays a part in another process, which dies at a crash point unless
// that is 0. It returns how many points a survivor passed.
func (r *rig) runner(part string, crashAt int) (points int) {
	r.Helper()
	cmd := exec.Command(must(os.Executable()), "runner", r.root, r.lifeline, part)
	cmd.Env = append(os.Environ(), "GORACE=atexit_sleep_ms=0", fmt.Sprint(journal.CrashVariable, "=", crashAt))
	output, err := cmd.CombinedOutput()
	if (err == nil) != (crashAt == 0) || err != nil && len(output) > 0 {
		r.Fatalf("%s at point %d: %v\n%s", part, crashAt, err, output)
	}
	_, _ = fmt.Sscanf(string(output), "vtlua: passed %d crash points", &points)
	return points
}

func (r *rig) recover() string {
	r.Helper()
	recovered, err := Recover(ctx, r.machine(), false)
	if err != nil {
		r.Fatal(err)
	}
	return fmt.Sprint(recovered)
}

// killGames ends the orphans with no word to any journal, as a power cut would.
func (r *rig) killGames() {
	for _, id := range r.runningGames() {
		must(process.Find(id, machine.Client).Stop(ctx, 0))
	}
}

var keptOfPlay = tree{
	"out/character/after/Hero.fch": "cheated", "out/character-2/fresh.fch": "new",
	"out/host-world/Meadow/_main.1.db2": "saved", "out/plugin-files/screenshots/Meadow/a.png": "picture",
	"out/game-0.log": "joined with [redacted]",
	"out/runtime-changes/BepInEx/config/mod.cfg": "password = [redacted]",
}

func TestNoTraceAfterACrashAtAnyPoint(t *testing.T) {
	stride := 1
	if testing.Short() {
		stride = 13 // Wine takes a second for each point
	}
	for part, prepare := range map[string]func(*rig){"whole": func(*rig) {}, "recover": func(r *rig) { r.runner("abandon", 0) }} {
		r := newRig(t)
		prepare(r)
		points := r.runner(part, 0)
		r.expectNoTrace()
		r.expect(keptOfPlay)
		if points < 40 {
			t.Fatalf("%s has only %d crash points", part, points)
		}
		for point := 1; point <= points; point += stride {
			t.Run(fmt.Sprint(part, point), func(t *testing.T) {
				t.Parallel()
				r := newRig(t)
				prepare(r)
				r.runner(part, point)
				r.recover()
				r.expectNoTrace()
				if part == "recover" {
					r.expect(keptOfPlay)
				}
			})
		}
	}
}

func TestTheJournalHoldsNoPassword(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	r.expectNoPassword("data/journal/run-1/journal.jsonl")
	r.expectNoPassword("out")
	r.killGames()
	r.recover()
	r.expectNoTrace()
	if kept := r.read("out/stdout.log"); !strings.Contains(kept, "-password [redacted]") {
		t.Errorf("kept %q", kept)
	}
}

func TestAFingerprintIsFoundAcrossEveryBlockBoundary(t *testing.T) {
	r := newRig(t)
	f := new(site).fingerprintsOf(process.Launch{Arguments: []string{"-Password", "abcde"}})[0]
	for before := 1<<16 - 6; before < 1<<16+7; before++ {
		tree{"log": strings.Repeat("x", before-5) + "edcba" + "abcde"}.write(r.root)
		if found := must(f.findIn(r.path("log"))); found != "abcde" {
			t.Errorf("after %d bytes, found %q", before, found)
		}
	}
}

func TestADryRunListsAndChangesNothing(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	crashed := r.state()
	listed := fmt.Sprint(must(Recover(ctx, r.machine(), true)))
	for _, want := range []string{"run run-1 (vtlua test) was interrupted", "to do: stop the client", "to do: restore the character Hero", "to do: remove the profile"} {
		if !strings.Contains(listed, want) {
			t.Errorf("no %q in\n%s", want, listed)
		}
	}
	now := r.state()
	maps.DeleteFunc(now, func(name, state string) bool { return crashed[name] == state || strings.Contains(name, ".vtlua-lock") })
	if len(now) > 0 || len(r.runningGames()) != 1 {
		t.Error("the dry run changed something")
	}
	r.recover()
}

func TestARunWithAnotherDataFolderRecoversFirst(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	m := r.machine()
	m.Data = r.path("other data")
	s := must(Open(ctx, m, journal.Run{ID: "run-2"}, nil))
	ok(s.Close(ctx))
	if len(s.Recovered) != 1 {
		t.Errorf("recovered %v", s.Recovered)
	}
	r.expectNoTrace()
}

func TestNothingIsUndoneWhileAGameRuns(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	r.games = []machine.Game{{PID: 42, Executable: "valheim.exe"}}
	_, err := Open(ctx, r.machine(), journal.Run{ID: "run-2"}, nil)
	r.refused(err, "cannot happen while a game runs: valheim.exe (PID 42)")
	r.expect(tree{"home/user/characters_local/Hero.fch": "cheated"})
	r.games = nil
	r.recover()
	r.expectNoTrace()
}

func TestWhatTheUserPlayedSinceStaysLive(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	r.killGames()
	ok(os.Rename(r.path("home/user/worlds_local/Meadow"), r.path("deleted")))
	must(saves.WriteSeeded(r.path("home/user/worlds_local"), "Meadow", "mine", 78))
	since := tree{
		"home/user/characters_local/Hero.fch": "ten more hours", "home/user/serverlist_local/recent": "new friends",
		"home/user/valheimCLI/screenshots/mine.png": "mine", "game/notes.txt": "mine",
		"home/user/worlds_local/Meadow/_main.0.fwl2": r.read("home/user/worlds_local/Meadow/_main.0.fwl2"),
	}
	since.write(r.root)
	for name := range since {
		ok(os.Chtimes(r.path(name), time.Time{}, time.Now().Add(time.Second)))
	}
	told := r.recover()
	r.expect(since)
	r.expect(tree{"out/character/before/Hero.fch": "honest", "data/kept/run-1/user-files/before/recent": "friends"})
	for _, want := range []string{r.path("out/character/before/Hero.fch"), "the world Meadow stays", "changed during the run, and is left as it is"} {
		if !strings.Contains(told, want) {
			t.Errorf("no %q in\n%s", want, told)
		}
	}
}

func TestRecoveryLeavesAStrangerWithTheSamePID(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	r.killGames()
	record := must(namesIn(r.path("data/journal/run-1"), func(name string) bool { return strings.HasSuffix(name, processSuffix) }))[0]
	ok(saveJSON(r.path("data/journal/run-1/"+record), process.Identity{PID: os.Getpid(), Start: "1"}))
	r.recover() // this very process is the stranger
	r.expectNoTrace()
}

func TestAGameWhoseIdentityWasNeverRecordedIsFound(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	record := must(namesIn(r.path("data/journal/run-1"), func(name string) bool { return strings.HasSuffix(name, processSuffix) }))[0]
	tree{record: ""}.write(r.path("data/journal/run-1"))
	r.recover()
	r.expectNoTrace()
}

func TestAnEndedCleanupKillsAndLeavesTheRestToTheJournal(t *testing.T) {
	r := newRig(t)
	s := r.play()
	ended, cancel := context.WithCancel(ctx)
	cancel()
	s.Kill()
	r.refused(s.Close(ended), "vtlua recover")
	if len(r.runningGames()) > 0 {
		t.Error("the game lives")
	}
	r.recover()
	r.expectNoTrace()
}

func TestAnUnwritableOutputStillClearsTheUsersFolder(t *testing.T) {
	r := newRig(t)
	s := r.play()
	ok(os.Rename(r.path("out"), r.path("gone")))
	tree{"out": "no folder"}.write(r.root)
	r.refused(s.Close(ctx), "cannot write the evidence, so this part is in "+r.path("data/kept/run-1"))
	r.expectNoTrace()
	r.expect(tree{"data/kept/run-1/host-world/Meadow/_main.1.db2": "saved", "data/kept/run-1/game-0.log": "joined with [redacted]"})
}

func TestWithNowhereToMoveNothingIsLost(t *testing.T) {
	r := newRig(t)
	s := r.play()
	ok(os.Rename(r.path("out"), r.path("gone")))
	tree{"out": "no folder", "data/kept": "no folder"}.write(r.root)
	r.refused(s.Close(ctx), "cannot move the world Meadow")
	r.expect(tree{"home/user/worlds_local/Meadow/_main.1.db2": "saved"})
	ok(os.Remove(r.path("out")))
	r.recover()
	r.expectNoTrace()
}
