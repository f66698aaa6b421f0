package session

import (
	"context"
	"os"
	"slices"
	"sort"
	"sync"

	"vtlua/host/actor"
	"vtlua/host/logs"
)

// chapter is the part of a boot's log that was written during one scope.
type chapter struct {
	*scope
	from, to *actor.Mark // nil: the log's start, and its end
}

// begin opens a chapter, unless no scope is running.
func (b *Boot) begin(s *scope, from *actor.Mark) {
	if s != nil {
		b.chapters = append(b.chapters, &chapter{scope: s, from: from})
	}
}

// expectation is one call of evidence.expect_log.
type expectation struct {
	logs.Expectation
	in *scope
}

// covers reports whether the expectation holds during s, which is nil outside
// any scope. A test's holds for that test; one made in a hook or a file's body
// holds for that file, and while the game boots and quits.
func (e expectation) covers(s *scope) bool {
	return e.in == s || !e.in.Test && (s == nil || s.File == e.in.File)
}

// ExpectLog excuses matching lines in the logs of the running test.
func (g *Games) ExpectLog(pattern, text, reason string, project *logs.Rules) error {
	candidates := []*logs.Rules{rulesOr(project)}
	for _, m := range g.Members() {
		candidates = append(candidates, rulesOr(m.Rules))
	}
	var first error
	for _, rules := range candidates {
		e, err := rules.Expect(pattern, text, reason)
		if err == nil {
			in := g.current
			if in == nil {
				in = new(scope)
			}
			g.expected = append(g.expected, expectation{e, in})
			return nil
		} else if first == nil {
			first = err
		}
	}
	return first
}

var defaultRules = sync.OnceValue(func() *logs.Rules {
	rules, _ := logs.Compile(nil) // the built-in patterns compile
	return rules
})

func rulesOr(rules *logs.Rules) *logs.Rules {
	if rules == nil {
		return defaultRules()
	}
	return rules
}

// span is a chapter, or the gap before one, placed in the log.
type span struct {
	*scope
	from, to logs.Position
}

// spans places the chapters in the log as it stands. A chapter whose last mark
// never reached the file runs to its end.
func (b *Boot) spans() (all []span) {
	now, cancel := context.WithCancel(context.Background())
	cancel()
	at, end := b.log.Start(), b.log.End()
	for _, c := range b.chapters {
		from, err := c.from.Find(now, b.log)
		if err != nil {
			break
		}
		if from.Offset > at.Offset {
			all = append(all, span{nil, at, from})
		}
		if at, err = c.to.Find(now, b.log); err != nil || c.to == nil {
			return append(all, span{c.scope, from, end})
		}
		all = append(all, span{c.scope, from, at})
	}
	return append(all, span{nil, at, end})
}

// scanOptions ties findings to their tests, and expectations to their spans.
func (g *Games) scanOptions(spans []span) logs.Options {
	o := logs.Options{TestAt: func(echo int) string {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].from.Echo > echo }) - 1
		if i < 0 || spans[i].scope == nil {
			return ""
		}
		return spans[i].Name
	}}
	for _, e := range g.expected {
		joined := false
		for i, s := range spans {
			if !e.covers(s.scope) {
				joined = false
				continue
			}
			if !joined {
				e.FromEcho = s.from.Echo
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

// scan judges the logs that a stopped boot left, and gives each test its lines.
func (m *Member) scan(ctx context.Context, b *Boot) error {
	g := m.session.games
	var spans []span
	var options logs.Options
	if !g.Run.Abandoned() { // else the chapters are still the script's
		spans, b.chapters = b.spans(), nil
		options = g.scanOptions(spans)
	}
	for _, s := range spans {
		if s.scope != nil && s.step != nil {
			lines, _ := actor.LogText(b.log, s.from, s.to) // only an excerpt for people; the scan reads the whole
			s.step.Log(m.Name(), lines...)
		}
	}
	rules := rulesOr(m.Rules)
	// A start that failed has said already that the loader wrote nothing.
	options.Role, options.Required = m.Name()+" BepInEx log", b.ready.Load()
	results := []*logs.Result{rules.Scan(ctx, b.kept.bepinex, options)}
	others := [][2]string{{" Unity log", b.kept.unity}}
	if m.Server != nil {
		others = append(others, [2]string{" output", b.kept.stdout}, [2]string{" error output", b.kept.stderr})
	}
	options.Required, options.Twin = false, results[0]
	for _, log := range slices.DeleteFunc(others, func(log [2]string) bool { return log[1] != b.kept.unity && fileIsEmpty(log[1]) }) {
		options.Role = m.Name() + log[0]
		results = append(results, rules.Scan(ctx, log[1], options))
	}
	for _, result := range results {
		m.report().Scanned(rules, result)
	}
	return rules.Verdict(results...)
}

func fileIsEmpty(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}
