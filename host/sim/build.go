package sim

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"

	"github.com/gofrs/flock"

	"vtlua/host/base/files"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
	"vtlua/host/sim/store"
)

// build makes the machine's files, or renews its programs when this one has changed.
// What the simulated user owns is written once, so that damage to it stays visible.
func build(h home.Home) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	shared := os.Getenv("VTLUA_SIM_BINARY")
	stampFile, stamp := filepath.Join(string(h), "built"), string(h)+"\n"+loader.Stamp(cmp.Or(shared, program))
	current := func() bool {
		found, _ := os.ReadFile(stampFile)
		return string(found) == stamp
	}
	if current() {
		return nil
	}
	lock := flock.New(stampFile + ".lock")
	if err := cmp.Or(os.MkdirAll(string(h), 0o755), lock.Lock()); err != nil {
		return err
	}
	defer lock.Close()
	if current() {
		return nil
	}
	if err := write(string(h), machineFiles(h)); err != nil {
		return err
	}
	for _, layout := range home.Layouts() {
		path := filepath.Join(h.Install(layout.Role), layout.Executable)
		if err := placeProgram(cmp.Or(shared, program), path, shared != ""); err != nil {
			return err
		}
		shared = path
	}
	if _, err := os.Stat(stampFile); err != nil {
		if err := writeUserFiles(h); err != nil {
			return err
		}
	}
	return os.WriteFile(stampFile, []byte(stamp), 0o644)
}

// replace makes room for a new file. The old one may be linked into a profile, so it is never written.
func replace(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.MkdirAll(filepath.Dir(path), 0o755)
}

// placeProgram links an executable where it may and can, and else copies it. Windows
// deletes no name of a file that runs, so there one game would pin another's files.
func placeProgram(from, to string, mayLink bool) error {
	if err := replace(to); err != nil || mayLink && runtime.GOOS != "windows" && os.Link(from, to) == nil {
		return err
	}
	return copyFile(from, to)
}

func write(root string, files map[string]string) error {
	for name, content := range files {
		path := filepath.Join(root, name)
		if err := cmp.Or(replace(path), os.WriteFile(path, []byte(content), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	// A child forked meanwhile would hold the file open for writing, and Linux would refuse to run it.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return files.Copy(from, to, 0o755)
}

// writeUserFiles gives the user saves of their own, which no run may touch.
func writeUserFiles(h home.Home) error {
	world, err := store.CreateWorld(filepath.Join(h.UserData(), "worlds_local"), UserWorld, "Midgard1")
	if err != nil {
		return err
	}
	for dir, name := range map[string]string{filepath.Join(h.UserData(), "characters_local"): UserCharacter, filepath.Join(h.Cloud(), "characters"): "Freydis"} {
		character := store.NewCharacter(dir, name)
		character.FirstSpawn = false
		err = errors.Join(err, character.Save())
	}
	const preferences = "profile=ragnar\nworld=Midgard\ncrossplay=1\n"
	err = errors.Join(err, write("", map[string]string{
		h.Preferences(false): preferences, h.Preferences(true): preferences,
		filepath.Join(h.Cloud(), "serverlist", "recent"): "203.0.113.7:2456\n",
	}))
	return errors.Join(err, world.Save(store.Contents{Keys: []string{"defeated_eikthyr"}}, nil), write(h.UserData(), map[string]string{
		"serverlist_local/recent":     "a friend's server\n",
		"serverlist_local/recent.old": "an earlier server\n",
		"serverlist_local/favorite":   "a friend's server\n",
		"adminlist.txt":               "// List admin players ID  ONE per line\n",
		"Player.log":                  "the user's last session\n",
	}))
}

// The simulated user's own local character and world.
const (
	UserCharacter = "Ragnar"
	UserWorld     = "Midgard"
)
