package sim

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"vtlua/bridge"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
	"vtlua/host/sim/store"
)

// Operator says which game a person starts by hand.
type Operator struct {
	Server bool
	// World is the one that a server runs or a client hosts, made if it is missing.
	// Without it a client stays at its menu.
	World            string
	Password         string // a server's
	Port, GamePort   int    // 0: the machine's first free one
	Plugins, Configs []string
	Bridge           bool
}

// Running is what a plan needs to attach to that game.
type Running struct {
	PID, Port       int
	Join            string // a server's address
	World, WorldUID string
	Character       string            // an existing local one
	Pins            map[string]string // the MD5 of each given plugin and of ValheimCLI, by GUID
	Log             string
}

// Standalone runs one game of a machine that Machine made, outside any run. It calls ready once
// the game is at its menu or in its world, and stops the game when ctx ends, which is no error.
func Standalone(ctx context.Context, m *machine.Machine, o Operator, ready func(Running)) error {
	h := home.Home(filepath.Dir(m.Data))
	dir, err := os.MkdirTemp(string(h), "standalone-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	running, launch, err := o.prepare(m, h, dir)
	if err != nil {
		return err
	}
	log := logs.Follow(running.Log)
	defer log.Close()
	p, err := process.Start(launch, filepath.Join(dir, "stdout.log"), filepath.Join(dir, "stderr.log"))
	if err != nil {
		return err
	}
	alive, end := context.WithCancelCause(ctx)
	defer end(nil)
	go func() {
		<-p.Exited()
		code, _ := p.ExitCode()
		end(fault.New(fault.Exited, "the simulated game ended with exit code %d", code))
	}()
	if err = o.await(alive, log); err == nil {
		running.PID = p.Identity.PID
		ready(running)
		<-alive.Done()
		err = fault.Ended(alive)
	}
	if ctx.Err() != nil {
		err = nil
	}
	_, stopErr := p.Stop(context.WithoutCancel(ctx), process.QuitTimeout(launch.Role))
	return errors.Join(err, stopErr)
}

func (o Operator) await(ctx context.Context, log *logs.Follower) error {
	if _, err := log.Listening(ctx, !o.Server); err != nil {
		return err
	}
	text := "Starting music menu"
	if o.Server {
		text = "Game server connected"
	} else if o.World != "" {
		text = "Spawned after"
	}
	_, err := log.Wait(ctx, log.Start(), func(line logs.Line) bool { return strings.Contains(line.Text, text) })
	return err
}

// prepare makes the operator's install in dir.
func (o Operator) prepare(m *machine.Machine, h home.Home, dir string) (r Running, launch process.Launch, err error) {
	layout := home.Layouts()[0]
	if o.Server {
		layout = home.Layouts()[1]
	}
	r = Running{World: o.World, Character: UserCharacter, Log: filepath.Join(dir, "BepInEx", "LogOutput.log")}
	if r.Port, err = choosePort(o.Port, m.FirstCLIPort, install.CheckCLIPort, install.FreeCLIPort); err != nil {
		return r, launch, err
	}
	files := installFiles(h, layout)
	files["BepInEx/config/valheimCLI.valheimCLI.cfg"] = fmt.Sprintf("[Server]\nAllowOnServerClients = true\nPort = %d\n", r.Port)
	spec := process.Spec{
		Role: layout.Role, OS: m.OS, Executable: filepath.Join(dir, layout.Executable), Game: dir, Loader: dir, InPlace: true,
		Architecture: m.Architecture, Doorstop: filepath.Join(dir, "libdoorstop.dylib"),
		LogFile: filepath.Join(dir, "unity.log"), Inherited: append(os.Environ(), m.Env...),
	}
	if err := cmp.Or(write(dir, files), placeProgram(filepath.Join(h.Install(layout.Role), layout.Executable), spec.Executable, true),
		copyInto(filepath.Join(dir, "BepInEx", "plugins"), o.Plugins), copyInto(filepath.Join(dir, "BepInEx", "config"), o.Configs)); err != nil {
		return r, launch, err
	}
	if o.Bridge {
		if _, err := bridge.Install(dir); err != nil {
			return r, launch, err
		}
	}
	r.Pins = map[string]string{}
	for _, p := range loader.Find(filepath.Join(dir, "BepInEx", "plugins"), &loader.Log{Unity: io.Discard}) {
		r.Pins[p.GUID], _ = digest.MD5(p.Path) // Find has just read it
	}
	saves := m.UserData
	if o.Server {
		port, err := choosePort(o.GamePort, m.FirstGamePort, install.CheckGamePort, install.FreeGamePort)
		if err != nil {
			return r, launch, err
		}
		saves, r.World, r.Join = filepath.Join(dir, "saves"), cmp.Or(o.World, "Dedicated"), fmt.Sprint("127.0.0.1:", port)
		spec.Arguments = []string{"-batchmode", "-nographics", "-name", "Simulated", "-port", fmt.Sprint(port), "-world", r.World, "-public", "0", "-savedir", saves}
		if o.Password != "" {
			spec.Arguments = append(spec.Arguments, "-password", o.Password)
		}
	} else if o.World != "" {
		spec.Inherited = append(spec.Inherited, home.PlayVariable+"="+UserCharacter+"/"+o.World)
	}
	if r.World != "" {
		if r.WorldUID, err = ensureWorld(filepath.Join(saves, "worlds_local"), r.World); err != nil {
			return r, launch, err
		}
	}
	launch, err = process.Compose(spec)
	return r, launch, err
}

func ensureWorld(worlds, name string) (uid string, err error) {
	if len(name) < 3 || strings.ContainsAny(name, `/\:*?"<>|. `) {
		return "", fault.New(fault.Invalid, "%q is no name for a world", name).WithFix("use three or more letters and digits")
	}
	world, err := store.OpenWorld(worlds, name)
	if errors.Is(err, fs.ErrNotExist) {
		world, err = store.CreateWorld(worlds, name, name)
	}
	if err != nil {
		return "", err
	}
	return fmt.Sprint(world.UID), nil
}

// choosePort checks the wanted port, or without one searches from first.
func choosePort(wanted, first int, check func(int) error, search func(int, install.Claim) (int, error)) (int, error) {
	if wanted != 0 {
		return wanted, check(wanted)
	}
	return search(first, nil)
}

// copyInto copies files and folders into dir under their own names.
func copyInto(dir string, sources []string) error {
	for _, source := range sources {
		info, err := os.Stat(source)
		if err != nil {
			return fault.At(source, fault.New(fault.Invalid, "cannot be read: %w", errors.Unwrap(err)))
		}
		if target := filepath.Join(dir, info.Name()); info.IsDir() {
			err = os.CopyFS(target, os.DirFS(source))
		} else {
			err = cmp.Or(replace(target), copyFile(source, target))
		}
		if err != nil {
			return err
		}
	}
	return nil
}
