package session

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strings"
	"sync"

	"vtlua/host/formats/logs"
	"vtlua/host/game/console"
	"vtlua/host/run/evidence"
)

// connectionLine starts what ValheimCLI logs of each of our connections.
const connectionLine = "[Info   :valheimCLI] CLI client "

// chapter is the part of a boot's log that was written during one scope.
type chapter struct {
	*scope
	from, to *console.Mark // nil: the log's start, and its end
	unity    [2]int        // how many lines Unity's log had at those times
}

// begin opens a chapter, unless no scope is running.
func (b *Boot) begin(s *scope, from *console.Mark) {
	if s != nil {
		b.chapters = append(b.chapters, &chapter{scope: s, from: from, unity: [2]int{b.unityLines()}})
	}
}

// finish closes the chapter of s, if that is the last.
func (b *Boot) finish(s *scope, to *console.Mark) {
	if n := len(b.chapters); n > 0 && b.chapters[n-1].scope == s {
		b.chapters[n-1].to, b.chapters[n-1].unity[1] = to, b.unityLines()
	}
}

func (b *Boot) unityLines() int {
	if b.unity == nil {
		return 0
	}
	return b.unity.End().Line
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
	unity    int // where from is in Unity's log, which may have no echo to place it by
}

// spans places the chapters in the log as it stands. A chapter whose last mark
// never reached the file runs to its end.
func (s *slice) spans(end logs.Position) (all []span) {
	b, now := s.boot, withoutWaiting()
	at, unity := cmp.Or(b.scanned[0], b.log.Start()), 0
	for _, c := range s.chapters {
		from, err := c.from.Find(now, b.log)
		if err != nil {
			break
		}
		if from.Offset > at.Offset {
			all = append(all, span{nil, at, from, unity})
		}
		if at, err = c.to.Find(now, b.log); err != nil || c.to == nil {
			return append(all, span{c.scope, from, end, c.unity[0]})
		}
		all, unity = append(all, span{c.scope, from, at, c.unity[0]}), c.unity[1]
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
func scanOptions(spans []span, expected []expectation) logs.Options {
	o := logs.Options{TestAt: func(echo int) string {
		i := sort.Search(len(spans), func(i int) bool { return spans[i].from.Echo > echo }) - 1
		if i < 0 || spans[i].scope == nil {
			return ""
		}
		return spans[i].Name
	}}
	for _, e := range expected {
		joined := false
		for i, s := range spans {
			if !e.covers(s.scope) {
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

// slice is a stretch of a boot's logs, which begins where the one before ended.
type slice struct {
	member   *Member
	boot     *Boot
	chapters []*chapter
	expected []expectation
	mark     *console.Mark   // its end in the BepInEx log; nil: that of the boot
	ends     []logs.Position // in the other logs
	results  []*logs.Result  // nil until it is scanned
}

// reading is how far a boot's logs have been scanned. Unless they are cut, they
// are one slice, which is scanned after the stop.
type reading struct {
	chapters  []*chapter // since the last cut
	waiting   []*slice   // cut, and not scanned yet
	scanned   [4]logs.Position
	mods      *logs.Mods
	outputs   []*logs.Follower // of a server's process
	dismissed bool             // what follows the last cut is not judged
}

// scan judges what no slice has covered of the logs that a stopped boot left.
func (m *Member) scan(ctx context.Context, b *Boot) error {
	rest := &slice{member: m, boot: b}
	if g := m.session.games; !g.Run.Abandoned() { // else the chapters are still the script's
		b.scanWaiting(ctx)
		rest.chapters, rest.expected, b.chapters = b.chapters, g.expected, nil
	}
	if b.dismissed {
		return nil
	}
	rest.scan(ctx, b.log.End())
	return rest.record(m.report())
}

// scan also gives each test its lines. end is in the BepInEx log.
func (s *slice) scan(ctx context.Context, end logs.Position) {
	m, b := s.member, s.boot
	spans := s.spans(end)
	for _, span := range spans {
		if span.scope != nil && span.step != nil {
			lines, _ := console.LogText(b.log, span.from, span.to) // only an excerpt for people; the scan reads the whole
			span.step.Log(m.Name(), slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, connectionLine) })...)
		}
	}
	files := []struct{ role, live, kept string }{
		{" BepInEx log", b.log.Path(), b.kept.bepinex}, {" Unity log", b.unity.Path(), b.kept.unity},
		{" output", b.game.Stdout, b.kept.stdout}, {" error output", b.game.Stderr, b.kept.stderr},
	}
	if m.Server == nil {
		files = files[:2]
	}
	ends, options := append([]logs.Position{end}, s.ends...), scanOptions(spans, s.expected)
	if b.mods == nil {
		b.mods = logs.ModsIn(filepath.Join(string(m.files.Loader), "BepInEx"))
	}
	options.Mods, options.Server, options.Crossplay = b.mods, m.Server != nil, m.Server != nil && m.Server.Crossplay
	for i, file := range files {
		o, path := options, file.live
		// A start that failed has said already that the loader wrote nothing.
		if o.Role, o.Required, o.From = m.Name()+file.role, i == 0 && b.ready.Load(), b.scanned[i]; i > 0 {
			o.Twin = s.results[0]
		}
		if i == 1 {
			for _, span := range spans {
				o.Marks = append(o.Marks, logs.Position{Line: span.unity, Echo: span.from.Echo})
			}
		}
		if s.mark != nil {
			o.To, b.scanned[i] = new(ends[i]), ends[i]
		}
		if b.stopped != "" {
			path, o.From = file.kept, o.From.In(file.kept)
			if o.To != nil {
				*o.To = o.To.In(path)
			}
		}
		if i < 2 || !fileIsEmpty(path) {
			result := rulesOr(m.Rules).Scan(ctx, path, o)
			result.Path, s.results = file.kept, append(s.results, result)
		}
	}
}

func (s *slice) record(report *evidence.Report) error {
	rules := rulesOr(s.member.Rules)
	report.Scanned(rules, s.results...)
	return rules.Verdict(s.results...)
}

func fileIsEmpty(path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Size() == 0
}
