package computer

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

// Local is this computer, for one run.
type Local struct {
	Machine func() (*machine.Machine, error)
	// Stager takes the lock when it is first called. Fill and Check do without it.
	Stager func(context.Context) (*stage.Stager, error)
	// Claim keeps a port from the runs beside this one, which may not listen yet. It may be nil.
	Claim   func(string) bool
	InPlace bool // every owned client runs its install as it is

	mu     sync.Mutex
	staged []*staged         // not yet removed
	builds map[string]string // an install → its game's pin, as first seen
}

// game is a description with the machine and the install that it names.
type game struct {
	*spec.Game
	machine *machine.Machine
	install *install.Install // nil when attached or not found
	claim   func(string) bool
}

func (c *Local) open(described *spec.Game) (g game, err error) {
	if g.machine, err = c.Machine(); err != nil {
		return g, err
	}
	g.claim = c.Claim
	if g.Game, g.machine = described, described.On(g.machine); g.Environment.Install != "" {
		g.install, _ = install.Open(g.Environment.Install) // Fill has reported it
	}
	return g, nil
}

func (g game) loader() install.Loader { return g.Loader(g.install, g.Environment) }

// Fill is Computer's.
func (c *Local) Fill(ctx context.Context, described *spec.Game, taken []int) error {
	g, err := c.open(described)
	if err == nil && g.Owned() {
		g.InPlace = g.InPlace || c.InPlace && !g.IsServer()
		err = g.fillLaunch(ctx, taken)
	}
	if err != nil || g.Disposable() || g.FromPlan() {
		return err
	}
	return g.pinFromInputs(ctx)
}

func (g *game) fillLaunch(ctx context.Context, taken []int) (err error) {
	place := ""
	if g.Install.Source == "" {
		g.Environment, err = g.machine.Environment(ctx, g.Role)
		g.Install.Source = decode.Path(g.Environment.Install)
	} else {
		place = g.Spelled("install", "runtime")
		g.Environment, err = g.machine.EnvironmentOf(ctx, g.Role, string(g.Install.Source))
	}
	if err == nil {
		g.install, err = install.Open(g.Environment.Install)
	}
	if err != nil {
		return fault.At(place, err)
	}
	g.Environment.Architecture = cmp.Or(g.Architecture, g.Environment.Architecture)
	if g.FromPlan() {
		return nil
	}
	if g.InPlace && g.InstallPins == nil {
		pins, err := install.Pins(g.install.Dir)
		if err != nil {
			return err
		}
		g.InstallPins = &pins
	}
	if g.IsServer() && g.Environment.GamePort == 0 {
		if g.Environment.GamePort, err = install.FreeGamePort(g.machine.FirstGamePort, g.claimOf("UDP")); err != nil {
			return err
		}
	}
	if g.Port == 0 {
		g.Port, err = g.choosePort(taken)
	}
	return err
}

// choosePort takes the port of a ValheimCLI config that the run does not write,
// else the environment's, else a free one.
func (g game) choosePort(taken []int) (int, error) {
	config := ""
	for _, in := range g.Mods.Configs {
		if within := filepath.Join(in.Path, install.CLIConfigFile); files.Exists(within) {
			config = within
		} else if strings.EqualFold(in.Name(), install.CLIConfigFile) {
			config = in.Path
		}
	}
	if g.InPlace {
		config = filepath.Join(g.install.Dir, stage.Configs, install.CLIConfigFile)
	}
	switch {
	case config != "":
		read, err := install.ReadCLIConfig(config)
		return read.Port, err
	case g.Environment.CLIPort != 0:
		return g.Environment.CLIPort, nil
	}
	return install.FreeCLIPort(g.machine.FirstCLIPort, g.claimOf("TCP", taken...))
}

// claimOf takes the ports that neither this session nor a run beside it has chosen.
func (g game) claimOf(protocol string, taken ...int) install.Claim {
	return func(port int) bool {
		return !slices.Contains(taken, port) && (g.claim == nil || g.claim(fmt.Sprint(protocol, port)))
	}
}

func (g game) checkPort(protocol string, port int, check func(int) error) error {
	if g.claimOf(protocol)(port) {
		return check(port)
	}
	return fault.Refuse("", "another run has the %s port %d", protocol, port).WithFix("let it finish, or leave the choice of ports to vtlua")
}

// checkBuild refuses an install that Steam has updated since the run first saw it.
func (c *Local) checkBuild(dir string) error {
	pin, err := install.GamePin(dir)
	if err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if first, seen := c.builds[dir]; seen && first != pin {
		return fault.At(dir, fault.New(fault.Pins, "the game was updated during the run, so its tests would run on two builds").WithFix("run again"))
	}
	if c.builds == nil {
		c.builds = map[string]string{}
	}
	c.builds[dir] = pin
	return nil
}

// ForgetBuilds lets the next boot take the game as it is by then.
func (c *Local) ForgetBuilds() {
	c.mu.Lock()
	defer c.mu.Unlock()
	clear(c.builds)
}
