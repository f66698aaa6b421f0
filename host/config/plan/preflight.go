package plan

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Files is what an owned client or server is about to be launched from.
type Files struct {
	Game         *install.Install // the plan's install
	Loader       install.Loader   // the staged profile; in place, the install
	Plugins      *install.Plugins // the loader's, if they have been read
	Architecture string           // the slice, on macOS
	Manifest     string           // of the staged ValheimCLI; a plan's own comes first, and "" skips the check
	World        install.World    // the world that the game will load, as far as it is known
	Capabilities []string         // what the run needs beside the plan's
	ModsChecked  bool             // BepInEx's rules were applied to the plugins, and those allow a spare copy of one
}

// needs is what either kind of plan asks of its files.
type needs struct {
	role         machine.Role
	inPlace      bool
	installPins  *install.PinSet
	pins         Pins
	port         int
	joins        bool
	manifest     string
	capabilities []string
}

func (c *Client) needs() needs {
	return needs{machine.Client, c.InPlace, c.InstallPins, c.Pins, c.Port, c.Joins(), string(c.CLIManifest), c.Capabilities}
}

func (s *Server) needs() needs {
	return needs{role: machine.Server, installPins: s.RuntimePins, pins: s.Pins, port: s.Port}
}

// CheckLaunch is the last check before an owned client starts. It reports, in
// this order: the install's pins, the install checks, the desktop, the port,
// Steam and the password variable. Pins that the plan leaves to be observed
// count as observed in files.
func (c *Client) CheckLaunch(ctx context.Context, m *machine.Machine, files Files) error {
	return errors.Join(c.CheckStaged(ctx, m, files), c.CheckMachine(ctx, m))
}

// CheckStaged is the part of CheckLaunch that reads files.
func (c *Client) CheckStaged(ctx context.Context, m *machine.Machine, files Files) error {
	return c.needs().checkStaged(ctx, m, files)
}

// CheckMachine is the part of CheckLaunch that asks the running system.
func (c *Client) CheckMachine(ctx context.Context, m *machine.Machine) error {
	return errors.Join(m.Host.Desktop(ctx), install.CheckCLIPort(c.Port), m.Host.SteamRunning(ctx), c.RequirePasswordSource())
}

// CheckLaunch is the last check before an owned server starts: the install's
// pins, the install checks, and both ports.
func (s *Server) CheckLaunch(ctx context.Context, m *machine.Machine, files Files) error {
	return errors.Join(s.checkRuntime(ctx, files.Game), s.needs().checkStaged(ctx, m, files), install.CheckCLIPort(s.Port), install.CheckGamePort(s.GamePort()))
}

// GamePort is the UDP port that the server's arguments give, or the game's default.
func (s *Server) GamePort() int {
	port, _ := strconv.Atoi(s.Argument("-port"))
	return cmp.Or(port, playersPort)
}

func (s *Server) checkRuntime(ctx context.Context, game *install.Install) error {
	var found problems
	if len(s.Runtime.SHA256) > 0 {
		_, err := s.Runtime.Verify(ctx)
		found.add("runtime", err)
	}
	named := strings.ToLower(strings.ReplaceAll(s.Executable, `\`, "/"))
	found.refuse(named != "" && !strings.HasSuffix("/"+strings.ToLower(filepath.ToSlash(game.Executable)), "/"+strings.TrimPrefix(named, "/")),
		"executable", "is "+s.Executable+", and the runtime's is "+game.Executable, "leave out executable")
	return found.err()
}

// Preflight makes every check that needs neither a profile nor a game: the
// hosted fixture, and then an owned install as a launch would find it. An
// attached client's install is its operator's, and is not read.
func (c *Client) Preflight(ctx context.Context, m *machine.Machine, capabilities ...string) error {
	world, err := c.CheckHostWorld(ctx, m)
	found := problems{err}
	found.add("capabilities", CheckCapabilities(capabilities))
	if !c.Owned() {
		return found.err()
	}
	files, env, err := c.sources(ctx, m)
	files.World, files.Capabilities = world, capabilities
	switch {
	case err != nil:
	case c.InPlace:
		err = c.needs().checkStaged(ctx, m, files)
	default:
		err = c.needs().checkUnstaged(ctx, m, files, env)
	}
	return append(found, err).err()
}

// Preflight makes every check that needs neither a profile nor a game: the
// pinned folders, and the install as a launch would find it.
func (s *Server) Preflight(ctx context.Context, m *machine.Machine) error {
	if !s.Owned() {
		return nil
	}
	world, err := s.CheckWorld(ctx)
	found := problems{err}
	files, env, err := sources(ctx, m, machine.Server, string(s.Runtime.Source))
	if err != nil {
		found.add("runtime", err)
		return found.err()
	}
	files.World = world
	return append(found, s.checkRuntime(ctx, files.Game), s.needs().checkUnstaged(ctx, m, files, env)).err()
}

// sources finds the game in dir, and the loader that its profile would get.
func sources(ctx context.Context, m *machine.Machine, role machine.Role, dir string) (Files, machine.Environment, error) {
	game, err := install.Open(dir)
	if err != nil {
		return Files{}, machine.Environment{}, err
	}
	env, err := m.EnvironmentOf(ctx, role, game.Dir)
	return Files{Game: game, Loader: install.Loader(cmp.Or(env.Loader, game.Dir)), Architecture: env.Architecture}, env, err
}

func (c *Client) sources(ctx context.Context, m *machine.Machine) (Files, machine.Environment, error) {
	files, env, err := sources(ctx, m, machine.Client, string(c.Install))
	if err != nil {
		return files, env, fault.At("install", err)
	}
	files.Architecture = cmp.Or(c.Architecture, files.Architecture)
	if c.InPlace {
		files.Loader = install.Loader(files.Game.Dir)
	}
	return files, env, nil
}

// checkStaged judges a loader folder that the game will run with as it is.
func (n needs) checkStaged(ctx context.Context, m *machine.Machine, files Files) (err error) {
	plugins := files.Plugins
	if plugins == nil {
		if plugins, err = files.Loader.Plugins(ctx); err != nil {
			return err
		}
	}
	config, err := files.Loader.CLIConfig()
	if err == nil {
		err = config.Check(n.port, n.joins)
	}
	pins := n.effective(plugins, files.Game)
	return errors.Join(n.checkPlugins(ctx, m, files, plugins, pins), files.Loader.CheckStanding(pins, files.World), files.Loader.CheckLog(), err)
}

// checkUnstaged judges the profile that staging would make: the install's
// plugins, with the machine's ValheimCLI and a config of the profile's own.
func (n needs) checkUnstaged(ctx context.Context, m *machine.Machine, files Files, env machine.Environment) error {
	plugins, err := install.Loader(files.Game.Dir).Plugins(ctx)
	if err == nil && env.CLI != "" {
		files.Manifest = filepath.Join(env.CLI, install.ManifestFile)
		plugins, err = plugins.WithCLI(ctx, filepath.Join(env.CLI, install.CLIFile))
	}
	if err != nil {
		return err
	}
	_, err = plugins.CLI()
	return errors.Join(n.checkPlugins(ctx, m, files, plugins, n.effective(plugins, files.Game)), err)
}

func (n needs) effective(plugins *install.Plugins, game *install.Install) Pins {
	if n.inPlace {
		return n.pins
	}
	return Pins(plugins.Observe(game)).With(n.pins)
}

func (n needs) checkPlugins(ctx context.Context, m *machine.Machine, files Files, plugins *install.Plugins, pins Pins) error {
	var found problems
	// A plan pins the install itself, whichever loader its profile is given.
	if n.installPins != nil {
		found.add("", install.CheckPins(*n.installPins, files.Game.Dir, files.Game.Dir))
	}
	found = append(found, files.Game.Require(n.role, m.OS), m.Host.Admit(ctx, files.Game.Dir))
	if n.inPlace {
		found.add("", plugins.CheckInPlace())
	}
	installedOnce := pins
	if files.ModsChecked {
		installedOnce = n.pins
	}
	found = append(found, files.Loader.Check(files.Game, files.Architecture), plugins.CheckPins(installedOnce), plugins.CheckKeys(files.Game, pins), plugins.CheckScripts(pins))
	if path := cmp.Or(n.manifest, files.Manifest); path != "" {
		manifest, err := install.ReadManifest(path)
		if err == nil {
			err = plugins.CheckManifest(manifest, slices.Concat(n.capabilities, files.Capabilities)...)
		}
		found.add("", err)
	}
	return found.err()
}
