package computer

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Check is Computer's.
func (c *Local) Check(ctx context.Context, described *spec.Game) Checked {
	g, err := c.open(described)
	if err != nil {
		return Checked{Problems: err}
	}
	world, err := g.checkWorld(ctx)
	found, warnings := fault.Problems{err}, fault.Problems{}
	if g.install != nil {
		found.Add("", g.checkInstall(ctx))
	}
	var modsErr error
	if !g.FromPlan() {
		warnings.Add("", g.Mods.Warnings)
		_, modsErr = g.readMods(ctx, func(warning error) { warnings.Add("", warning) })
		if modsErr == nil {
			warnings.Add("", g.checkCompat(ctx))
		}
	}
	switch {
	case g.install == nil:
	case g.InPlace || g.FromPlan():
		found.Add("", g.checkInstalledPlugins(ctx, world))
	default:
		found.Add("", g.checkProfile(ctx, modsErr == nil))
	}
	return Checked{append(found, modsErr).Err(), warnings.Err(), g.install}
}

func (g game) checkInstall(ctx context.Context) error {
	var found fault.Problems
	if len(g.Install.SHA256) > 0 {
		_, err := g.Install.Verify(ctx)
		found.Add("runtime", err)
	}
	named := strings.ToLower(strings.ReplaceAll(g.Executable, `\`, "/"))
	found.Refuse(named != "" && !strings.HasSuffix("/"+strings.ToLower(filepath.ToSlash(g.install.Executable)), "/"+strings.TrimPrefix(named, "/")),
		"executable", "is "+g.Executable+", and the runtime's is "+g.install.Executable, "leave out executable")
	found = append(found, g.checkInstallPins(), g.install.Require(g.Role, g.machine.OS), g.machine.Host.Admit(ctx, g.install.Dir))
	if !g.InPlace { // else after what is missing altogether
		found.Add("", g.loader().Check(g.install, g.Environment.Architecture))
	}
	return found.Err()
}

// checkInstallPins holds the install itself to its pins, whichever loader its profile is given.
func (g game) checkInstallPins() error {
	if g.InstallPins == nil {
		return nil
	}
	return install.CheckPins(*g.InstallPins, g.install.Dir, g.install.Dir)
}

// checkProfile judges the profile that staging would make of the game's inputs.
func (g game) checkProfile(ctx context.Context, inputsAreSound bool) error {
	profile, manifest, err := g.profileSpec(ctx)
	if err != nil {
		return err
	}
	var found fault.Problems
	if manifest != "" {
		read, err := install.ReadManifest(manifest)
		if err == nil {
			err = read.Provides(Capabilities(g.Game)...)
		}
		found.Add("", err)
	}
	if inputsAreSound {
		_, err := profile.Contents()
		found.Add("", err)
	}
	return found.Err()
}

// checkInstalledPlugins judges a game that loads what its install holds: as it
// is, or in a profile with the machine's ValheimCLI and a config of its own.
func (g game) checkInstalledPlugins(ctx context.Context, world install.WorldIdentity) error {
	own, manifest := install.Loader(g.install.Dir), ""
	plugins, err := own.Plugins(ctx)
	if cli := g.Environment.CLI; err == nil && cli != "" && !g.InPlace {
		manifest = filepath.Join(cli, install.ManifestFile)
		plugins, err = plugins.WithCLI(ctx, filepath.Join(cli, install.CLIFile))
	}
	if err != nil {
		return err
	}
	if g.InPlace {
		return errors.Join(plugins.CheckInPlace(), g.checkLoader(own, plugins, g.Pins, "", world))
	}
	_, err = plugins.CLI()
	return errors.Join(g.checkPlugins(plugins, g.pinsOf(plugins), manifest), err)
}

// pinsOf takes the pins of a profile from its files and never from the game, which may skip a plugin.
func (g game) pinsOf(plugins *install.Plugins) spec.Pins {
	return spec.Pins(plugins.Observe(g.install)).With(g.Pins)
}

// checkLoader judges a folder that the game will run with as it is.
func (g game) checkLoader(loader install.Loader, plugins *install.Plugins, pins spec.Pins, manifest string, world install.WorldIdentity) error {
	config, err := loader.CLIConfig()
	if err == nil {
		err = config.Check(g.Port, g.Joins())
	}
	return errors.Join(loader.Check(g.install, g.Environment.Architecture), g.checkPlugins(plugins, pins, manifest),
		loader.CheckStanding(pins, world), loader.CheckLog(), err)
}

func (g game) checkPlugins(plugins *install.Plugins, pins spec.Pins, manifest string) error {
	installedOnce := pins
	if !g.FromPlan() { // BepInEx's rules have been applied, and those allow a spare copy of a plugin
		installedOnce = g.Pins
	}
	found := fault.Problems{plugins.CheckPins(installedOnce), plugins.CheckKeys(g.install, pins), plugins.CheckScripts(pins)}
	if path := cmp.Or(string(g.CLIManifest), manifest); path != "" {
		read, err := install.ReadManifest(path)
		if err == nil {
			err = plugins.CheckManifest(read, Capabilities(g.Game)...)
		}
		found.Add("", err)
	}
	return found.Err()
}

// Ready is Computer's.
func (c *Local) Ready(ctx context.Context, described *spec.Game, launching bool, evidence string) error {
	g, err := c.open(described)
	if err != nil || !g.Owned() {
		return err
	}
	// Windows removes no link to a file that another server has open, so the profile would stay.
	shared := ""
	if g.IsServer() && g.install.OS == machine.Windows {
		shared = g.install.Dir
	}
	found := fault.Problems{install.CheckRunning(ctx, g.machine, !g.IsServer(), shared, c.processes()...)}
	switch {
	case !launching:
	case g.IsServer():
		for _, pinned := range [][2]string{{"runtime", string(g.Install.Source)}, {"world", string(g.SaveFolder.Source)}} {
			found.Refuse(pinned[1] != "" && files.Inside(evidence, pinned[1]), pinned[0], "holds the output folder "+evidence, "choose another with --output")
		}
		found = append(found, g.checkPort("TCP", g.Port, install.CheckCLIPort), g.checkPort("UDP", g.GamePort(), install.CheckGamePort))
	default:
		found = append(found, g.machine.Host.Desktop(ctx), install.CheckCLIPort(g.Port), g.machine.Host.SteamRunning(ctx), g.CheckPasswordSource())
	}
	return found.Err()
}

// processes are the run's own.
func (c *Local) processes() (pids []int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, s := range c.staged {
		pids = append(pids, s.pid)
	}
	return pids
}
