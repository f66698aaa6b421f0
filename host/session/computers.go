package session

import (
	"context"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/session/computer"
	"vtlua/host/stage"
)

// computers are those that games are put on.
type computers struct {
	machine func() (*machine.Machine, error)
	stager  func(context.Context, *machine.Machine) (*stage.Stager, error) // nil where nothing is staged
	claim   func(string) bool                                              // likewise
	inPlace bool

	local []*computer.Local // this one, then the simulator's spare ones
}

// placed is the computer of each game of a session.
type placed map[*spec.Game]computer.Computer

func (c *computers) place(s *spec.Session) (placed, error) {
	on := placed{}
	var found fault.Problems
	for _, g := range s.Games {
		var err error
		on[g], err = c.pick(s, g)
		found.Add(g.Label, err)
	}
	return on, found.Err()
}

// pick is the computer of one of a session's games.
func (c *computers) pick(s *spec.Session, g *spec.Game) (computer.Computer, error) {
	clients := slices.DeleteFunc(slices.Clone(s.Games), func(other *spec.Game) bool { return !other.PlaysHere() })
	n := slices.Index(clients, g)
	if n <= 0 || !g.Owned() {
		return c.numbered(0), nil
	}
	m, err := c.machine()
	if err != nil {
		return nil, err
	}
	if m.Spares == nil {
		return nil, fault.New(fault.Refused, "Steam runs one client on a machine, and the %s has this one", clients[0].Title()).
			WithFix(`give the %s environment = "NAME", an environment of another host in environments.json`, g.Title())
	}
	return c.numbered(n), nil
}

// numbered is this computer for 0, and else its nth spare.
func (c *computers) numbered(n int) *computer.Local {
	for spare := len(c.local); spare <= n; spare++ {
		find := sync.OnceValues(func() (*machine.Machine, error) {
			m, err := c.machine()
			if err != nil || spare == 0 {
				return m, err
			}
			return m.Spares.Get(spare)
		})
		c.local = append(c.local, &computer.Local{Machine: find, InPlace: c.inPlace, Claim: c.claim, Stager: func(ctx context.Context) (*stage.Stager, error) {
			m, err := find()
			if err != nil {
				return nil, err
			}
			return c.stager(ctx, m)
		}})
	}
	return c.local[n]
}
