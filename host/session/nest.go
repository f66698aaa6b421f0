package session

import (
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// Nest runs body as a run within the run, with a report of its own in a
// sub-folder. It shares no game, fatal error or log expectation with what
// follows, and whatever it leaves open is closed into its report.
func (g *Games) Nest(folder, name string, body func() error) (*evidence.Result, error) {
	if err := g.Run.MayOpen(); err != nil {
		return nil, err
	}
	if len(g.Members()) > 0 {
		return nil, Refusal(fault.New(fault.Refused, "another game of this run is open, and %s needs the machine to itself", name).WithFix("close that game first"))
	}
	outer, expected, earlier := g.current, len(g.expected), g.Run.Verdict(nil)
	g.current = nil
	defer func() {
		g.current, g.expected = outer, g.expected[:expected]
		for _, fatal := range fault.Split(earlier) {
			g.Run.Fatal(fatal)
		}
	}()
	return g.Run.Nest(folder, name, func() error {
		err := body()
		for _, m := range slices.Backward(g.Members()) {
			_ = m.Close(g.Run.CleanupContext()) // its steps hold the errors
		}
		return err
	})
}

// WorldName names the world that was placed for the member to serve or host.
func (m *Member) WorldName() string { return m.files.World.Name }

// Environment names the machine's environment that an owned member runs in.
func (m *Member) Environment() string { return m.env.Name }
