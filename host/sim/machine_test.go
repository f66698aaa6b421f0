package sim_test

import (
	"errors"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/sim"
	"vtlua/host/sim/home"
)

func TestAMachineIsMadeOnceAndAdmitsOnlyItsOwnInstalls(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() { must(sim.Machine(dir, sim.Options{})) })
	}
	callers.Wait()
	m := must(sim.Machine(dir, sim.Options{Faults: "no-steam"}))
	recent := filepath.Join(m.UserData, "serverlist_local", "recent")
	if err := os.Remove(recent); err != nil {
		t.Fatal(err)
	}
	// As after a new build of vtlua.
	if err := os.WriteFile(filepath.Join(dir, "sim", "built"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	must(sim.Machine(dir, sim.Options{}))
	if _, err := os.Stat(recent); err == nil {
		t.Error("damage to the user's files was repaired")
	}
	if err := m.Host.Admit(t.Context(), filepath.Join(m.Steam, "steamapps", "common", "Valheim")); err != nil {
		t.Error(err)
	}
	matches(t, m.Host.Admit(t.Context(), dir).Error(), "not an install of the simulated machine")
	matches(t, m.Host.SteamRunning(t.Context()).Error(), "Steam is not running")
	if err := m.Host.Desktop(t.Context()); err != nil {
		t.Error(err)
	}
}

func TestTheMachinePassesTheOrdinaryPreflight(t *testing.T) {
	c := newComputer(t, sim.Options{})
	for _, role := range []machine.Role{machine.Client, machine.Server} {
		env := must(c.Environment(t.Context(), role))
		game := must(install.Open(env.Install))
		must(install.Pins(env.Install))
		must(install.ReadManifest(filepath.Join(env.CLI, install.ManifestFile)))
		if err := errors.Join(game.Require(role, c.OS), install.Loader(env.Loader).Check(game, c.Architecture), install.Loader(env.Install).Check(game, c.Architecture)); err != nil {
			t.Error(err)
		}
	}
}

func TestBadOptionsAreRefusedBeforeAnyGameStarts(t *testing.T) {
	for want, o := range map[string]sim.Options{
		`no fault "frieze"`:      {Faults: "crash;frieze"},
		`"boot=x" is no option`:  {Faults: "crash,boot=x"},
		`"at=menu" is no option`: {Faults: "lost-reply,at=menu"},
		`no timing "slow"`:       {Timing: "slow"},
	} {
		_, err := sim.Machine(t.TempDir(), o)
		matches(t, err.Error(), want)
	}
}

func TestWithoutDoorstopTheGameRunsUnmodded(t *testing.T) {
	c := newComputer(t, sim.Options{})
	install, dir := home.Home(filepath.Dir(c.Data)).Install(machine.Client), t.TempDir()
	launch := process.Launch{
		Role: machine.Client, Executable: filepath.Join(install, home.Layouts()[0].Executable), Directory: install,
		Arguments: []string{"--doorstop-enabled", "false"}, Environment: append(os.Environ(), c.Env...),
	}
	p := must(process.Start(launch, filepath.Join(dir, "out"), filepath.Join(dir, "err")))
	c.recorded("client 1 start")
	awaitLine(t, filepath.Join(c.UserData, "Player.log"), "Starting music menu")
	if stopped := must(p.Stop(t.Context(), patience)); stopped.Outcome != process.Clean {
		t.Error(stopped)
	}
	if _, err := os.Stat(filepath.Join(install, "BepInEx", "LogOutput.log")); err == nil {
		t.Error("BepInEx ran")
	}
}
