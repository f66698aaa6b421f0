package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/internal/fixture"
	"vtlua/internal/player"
)

// bridgeRows runs the real bridge on the Mono player, at 60 frames a second.
func bridgeRows(b *bench) ([]row, error) {
	const frame, reruns, file = time.Second / 60, 200, "references_spec.lua"
	r := b.rig("", "HOME="+filepath.Join(b.dir, "user"))
	server := filepath.Join(r.project, "..", "server")
	source, err := filepath.Abs("tools/bench/Timed.cs")
	r.fail(err)
	r.fail(player.Install(server, cmp.Or(os.Getenv(fixture.LoaderVariable), player.Stub)))
	r.fail(player.Compile(r.project, "Timed.dll", source))
	r.write("vtlua.lua", `return { mod = "Timed.dll", sessions = { default = { server = {} } } }`)
	o := r.run(b.binary, "run", "--server-install", server, "bridge.lua")

	text, err := os.ReadFile(filepath.Join(r.project, file))
	r.fail(err)
	watch := r.start(b.binary, "test", "--watch", "--server-install", server, file)
	held := func() string {
		_, count, _ := strings.Cut(watch.await("held: "), "held: ")
		watch.await(": 1 test passed")
		return count
	}
	first, last := held(), ""
	for range reruns {
		text = append(text, "-- an edit\n"...)
		r.write(file, string(text))
		last = held()
	}
	watch.stop()

	frames, idle := o.lap("wake").Round(frame)/frame, o.lap("idle")
	return []row{
		faster("1,000 dependent reads with `vt.clr`", o.lap("reads"), o.lap("commands"), "1,000 ValheimCLI commands", 40),
		figure("From a spied call until its waiter's next read", fmt.Sprintf("%d frame(s)", frames), "2 frames", frames <= 2),
		figure("An idle bridge, in each frame", fmt.Sprintf("%.1f µs", idle.Seconds()*1e6), "0.1% of a frame", idle < frame/1000),
		figure("References that a test holds, after 200 reruns under `--watch`", last, first+", as in the first run", first == last),
	}, r.close()
}
