// Package sim stands in for Valheim, BepInEx and ValheimCLI where the game cannot run.
//
// Machine makes a computer with simulated installs, whose executables are copies
// of this program. Started from one, the program is the game: IsGame says so, and
// Main behaves from its arguments, its environment and its files alone.
// README.md describes what it does.
package sim

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"runtime"
	"strconv"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/sim/faults"
	"vtlua/host/sim/game"
	"vtlua/host/sim/home"
)

// ModLoader reads the script that says what the mods do.
type ModLoader = game.ModLoader

// IsGame reports whether this process was started from a simulated install.
func IsGame() bool {
	_, is := home.Running()
	return is
}

// Main runs the game and ends the process. It returns an exit code only when it cannot start.
func Main(load ModLoader) int {
	install, _ := home.Running()
	fmt.Fprintln(os.Stderr, "simulator:", game.Run(install, load))
	return 1
}

// Options says how a machine's games behave.
type Options struct {
	Script string // the path of the mods' script

	// Each of these defaults to its variable: VTLUA_SIM_FAULTS, VTLUA_SIM_TIMING, VTLUA_SIM_RECORD.
	Faults, Timing, Record string
}

// Machine returns the simulated machine under <dir>/sim, making it if need be.
func Machine(dir string, o Options) (*machine.Machine, error) {
	root, err := filepath.Abs(filepath.Join(dir, "sim"))
	if err != nil {
		return nil, err
	}
	o.Faults = cmp.Or(o.Faults, os.Getenv(home.FaultsVariable))
	o.Timing = cmp.Or(o.Timing, os.Getenv(home.TimingVariable))
	o.Record = cmp.Or(o.Record, os.Getenv(home.RecordVariable))
	injected, badFaults := faults.Parse(o.Faults)
	_, _, badTiming := game.Timing(o.Timing)
	port, badPorts := firstPort(root)
	if err := cmp.Or(badFaults, badTiming, badPorts); err != nil {
		return nil, err
	}
	architecture := "x64"
	if runtime.GOOS == "darwin" && runtime.GOARCH == "arm64" {
		architecture = "arm64"
	}
	env := o.environment()
	open := func(h home.Home) (*machine.Machine, error) {
		if err := build(h); err != nil {
			return nil, fault.At(string(h), fault.New(fault.Failed, "cannot make the simulated machine: %w", err).WithFix("set VTLUA_HOME to a folder that you can write to"))
		}
		return &machine.Machine{
			OS: machine.LocalOS(), Architecture: architecture,
			Data: dataDir(h), UserData: h.UserData(), Steam: h.Steam(), ModManagers: filepath.Join(string(h), "mod-managers"),
			Preferences:  machine.Preferences{Files: []string{h.Preferences(false), h.Preferences(true)}, PlayerLog: filepath.Join(h.UserData(), "Player.log")},
			FirstCLIPort: port, FirstGamePort: port + 5, // game ports go in steps of ten, so two fit
			Env: env, Host: host{h, injected}, Network: network{h},
		}, nil
	}
	m, err := open(home.Home(root))
	if err == nil {
		m.Spares = spares{home.Home(root), open}
	}
	return m, err
}

// HasJournal reports whether a run on the simulated machine under dir has yet to undo something.
func HasJournal(dir string) bool {
	runs, _ := os.ReadDir(filepath.Join(dataDir(home.Home(filepath.Join(dir, "sim"))), "journal")) // without the folder there are none
	return len(runs) > 0
}

func dataDir(h home.Home) string { return filepath.Join(string(h), "data") }

func (o Options) environment() []string {
	absolute := func(path string) string {
		if full, err := filepath.Abs(path); path != "" && err == nil {
			return full
		}
		return path
	}
	env := []string{home.ScriptVariable + "=" + absolute(o.Script)}
	if o.Timing != "" {
		env = append(env, home.TimingVariable+"="+o.Timing)
	}
	if o.Faults != "" || o.Record != "" {
		env = append(env, home.FaultsVariable+"="+o.Faults, home.RecordVariable+"="+absolute(o.Record), home.RunVariable+"="+rand.Text())
	}
	return env
}

const portsPerMachine = 20

// firstPort keeps machines apart, and below the ports that systems give to outgoing connections.
func firstPort(root string) (int, error) {
	const variable, lowest, machines = "VTLUA_SIM_PORTS", 10000, 600
	text := os.Getenv(variable)
	if text == "" {
		return lowest + int(crc32.ChecksumIEEE([]byte(root))%machines)*portsPerMachine, nil
	}
	port, _ := strconv.Atoi(text)
	if port < 1024 || port > 65535-portsPerMachine {
		return 0, fault.At(variable, fault.New(fault.Usage, "%q is not a port from 1024 to %d", text, 65535-portsPerMachine))
	}
	return port, nil
}
