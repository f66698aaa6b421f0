package session

import (
	"context"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote"
	"vtlua/host/stage"
)

// computers are those that games are put on.
type computers struct {
	machine func() (*machine.Machine, error)
	stager  func(context.Context, *machine.Machine) (*stage.Stager, error) // nil where nothing is staged
	claim   func(string) bool                                              // likewise
	inPlace bool

	local []*computer.Local // this one, then the simulator's spare ones
	hosts remote.Hosts
}

// placed is the computer of each game of a session.
type placed map[*spec.Game]computer.Computer

func (c *computers) place(ctx context.Context, s *spec.Session) (placed, error) {
	on := placed{}
	var found fault.Problems
	for _, g := range s.Games {
		found.Add(g.Label, c.locate(ctx, g))
	}
	if found.Err() != nil {
		return nil, found.Err()
	}
	for _, g := range s.Games {
		var err error
		on[g], err = c.pick(s, g)
		found.Add(g.Label, err)
	}
	return on, found.Err()
}

// locate finds out whether a game's environment is on another machine. A plan, and
// a game whose install is named but not its environment, describe this one.
func (c *computers) locate(ctx context.Context, g *spec.Game) error {
	if !g.Owned() || g.FromPlan() || g.Mods.Strict {
		return nil
	}
	m, err := c.machine()
	if err != nil {
		return err
	}
	flag := g.Spelled(m.Overrides.Game, m.Overrides.ServerInstall)
	if g.EnvironmentName == "" && (g.Install.Source != "" || flag != "") {
		return nil
	}
	var listed bool
	if g.Remote, listed, err = m.Locate(ctx, g.Role, g.EnvironmentName); err != nil || listed || g.EnvironmentName == "" {
		return err
	}
	if m.Spares == nil {
		return fault.At("environment", fault.New(fault.Refused, "environments.json lists no %s environment named %s", g.Role, g.EnvironmentName).
			WithFix(`add {"name": %q, "roles": [%q], "host": "..."} and its host to the environments.json beside the project`, g.EnvironmentName, g.Role))
	}
	g.EnvironmentName = "" // the simulator supplies it
	return nil
}

// pickRemote is pick for a game on another machine.
func (c *computers) pickRemote(s *spec.Session, g *spec.Game) (computer.Computer, error) {
	for _, other := range s.Games[:slices.Index(s.Games, g)] {
		if !g.IsServer() && !other.IsServer() && other.SSHHost() == g.SSHHost() {
			return nil, secondClient(other, g, g.SSHHost())
		}
	}
	m, err := c.machine()
	if err != nil {
		return nil, err
	}
	return c.hosts.Computer(m, g.Remote.Host)
}

func secondClient(first, second *spec.Game, machine string) error {
	return fault.New(fault.Refused, "Steam runs one client on a machine, and the %s has %s", first.Title(), machine).
		WithFix(`give the %s environment = "NAME", an environment of another host in environments.json`, second.Title())
}

// pick is the computer of one of a session's games.
func (c *computers) pick(s *spec.Session, g *spec.Game) (computer.Computer, error) {
	if g.Remote != nil {
		return c.pickRemote(s, g)
	}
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
		return nil, secondClient(clients[0], g, "this one")
	}
	g.EnvironmentName = "" // a spare machine has only its own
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
