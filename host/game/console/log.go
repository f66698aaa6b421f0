package console

import (
	"context"
	"crypto/rand"
	"fmt"
	"regexp"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

// Mark is a moment in the game's log. BepInEx flushes the log every 2 s, so the file's
// end is not the present. But the plugin logs every command, in order. So vtlua sends a
// pin check that also names a made-up plugin as absent, which is always true, and later
// finds that unique name in the log.
type Mark struct {
	word     string
	previous *Mark
	at       *logs.Position
}

type logJournal struct {
	log    *logs.Follower
	nonce  string
	count  int
	latest *Mark
	marked time.Time // when the test's mark was set; zero once something else was sent

	began  *Mark          // of the running test; nil when the game started during it
	cursor *logs.Position // after the test's last match
}

// FollowLog gives the actor its BepInEx log. The caller closes the follower.
func (a *Actor) FollowLog(log *logs.Follower) { a.journal.log = log }

// Mark proves the pins and marks the log. Later waits see only what follows.
func (a *Actor) Mark(ctx context.Context) (*Mark, error) {
	m, err := a.mark(ctx)
	if err == nil {
		a.journal.began, a.journal.cursor, a.journal.marked = m, nil, time.Now()
	}
	return m, err
}

// RecentMark is the last Mark if it was set just now and nothing has been sent
// since, and else a new one. What a game logs while it idles belongs to no later test.
func (a *Actor) RecentMark(ctx context.Context) (*Mark, error) {
	if time.Since(a.journal.marked) > time.Second {
		return a.Mark(ctx)
	}
	return a.journal.began, nil
}

func (a *Actor) mark(ctx context.Context) (*Mark, error) {
	j := &a.journal
	if j.log == nil {
		return &Mark{}, a.Check(ctx)
	}
	if j.nonce == "" {
		j.nonce = strings.ToLower(rand.Text()[:6])
	}
	j.count++
	m := &Mark{word: fmt.Sprintf(" vtlua.mark.%s.%d=absent", j.nonce, j.count), previous: j.latest}
	if err := a.checkWith(ctx, m.word); err != nil {
		return nil, err
	}
	j.latest = m
	return m, nil
}

// Find waits until the log shows the mark. It works after Close too, and under
// a context that has ended it reads only what is written already.
func (m *Mark) Find(ctx context.Context, log *logs.Follower) (logs.Position, error) {
	if m == nil {
		return log.Start(), nil
	}
	if m.at == nil {
		from := log.Start()
		for p := m.previous; p != nil; p = p.previous {
			if p.at != nil {
				from = *p.at
				break
			}
		}
		line, err := log.Wait(ctx, from, func(line logs.Line) bool { return strings.HasSuffix(line.Text, m.word) })
		if err != nil {
			return from, err
		}
		m.at, m.previous = &line.Next, nil
	}
	return *m.at, nil
}

func (a *Actor) needLog() error {
	if a.journal.log == nil {
		return fault.New(fault.Refused, "the log of the attached %s cannot be read from this machine", a.opts.Name).
			WithFix("use an owned session")
	}
	return a.Err()
}

// WaitLog blocks until a line of this test, after its last match, matches. It
// returns the line and the captures. A command's echo never matches.
func (a *Actor) WaitLog(ctx context.Context, pattern *regexp.Regexp, shown string, limit time.Duration) ([]string, error) {
	if err := a.needLog(); err != nil {
		return nil, err
	}
	j := &a.journal
	waiting, cancel := Within(ctx, limit, "the %s did not log %s", a.opts.Name, shown)
	defer cancel()
	waiting, release := a.Bind(waiting)
	defer release()
	from, err := j.began.Find(waiting, j.log)
	if j.cursor != nil {
		from = *j.cursor
	}
	var line logs.Line
	if err == nil {
		line, err = j.log.Wait(waiting, from, func(line logs.Line) bool {
			return !isEcho(line.Text) && pattern.MatchString(a.opts.Secrets.ForScript(line.Text))
		})
	}
	if err != nil {
		return nil, a.explain(a.fail(err), "", frozenAfter)
	}
	j.cursor, line.Text = &line.Next, a.opts.Secrets.ForScript(line.Text)
	return append([]string{line.Text}, pattern.FindStringSubmatch(line.Text)[1:]...), a.Check(ctx)
}

// Log is what the game has logged until now, in this test or since its boot,
// without the echoes of commands.
func (a *Actor) Log(ctx context.Context, sinceBoot bool) ([]string, error) {
	if err := a.needLog(); err != nil {
		return nil, err
	}
	now, err := a.mark(ctx)
	if err != nil {
		return nil, err
	}
	ctx, cancel := Within(ctx, a.opts.Timeout, "the %s did not flush its log", a.opts.Name)
	defer cancel()
	ctx, release := a.Bind(ctx)
	defer release()
	since := a.journal.began
	if sinceBoot {
		since = nil
	}
	from, err := since.Find(ctx, a.journal.log)
	if err != nil {
		return nil, a.fail(err)
	}
	to, err := now.Find(ctx, a.journal.log)
	if err != nil {
		return nil, a.fail(err)
	}
	lines, err := LogText(a.journal.log, from, to)
	a.redact(lines)
	return lines, err
}

// LogText is the lines between two positions, without the echoes of commands.
func LogText(log *logs.Follower, from, to logs.Position) ([]string, error) {
	lines, err := log.Lines(from, to)
	text := []string{}
	for _, line := range lines {
		if !isEcho(line.Text) {
			text = append(text, line.Text)
		}
	}
	return text, err
}

func isEcho(line string) bool {
	_, _, echo := logs.Echo(line)
	return echo
}
