// Command bench builds vtlua and times it, through the binary and Lua as an
// author would, beside baselines that it measures in the same run. From the
// repository's root:
//
//	go run ./tools/bench             # every row
//	go run ./tools/bench log start   # these groups of rows
//	go run ./tools/bench -write      # and put the tables into docs/speed.md
//
// It needs GNU grep and time, busted on lua5.1, Mono with Cecil, gcc, and 6 GB in the temporary folder.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/signal"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// A group is rows that share their preparation.
type group struct {
	name    string
	measure func(*bench) ([]row, error)
	// idle groups mostly wait for the simulated game, and so run side by side.
	idle bool
}

var groups = []group{
	{"commands", commandRows, true},
	{"tests", manyTestRows, true},
	{"boot", bootRows, true},
	{"players", playerRows, true},
	{"watch", watchRows, true},
	{"play", playRows, true},
	{"bridge", bridgeRows, false},
	{"remote", remoteRows, false},
	{"stage", stageRows, false},
	{"log", logRows, false},
	{"runner", runnerRows, false},
	{"start", startRows, false},
	{"lua", interpreterRows, false},
	{"compat", compatRows, false},
	{"plugins", pluginRows, false},
	{"dll", dllRows, false},
	{"inputs", inputRows, false},
	{"world", worldRows, false},
	{"bisect", bisectRows, false},
	{"gameplay", gameplayRows, false},
}

func main() {
	log.SetFlags(0)
	write := flag.Bool("write", false, "replace the measured rows in "+docPath)
	timing := flag.String("timing", "game", "the simulator's timing for the rows that wait for a game; wire boots at once")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	rows, err := measure(ctx, flag.Args(), *timing)
	fmt.Print(render(rows))
	for _, r := range rows {
		if r.missed != "" {
			log.Printf("%s: missed its target, %s", r.cells[0], r.missed)
		}
	}
	if *write {
		err = errors.Join(err, rewrite(docPath, rows))
	}
	if err != nil {
		log.Fatal(err)
	}
}

// measure returns the rows of the groups that succeeded, and the others' errors.
func measure(ctx context.Context, selected []string, timing string) ([]row, error) {
	var names []string
	for _, g := range groups {
		names = append(names, g.name)
	}
	for _, name := range selected {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("there is no group %q; the groups are %s", name, strings.Join(names, ", "))
		}
	}
	dir, err := os.MkdirTemp("", "vtlua-bench-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	b, err := newBench(ctx, dir, timing)
	if err != nil {
		return nil, err
	}
	rows, problems := make([][]row, len(groups)), make([]error, len(groups))
	var idle errgroup.Group
	for i, g := range groups {
		if len(selected) > 0 && !slices.Contains(selected, g.name) {
			continue
		}
		run := func() (err error) {
			log.Println("measuring", g.name)
			if rows[i], err = g.measure(b); err != nil {
				rows[i], problems[i] = nil, fmt.Errorf("%s: %w", g.name, err)
			}
			return nil
		}
		if g.idle {
			idle.Go(run)
		} else {
			_, _ = idle.Wait(), run() // problems holds their errors
		}
	}
	_ = idle.Wait()
	return slices.Concat(rows...), errors.Join(problems...)
}
