package stage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"vtlua/host/base/files"
	"vtlua/host/base/secret"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

const password = "0123456789abcdef01234567"

// The test binary also plays the game, and a run that is about to be killed.
func TestMain(m *testing.M) {
	process.RunHelper()
	switch {
	case len(os.Args) > 1 && os.Args[1] == "game":
		playGame(os.Args[2], os.Args[3], os.Args[4])
	case len(os.Args) > 1 && os.Args[1] == "runner":
		playRunner(&rig{root: os.Args[2], lifeline: os.Args[3]}, os.Args[4])
	default:
		os.Exit(m.Run())
	}
}

// files maps "/" paths to contents; a path that ends in "/" is a folder.
type tree map[string]string

func (f tree) write(root string) {
	for name, content := range f {
		path := filepath.Join(root, name)
		if strings.HasSuffix(name, "/") {
			ok(os.MkdirAll(path, 0o777))
			continue
		}
		ok(os.MkdirAll(filepath.Dir(path), 0o777))
		ok(os.WriteFile(path, []byte(content), 0o666))
	}
}

// script is what the fake game writes, from the rig's root.
type script struct{ AtStart, AtQuit tree }

// playGame ends with the test that listens on lifeline, should nobody stop it.
func playGame(root, lifeline, ready string) {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, os.Interrupt, syscall.SIGTERM)
	ok(saveJSON(filepath.Join(root, fmt.Sprint("game-", os.Getpid())), process.Self()))
	var s script
	ok(json.Unmarshal([]byte(os.Getenv("SCRIPT")), &s))
	s.AtStart.write(root)
	fmt.Println(os.Args)
	tree{"BepInEx/LogOutput.log": "joined with " + os.Getenv("JOIN"), "BepInEx/config/mod.cfg": "password = " + password}.write(".")
	life := must(net.Dial("tcp", lifeline))
	go func() {
		_, _ = io.Copy(io.Discard, life)
		os.Exit(9)
	}()
	_, _ = net.Dial("tcp", ready)
	<-quit
	s.AtQuit.write(root)
}

func ok(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	ok(err)
	return value
}

// rig is a machine with a Windows client, a user who has played, and a mod.
type rig struct {
	*testing.T
	root, lifeline string
	system         machine.OS
	games          []machine.Game
	machine.Host
	before map[string]string
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, root: files.Resolved(t.TempDir())}
	tree{
		"game/valheim.exe": "exe", "game/UnityPlayer.dll": "unity", "game/valheim_Data/Managed/assembly_valheim.dll": "code",
		"game/version.dll": "a mod manager's", "game/BepInEx/core/BepInEx.dll": "own loader", "game/BepInEx/config/BepInEx.cfg": "own settings",
		"pack/winhttp.dll": "proxy", "pack/BepInEx/core/BepInEx.dll": "loader", "pack/BepInEx/config/BepInEx.cfg": "settings",
		"cli/valheimCLI.dll": "cli", "mod/Mod.dll": "mod", "registry": "settings", "steam/userdata/7/892970/remote/serverlist/recent": "more friends",
		"home/user/characters_local/Hero.fch": "honest", "home/user/characters_local/Hero.fch.old": "older", "home/user/serverlist_local/recent": "friends",
	}.write(r.root)
	for _, name := range []string{"characters_local/Hero.fch", "serverlist_local/recent"} {
		ok(os.Chtimes(r.path("home/user/"+name), time.Time{}, time.Unix(1e9, 0)))
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	r.lifeline = listener.Addr().String()
	go func() {
		for {
			conn, err := listener.Accept()
			if err != nil {
				return
			}
			defer conn.Close()
		}
	}()
	t.Cleanup(func() { listener.Close() })
	r.before = r.state()
	return r
}

func (r *rig) path(name string) string { return filepath.Join(r.root, name) }

func (r *rig) Games(context.Context) ([]machine.Game, error) { return r.games, nil }

func (r *rig) machine() *machine.Machine {
	return &machine.Machine{OS: r.system, Data: r.path("data"), UserData: r.path("home/user"), Steam: r.path("steam"), Host: r,
		Preferences: machine.Preferences{Files: []string{r.path("home/user/prefs")}, Store: fileStore(r.path("registry")), PlayerLog: r.path("home/user/Player.log")}}
}

// given adds files to the machine as it was before any run.
func (r *rig) given(f tree) {
	f.write(r.root)
	r.before = r.state()
}

// state is all that a run must leave as it was: contents, times, modes and folders.
func (r *rig) state() map[string]string {
	all := map[string]string{"registry": r.read("registry"), "cloud": r.read("steam/userdata/7/892970/remote/serverlist/recent")}
	for _, top := range []string{"game", "home"} {
		ok(walk(r.path(top), func(name string, info fs.FileInfo) error {
			all[top+"/"+name] = "folder"
			if !info.IsDir() {
				all[top+"/"+name] = fmt.Sprint(r.read(top+"/"+name), " ", info.ModTime().UnixNano(), " ", info.Mode())
			}
			return nil
		}))
	}
	return all
}

func (r *rig) read(name string) string {
	text, err := os.ReadFile(r.path(name))
	if err != nil {
		return "(missing)"
	}
	return string(text)
}

func (r *rig) expect(f tree) {
	r.Helper()
	for name, want := range f {
		if got := r.read(name); got != want {
			r.Errorf("%s holds %q, want %q", name, got, want)
		}
	}
}

func (r *rig) expectNoTrace() {
	r.Helper()
	if now := r.state(); !maps.Equal(now, r.before) {
		r.Errorf("the machine changed:\nbefore %q\n   now %q", r.before, now)
	}
	for _, dir := range []string{"data/journal", "data/profiles"} {
		if left, _ := os.ReadDir(r.path(dir)); len(left) > 0 {
			r.Errorf("%s still holds %v", dir, left)
		}
	}
	for _, id := range r.runningGames() {
		r.Errorf("the game %v still runs", id)
	}
	r.expectNoPassword(".")
}

func (r *rig) runningGames() (running []process.Identity) {
	for _, name := range must(namesIn(r.root, func(name string) bool { return strings.HasPrefix(name, "game-") })) {
		if id := (process.Identity{}); loadJSON(r.path(name), &id) && id.Running() {
			running = append(running, id)
		}
	}
	return running
}

func (r *rig) expectNoPassword(root string) {
	r.Helper()
	ok(walk(r.path(root), func(name string, _ fs.FileInfo) error {
		if text := r.read(root + "/" + name); strings.Contains(text, password) || strings.Contains(text, "hunter2") {
			r.Errorf("%s holds a password: %s", name, text)
		}
		return nil
	}))
}

func (r *rig) refused(err error, message string) {
	r.Helper()
	if err == nil || !strings.Contains(err.Error(), message) {
		r.Errorf("got %v, want %q", err, message)
	}
}

var ctx = context.Background()

func (r *rig) open() (*Stager, *Effects) {
	secrets := new(secret.Set)
	secrets.Add(password)
	secrets.Add("hunter2")
	s := must(Open(ctx, r.machine(), journal.Run{ID: "run-1", Name: "vtlua test", Output: r.path("out")}, secrets))
	if r.T != nil {
		r.Cleanup(func() { _ = s.Close(ctx) })
	}
	return s, s.Effects(machine.Client, r.path("out"))
}

func (r *rig) spec() ProfileSpec {
	return ProfileSpec{
		Install: must(install.Open(r.path("game"))), Runtime: r.path("data/profiles"), Loader: r.path("pack"),
		CLI: File{Source: r.path("cli/valheimCLI.dll")}, CLIPort: 5689,
		Files: []File{{Role: "mod", Source: r.path("mod/Mod.dll"), Target: Plugins + "/Mod.dll"}},
	}
}

// start returns once the game has written s.AtStart.
func (r *rig) start(a *Effects, dir string, s script) *Game {
	ready := must(net.Listen("tcp", "127.0.0.1:0"))
	defer ready.Close()
	ok(os.MkdirAll(dir, 0o777))
	kept := func(name string) string { return a.stager.reserve(a.evidence, name) }
	game := must(a.Start(ctx, Start{
		Launch: process.Launch{
			Role: a.role, Executable: must(os.Executable()), Directory: dir,
			Arguments:   []string{"game", r.root, r.lifeline, ready.Addr().String(), "-password", password},
			Environment: append(os.Environ(), "GORACE=atexit_sleep_ms=0", "JOIN=hunter2", "SCRIPT="+string(must(json.Marshal(s)))),
		},
		Quit: time.Minute, Stdout: kept("stdout.log"),
		Logs: []Log{{filepath.Join(dir, "BepInEx/LogOutput.log"), kept("game-0.log")}, {filepath.Join(dir, "unity.log"), kept("game-1.log")}},
	}))
	must(ready.Accept()).Close()
	return game
}

// play has every kind of effect, and a game that writes wherever the real one does.
func (r *rig) play() *Stager {
	s, a := r.open()
	profile := must(a.Profile(ctx, r.spec()))
	must(a.HostWorld(ctx, StartingWorld{Name: "Meadow", Seed: "seed", UID: "77"}, ""))
	must(a.ExistingCharacter(ctx, "hero"))
	must(a.FreshCharacter(ctx, "fresh"))
	r.start(a, profile.Dir, script{
		AtStart: tree{
			"home/user/serverlist_local/recent": "localhost", "home/user/characters_local/fresh.fch": "new",
			"registry": "another world", "home/user/prefs": "another world", "steam/userdata/7/892970/remote/serverlist/recent": "localhost",
			"home/user/valheimCLI/screenshots/Meadow/a.png": "picture", "home/user/worlds_local/Meadow/_main.1.db2": "saved",
		},
		AtQuit: tree{"home/user/characters_local/Hero.fch": "cheated", "home/user/characters_local/Hero_backup_auto-1.fch": "honest"},
	})
	return s
}

// acrossVolumes makes every move a copy.
func acrossVolumes() { rename = func(string, string) error { return errors.New("cross-device link") } }

func playRunner(r *rig, part string) {
	switch part {
	case "whole":
		ok(r.play().Close(ctx))
	case "abandon":
		r.play()
	case "recover":
		acrossVolumes()
		must(Recover(ctx, r.machine(), false))
	}
}
