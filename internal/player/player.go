// Package player builds testdata/player: a dedicated server of our own that runs
// on Mono, so that tests can run real loaders and compiled mods without the game.
package player

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Managed is the folder of an install's assemblies.
const Managed = "valheim_server_Data/Managed"

// RequiredVariable, when set, fails the tests that would skip for want of Mono.
const RequiredVariable = "VTLUA_TEST_NEEDS_PLAYER"

// The stub loader, with the variables and the entry point of either version of Doorstop.
const (
	Stub          = "doorstop4"
	StubDoorstop3 = "doorstop3"
)

// Skipper is a test, or a script's.
type Skipper interface {
	Skip(...any)
	Fatal(...any)
}

// Need builds the player, and skips the test on a machine that cannot.
func Need(t Skipper) {
	if _, err := built(); errors.Is(err, ErrUnavailable) && os.Getenv(RequiredVariable) == "" {
		t.Skip(err)
	} else if err != nil {
		t.Fatal(err)
	}
}

// Install lays out a dedicated server in dir, with the stand-in for ValheimCLI
// as its only plugin. The loader is a stub, or the absolute path of a real one,
// of which Doorstop, BepInEx's core and BepInEx.cfg are taken.
func Install(dir, loader string) error {
	player, err := built()
	if err != nil {
		return err
	}
	if !filepath.IsAbs(loader) {
		loader = filepath.Join(player, loader)
	}
	err = os.CopyFS(dir, os.DirFS(filepath.Join(player, "game")))
	for _, part := range []string{"BepInEx/core", "doorstop_libs"} {
		err = errors.Join(err, os.CopyFS(filepath.Join(dir, part), os.DirFS(filepath.Join(loader, part))))
	}
	const config = "BepInEx/config/BepInEx.cfg"
	if failed := copyFile(filepath.Join(loader, config), filepath.Join(dir, config)); !errors.Is(failed, fs.ErrNotExist) {
		err = errors.Join(err, failed)
	}
	return err
}
