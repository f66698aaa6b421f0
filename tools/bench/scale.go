package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

// atBothSizes measures the same works at a usual size and at ten times that,
// on a simulator at full speed. Each lap's name gets the subject.
func atBothSizes(b *bench, usual int, subject string, measure func(r *rig, size int) []lap) (rows []row, _ error) {
	var laps [2][]lap
	for i, size := range []int{usual, 10 * usual} {
		r := b.rig("")
		laps[i] = measure(r, size)
		if err := r.close(); err != nil {
			return nil, err
		}
	}
	for i, l := range laps[0] {
		rows = append(rows, scaled(l.name+subject, l.took, laps[1][i].took))
	}
	return rows, nil
}

// command times a command of vtlua, under the given name.
func (r *rig) command(name string, args ...string) lap {
	return lap{name, medians(3, func() time.Duration { return r.vtlua(args...).took })[0]}
}

// booting times the commands that read a project's DLLs, and stage them.
func (r *rig) booting() []lap {
	r.write("Parent.dll", string(r.plain)+"another build")
	bakes := 0
	return []lap{
		r.command("`check`", "check"),
		r.command("`test`", "test", "five_spec.lua"),
		r.command("`smoke`", "smoke"),
		r.command("`repl -e`", "repl", "--session", "default", "-e", "game.client:state()"),
		r.command("`regress`", "regress", "--parent", "Parent.dll", "--candidate", "Plain.dll", "five_spec.lua"),
		{"`bake`", medians(3, func() time.Duration { bakes++; return r.vtlua("bake", fmt.Sprint("fixture", bakes)).took })[0]},
		{"`recover`", medians(3, r.recovery)[0]},
	}
}

// recovery kills a run whose game is up, and times the undoing.
func (r *rig) recovery() time.Duration {
	if p := r.start(r.binary, "run", "--sim", "stay.lua"); p.await("staying") != "" {
		r.fail(p.cmd.Process.Kill())
		p.stop()
	}
	return r.vtlua("recover").took
}

func pluginRows(b *bench) ([]row, error) {
	return atBothSizes(b, 100, ", 100 plugins", func(r *rig, count int) []lap {
		var paths []string
		for i := range count {
			// Names of the same length leave the metadata's offsets as they are.
			name := fmt.Sprintf("P%04d", i)
			r.write("plugins/"+name+".dll", strings.NewReplacer("Plain", name, "test.plain", "test."+strings.ToLower(name)).Replace(string(r.plain)))
			paths = append(paths, strconv.Quote("plugins/"+name+".dll"))
		}
		r.write("vtlua.lua", `return { mod = "Plain.dll", sim = "sim.lua", plugins = { `+strings.Join(paths, ", ")+" } }")
		return r.booting()
	})
}

func dllRows(b *bench) ([]row, error) {
	return atBothSizes(b, 30e6, ", a DLL of 30 MB", func(r *rig, size int) []lap {
		r.fill("Plain.dll", io.MultiReader(bytes.NewReader(r.plain), noise(size)))
		r.write("vtlua.lua", `return { mod = "Plain.dll", sim = "sim.lua" }`)
		laps := append(r.booting(), r.command("`inspect`", "inspect", "Plain.dll"))

		release := filepath.Join(r.home, "new", "bin", "Release")
		r.fail(errors.Join(os.MkdirAll(release, 0o755), os.Rename(filepath.Join(r.project, "Plain.dll"), filepath.Join(release, "Plain.dll"))))
		r.project = filepath.Join(r.home, "new")
		return append(laps, lap{"`init`", r.vtlua("init").took})
	})
}

// inputRows covers what grows with neither the plugins nor the world.
func inputRows(b *bench) ([]row, error) {
	return atBothSizes(b, 1, "", func(r *rig, times int) []lap {
		r.writeTests(2000 * times)
		r.writeLog(20e6*times, slices.Concat(warnings, exceptions), 0.02)
		install := r.growInstall(2000*times, 1)
		return []lap{
			r.command("`test`, 2,000 tests", "test", "spec"),
			r.command("`test --list`, 2,000 tests", "test", "--list", "spec"),
			r.command("`inspect`, a log of 20 MB", "inspect", logFile),
			r.command("`inspect`, an install of 2,000 files", "inspect", install),
			r.command("`run` with a server, an install of 2,000 files", "run", "boot.lua", "headless"),
		}
	})
}

func worldRows(b *bench) ([]row, error) { return callRows(b, "world.lua") }

func gameplayRows(b *bench) ([]row, error) { return callRows(b, "gameplay.lua") }

// callRows times each call in a script, which names them.
func callRows(b *bench, script string) ([]row, error) {
	return atBothSizes(b, 5000, "", func(r *rig, objects int) (laps []lap) {
		const calls = 5
		r.env = append(r.env, fmt.Sprint("VTLUA_SIM_OBJECTS=", objects))
		all := r.vtlua("run", script, strconv.Itoa(objects), strconv.Itoa(calls)).laps
		for same := range slices.Chunk(all[min(1, len(all)):], calls) { // the first is the boot
			slices.SortFunc(same, func(a, b lap) int { return int(a.took - b.took) })
			laps = append(laps, same[len(same)/2])
		}
		return laps
	})
}
