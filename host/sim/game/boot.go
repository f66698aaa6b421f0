package game

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/sim/faults"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
)

// Timing reads the name of a timing mode.
func Timing(name string) (polling, realTime bool, err error) {
	if name != "" && name != "wire" && name != "game" {
		err = fault.At(home.TimingVariable, fault.New(fault.Usage, "there is no timing %q", name).WithFix("use wire or game, or leave it unset for full speed"))
	}
	return name != "", name == "game", err
}

// Run is the game's whole life. It returns only when the simulation cannot start.
func Run(install home.Install, load ModLoader) error {
	g := &game{
		install: install, arguments: os.Args[1:], started: time.Now(), dedicated: install.Role == machine.Server,
		wake: make(chan struct{}, 1), stop: make(chan os.Signal, 4), status: "None", saveDir: install.Home.UserData(),
	}
	listenForStop(g.stop, g.dedicated)
	if err := g.prepare(); err != nil {
		return err
	}
	g.startEngine()
	g.registry = newRegistry()
	if root, found := loader.Locate(install.OS, install.Path(install.Executable), g.arguments); found && !g.faults.Has("no-loader") && g.preload(root) {
		g.root = root
	}
	if g.moment("boot"); g.root != "" {
		g.loadPlugins(load)
	}
	if g.realTime {
		g.later(either[float64](g.dedicated, 8, 18), g.firstScene)
	} else {
		g.firstScene()
	}
	g.loop()
	return nil
}

func (g *game) prepare() (err error) {
	if g.polling, g.realTime, err = Timing(os.Getenv(home.TimingVariable)); err != nil {
		return err
	}
	if run := os.Getenv(home.RunVariable); run != "" {
		if g.boot, err = g.install.Home.NextBoot(run, g.install.Role); err != nil {
			return err
		}
	}
	all, err := faults.Parse(os.Getenv(home.FaultsVariable))
	if err != nil {
		return err
	}
	g.faults = all.For(g.install.Role, g.boot)
	if path := os.Getenv(home.RecordVariable); path != "" {
		if g.record, err = os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o644); err != nil {
			return err
		}
	}
	g.Record("start", fmt.Sprint(os.Getpid()))
	if g.dedicated { // a client ignores -savedir
		if g.saveDir, err = filepath.Abs(g.argument("-savedir", g.saveDir)); err != nil {
			return err
		}
	}
	g.log = &loader.Log{Unity: os.Stdout, Interval: max(g.takes(2), 3*time.Millisecond)}
	g.log.Stalled = func() bool { return g.faults.Has("no-flush") }
	if path := g.unityLog(); path != "-" {
		_ = os.MkdirAll(filepath.Dir(path), 0o755) // a failure shows in Create
		if g.log.Unity, err = os.Create(path); err != nil {
			return err
		}
	}
	g.unregister, err = g.install.Home.Register(g.install.Role, g.install.Path(g.install.Executable))
	return err
}

func (g *game) argument(flag, otherwise string) string {
	return loader.Argument(g.arguments, flag, otherwise)
}

func (g *game) unityLog() string {
	if path := g.argument("-logFile", ""); path != "" {
		return path
	}
	if g.dedicated {
		return "-"
	}
	path := filepath.Join(g.saveDir, "Player.log")
	_ = os.Rename(path, filepath.Join(g.saveDir, "Player-prev.log")) // there may be none
	return path
}

func (g *game) startEngine() {
	g.log.Engine("Info", fmt.Sprintf("Mono path[0] = '%s'", g.install.Path(g.install.Data, "Managed")))
	if _, err := os.Stat(g.install.Path(g.install.Data, "Managed", "assembly_valheim.dll")); err != nil {
		g.log.Engine("Error", "Failed to load mono")
		g.exit(1)
	}
	g.log.Engine("Info", "Initialize engine version: 6000.0.75f1 (simulated)")
	g.log.Engine("Info", "Command line: "+strings.Join(os.Args, " "))
	time.Sleep(g.takes(3))
}

// processName is what [BepInProcess] is compared with.
func (g *game) processName() string {
	name := filepath.Base(g.install.Executable)
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// preload starts BepInEx. When its preloader fails the game goes on without it.
func (g *game) preload(root string) bool {
	_, err := os.Stat(filepath.Join(root, "core", "BepInEx.dll"))
	if _, nested := os.Stat(filepath.Join(root, "core", "core")); nested == nil {
		err = errors.New("BepInEx.dll is loaded twice")
	}
	f, injected := g.faults.Holds("preloader-crash")
	if injected {
		err = errors.New("Could not load file or assembly 'MonoMod.Utils' or one of its dependencies") //nolint:staticcheck // Mono's wording
	}
	if err != nil {
		name := "preloader_" + strings.Replace(time.Now().Format("20060102_150405.000"), ".", "_", 1) + ".log"
		text := "[Message:   BepInEx] Preloader started\n[Fatal  :   BepInEx] Could not run preloader!\n" +
			"System.IO.FileNotFoundException: " + err.Error() + "\n  at BepInEx.Preloader.PreloaderRunner.PreloaderPreMain ()\n"
		g.complain(os.WriteFile(g.install.Path(filepath.Dir(g.install.Executable), name), []byte(loader.Native(text)), 0o644))
		if injected && f.Value != "idle" {
			g.exit(int(f.Number(1)))
		}
		return false
	}
	config := loader.OpenConfig(filepath.Join(root, "config", "BepInEx.cfg"))
	for _, dir := range []string{"plugins", "patchers", "cache"} {
		g.complain(os.MkdirAll(filepath.Join(root, dir), 0o755))
	}
	g.complain(g.log.Open(filepath.Join(root, "LogOutput.log"), config))
	g.complain(config.Save("BepInEx"))
	g.complain(os.WriteFile(filepath.Join(root, "cache", "chainloader_typeloader.dat"), []byte(g.started.String()), 0o644))
	g.log.Write("Message", "BepInEx", "BepInEx 5.4.23.5 - "+g.processName())
	g.log.Write("Info", "BepInEx", "Running under Unity v6000.0.75f1")
	g.log.Write("Message", "BepInEx", "Preloader started")
	g.log.Write("Info", "BepInEx", fmt.Sprint(1+len(loader.DLLs(filepath.Join(root, "patchers"))), " patcher plugins loaded"))
	g.log.Write("Message", "BepInEx", "Preloader finished")
	g.log.Headless = g.dedicated
	if g.faults.Has("steam-api") {
		g.log.Engine("Error", "[Steamworks.NET] SteamAPI_Init() failed. Refer to Valve's documentation or the comment above this line for more information.")
		g.log.Flush()
		<-g.stop // the game shows a black window until it is closed
		g.exit(0)
	}
	time.Sleep(g.takes(5))
	return true
}

// firstScene logs the noise of a clean run, and goes to the menu or, on a server, into the world.
func (g *game) firstScene() {
	g.say("Valheim version: %s (network version %d)", gameVersion, g.networkVersion())
	for range either(g.dedicated, 13, 27) {
		g.log.Engine("Warning", "The referenced script on this Behaviour (Game Object '<null>') is missing!")
	}
	if g.dedicated {
		for range 12 {
			g.log.Engine("Error", "AsyncResourceUpload failed.")
		}
		g.startDedicated()
		return
	}
	g.say("Steam initialized, persona:Simulated Viking")
	g.say("Caching Steam ID:  %s", g.steamID())
	g.log.Game("Warning", "Missing audio clip in music respawn")
	g.showMenu()
	if character, world, ok := strings.Cut(os.Getenv(home.PlayVariable), "/"); ok && g.choose(character) {
		g.beginSession(false)
		g.later(3, func() { g.host(hosting{name: world, world: world}) })
	}
}
