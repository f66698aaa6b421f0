package session

import (
	"cmp"
	"context"
	"strings"
	"time"

	"vtlua/host/game/console"
	"vtlua/host/game/world"
	"vtlua/host/run/evidence"
)

// Screenshot saves the client's screen into the evidence, and returns its path.
func (m *Member) Screenshot(ctx context.Context, name string) (string, error) {
	report := m.report()
	c, err := m.Transit()
	// On a full disk the game would fail without a word, and the wait run its course.
	if err := cmp.Or(err, report.Err()); err != nil {
		return "", err
	}
	ctx, cancel := console.Within(ctx, 30*time.Second, "the client wrote no screenshot")
	defer cancel()
	path := report.Reserve(evidence.Name(name) + ".png")
	if err := world.Screenshot(ctx, c.Actor, path); err != nil {
		return "", err
	}
	return path, report.Attach(evidence.Attachment{Kind: evidence.Screenshot, Site: name, WorldUID: c.Actor.World(), File: path})
}

// WriteEvidence writes a value as JSON, under the name of the running round, or
// with ofTest, failing that, of the running test.
func (g *Games) WriteEvidence(name string, ofTest bool, value any) (string, error) {
	report := g.Run.Report()
	if g.Round != "" {
		name = g.Round + "-" + name
	} else if ofTest && g.current != nil {
		const longest = 60 // bytes, so that the name keeps its end
		test := g.current.Name
		name = strings.ToValidUTF8(test[:min(len(test), longest)], "") + "-" + name
	}
	path, err := report.WriteJSON(evidence.Name(strings.TrimSuffix(name, ".json")+".json"), value)
	if err != nil {
		return "", err
	}
	return path, report.Attach(evidence.Attachment{Kind: "json", Site: name, File: path})
}

// record writes a command into the report that is open now.
func (m *Member) record(b *Boot, t console.Trip) {
	if report := m.report(); b.traced != report {
		b.trace, b.traced = report.Trace(m.Name(), b.traceName), report
	}
	c := evidence.Command{Text: t.Command, Err: t.Err, Duration: t.Took, Read: t.Read}
	if t.Err == nil {
		c.Reply = &evidence.Reply{Ok: t.Class == "", ErrorCode: t.Class, Message: strings.Join(t.Lines[:min(1, len(t.Lines))], ""), Output: t.Lines}
		c.Routine = c.Reply.Ok && (strings.HasPrefix(t.Command, "cli_expect") || strings.HasPrefix(t.Command, "cli_screenshot") || t.Command == "cli_extensions")
	}
	b.trace.Record(c)
}
