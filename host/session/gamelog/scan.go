package gamelog

import (
	"cmp"
	"context"
	"os"
	"slices"
	"sort"
	"strings"

	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// connectionLine starts what ValheimCLI logs of each of our connections.
const connectionLine = "[Info   :valheimCLI] CLI client "

// span is a section, or the gap before one, placed in the log.
type span struct {
	test     *run.Test
	from, to logs.Position
	unity    int // where from is in Unity's log, which may have no echo to place it by
}

// spans places the sections in the log as it stands. A section whose last mark
// never reached the file runs to its end.
func (p *Part) spans(end logs.Position) (all []span) {
	l, now := p.log, withoutWaiting()
	at, unity := cmp.Or(l.scanned[0], l.BepInEx.Start()), 0
	for _, c := range p.sections {
		from, err := c.from.Find(now, l.BepInEx)
		if err != nil {
			break
		}
		if from.Offset > at.Offset {
			all = append(all, span{nil, at, from, unity})
		}
		if at, err = c.to.Find(now, l.BepInEx); err != nil || c.to == nil {
			return append(all, span{c.test, from, end, c.unity[0]})
		}
		all, unity = append(all, span{c.test, from, at, c.unity[0]}), c.unity[1]
	}
	return append(all, span{nil, at, end, unity})
}

// withoutWaiting makes Mark.Find read only what is written already.
func withoutWaiting() context.Context {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	return now
}

// scanOptions ties findings to their tests, and expectations to their spans.
func scanOptions(spans []span, expected Expected) logs.Options {
	o := logs.Options{TestAt: func(echo int) logs.Test {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].from.Echo > echo }) - 1
		if i < 0 || spans[i].test == nil {
			return logs.Test{}
		}
		return logs.Test{Name: spans[i].test.Name, Step: spans[i].test.Step.ID()}
	}}
	for _, e := range expected {
		joined := false
		for i, s := range spans {
			if !e.covers(s.test) {
				joined = false
				continue
			}
			if !joined {
				if i > 0 { // the first span also takes the lines that no echo places
					e.FromEcho = s.from.Echo
				}
				o.Expected = append(o.Expected, e.Expectation)
			}
			// The echo of a mark begins the next span.
			last := &o.Expected[len(o.Expected)-1]
			if last.ToEcho, joined = max(1, s.to.Echo-1), true; i == len(spans)-1 {
				last.ToEcho = 0
			}
		}
	}
	return o
}

// Part is a stretch of a boot's logs, which begins where the one before ended.
type Part struct {
	log      *Log
	sections []*section
	expected Expected
	mark     *console.Mark   // its end in the BepInEx log; nil: that of the boot
	ends     []logs.Position // in the other logs
	results  []*logs.Result  // nil until it is scanned
}

// Ready reports whether a part that was cut can be scanned without a loss.
func (p *Part) Ready() bool {
	if p.results != nil {
		return true
	}
	_, unflushed := p.mark.Find(withoutWaiting(), p.log.BepInEx)
	return unflushed == nil
}

// Scan reads the part, unless that is done, and gives each test its lines. The parts before it must be scanned.
func (p *Part) Scan(ctx context.Context) {
	if p.results != nil {
		return
	}
	l := p.log
	l.waiting = slices.DeleteFunc(l.waiting, func(other *Part) bool { return other == p })
	end, unflushed := p.mark.Find(withoutWaiting(), l.BepInEx)
	if unflushed != nil || p.mark == nil {
		end = l.BepInEx.End()
	}
	if p.scanTo(ctx, end); unflushed != nil {
		p.results[0].Failed, p.results[0].Problem = true, new("its last lines were not flushed, so they cannot be scanned")
	}
}

func (p *Part) scanTo(ctx context.Context, end logs.Position) {
	l, game := p.log, p.log.game
	spans := p.spans(end)
	for _, span := range spans {
		if span.test != nil && span.test.Step != nil {
			lines, _ := console.LogText(l.BepInEx, span.from, span.to) // only an excerpt for people; the scan reads the whole
			span.test.Step.Log(game.Name, l.Kept.BepInEx, slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, connectionLine) }))
		}
	}
	files := []struct{ role, live, kept string }{
		{" BepInEx log", l.BepInEx.Path(), l.Kept.BepInEx}, {" Unity log", l.Unity.Path(), l.Kept.Unity},
		{" output", l.process.Stdout, l.Kept.Stdout}, {" error output", l.process.Stderr, l.Kept.Stderr},
	}
	if !game.IsServer() {
		files = files[:2]
	}
	ends, options := append([]logs.Position{end}, p.ends...), scanOptions(spans, p.expected)
	options.Mods, options.Server, options.Crossplay = l.process.Mods, game.IsServer(), game.IsServer() && game.Crossplay
	for i, file := range files {
		o, path := options, file.live
		// A start that failed has said already that the loader wrote nothing.
		if o.Role, o.Required, o.From = game.Name+file.role, i == 0 && l.Required, l.scanned[i]; i > 0 {
			o.BepInEx = p.results[0]
		}
		if i == 1 {
			for _, span := range spans {
				o.Marks = append(o.Marks, logs.Position{Line: span.unity, Echo: span.from.Echo})
			}
		}
		if p.mark != nil {
			o.To, l.scanned[i] = new(ends[i]), ends[i]
		}
		if l.stopped {
			path, o.From = file.kept, o.From.In(file.kept)
			if o.To != nil {
				*o.To = o.To.In(path)
			}
		}
		if i < 2 || !fileIsEmpty(path) {
			result := rulesOr(game.Rules).Scan(ctx, path, o)
			result.Path, p.results = file.kept, append(p.results, result)
		}
	}
	for _, incident := range logs.Incidents(p.results...) {
		var record []string
		for _, f := range incident.All {
			record = slices.Concat(record, []string{f.Text}, f.Details)
		}
		incident.Details = append(slices.Clip(incident.Details), game.Compat.Explain(strings.Join(record, "\n"), incident.GUID)...)
	}
}

// Record puts a scanned part into a report, and returns its failure.
func (p *Part) Record(report *evidence.Report) error {
	rules := rulesOr(p.log.game.Rules)
	report.Scanned(rules, p.results...)
	return rules.Verdict(p.results...)
}

func fileIsEmpty(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}
