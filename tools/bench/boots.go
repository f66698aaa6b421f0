package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

// sideBySide runs each command on a machine of its own. The starts are spread
// out, because a start is the one moment at which a run needs a processor.
func (b *bench) sideBySide(commands ...[]string) ([]outcome, error) {
	outcomes, problems := make([]outcome, len(commands)), make([]error, len(commands))
	var all sync.WaitGroup
	for i, args := range commands {
		all.Go(func() {
			r := b.rig(b.timing)
			outcomes[i] = r.vtlua(args...)
			problems[i] = r.close()
		})
		time.Sleep(200 * time.Millisecond)
	}
	all.Wait()
	return outcomes, errors.Join(problems...)
}

// manyTestRows runs twenty tests in one boot, and each in a boot of its own.
func manyTestRows(b *bench) ([]row, error) {
	commands := [][]string{{"test", "twenty_spec.lua"}}
	for i := 1; i <= 20; i++ {
		commands = append(commands, []string{"test", "twenty_spec.lua", "--filter", fmt.Sprintf("test %02d", i)})
	}
	outcomes, err := b.sideBySide(commands...)
	var boots time.Duration
	for _, o := range outcomes[1:] {
		boots += o.took
	}
	return []row{faster("20 short tests", outcomes[0].took, boots, "20 boots", 15)}, err
}

// bootRows sets a session's start against its three parts, each measured alone.
func bootRows(b *bench) ([]row, error) {
	boot := func(session string) []string { return []string{"run", "boot.lua", session} }
	o, err := b.sideBySide(boot("dedicated"), boot("headless"), boot("menu"), boot("unjoined"))
	ours, server, client, join := o[0].lap("boot"), o[1].lap("boot"), o[2].lap("boot"), o[3].lap("join")
	limit := (max(server, client) + join) * 105 / 100
	return []row{versus("A server and a client, until joined", ours, server+client+join, "one boot after the other",
		shown(limit)+": the slower boot and the join, plus 5%", ours <= limit)}, err
}

func watchRows(b *bench) ([]row, error) {
	r := b.rig(b.timing)
	cold, took := r.saves("five_spec.lua")
	warm := versus("From saving a test of five commands to its verdict, under `--watch`", took[0], cold, "a cold run",
		"30x, under 1 s", took[0] < time.Second && cold >= 30*took[0])
	return []row{warm.also(shown(took[1]) + " with the log scan")}, r.close()
}

// playRows sets a test that moves to its site against the same test with the game's teleport.
func playRows(b *bench) ([]row, error) {
	const file = "gameplay_spec.lua"
	var took [2]time.Duration
	var problems [2]error
	var both sync.WaitGroup
	for i, how := range []string{"placement.move", "placement.arrive"} {
		both.Go(func() {
			r := b.rig(b.timing)
			text, err := os.ReadFile(filepath.Join(r.project, file))
			r.fail(err)
			r.write(file, strings.Replace(string(text), "placement.move", how, 1))
			_, saves := r.saves(file)
			took[i], problems[i] = saves[0], r.close()
		})
	}
	both.Wait()
	return []row{versus("From saving a test that moves to a new site, spawns, hits and reads to its verdict, under `--watch`", took[0], took[1], "with `arrive`",
		"2x, under 2 s", took[0] < 2*time.Second && took[1] >= 2*took[0])}, errors.Join(problems[:]...)
}

// saves times the verdict of a cold run, and then of a save. The second median is
// with the scan of the log, which follows a verdict once the game has flushed it.
func (r *rig) saves(file string) (cold time.Duration, took []time.Duration) {
	const verdict = ": 1 test passed"
	text, err := os.ReadFile(filepath.Join(r.project, file))
	r.fail(err)
	watch := r.start(r.binary, "test", "--sim", "--watch", file)
	watch.await(verdict)
	cold = time.Since(watch.began)
	watch.await("PASSED")
	var saved time.Time
	took = medians(9, func() time.Duration {
		time.Sleep(rand.N(2 * time.Second)) // a save falls anywhere between two flushes
		text, saved = append(text, "-- an edit\n"...), time.Now()
		r.write(file, string(text))
		watch.await(verdict)
		return time.Since(saved)
	}, func() time.Duration {
		watch.await("PASSED")
		return time.Since(saved)
	})
	watch.stop()
	return cold, took
}
