// Package bridge holds the BepInEx plugin through which vt.clr reaches a game's
// objects, and puts it into a profile. Its source is in src, its protocol in
// README.md, and its client in host/game/clr.
package bridge

import (
	"crypto/md5"
	"crypto/sha256"
	_ "embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// DLL is the plugin, which `go generate ./tools/dlls` builds.
//
//go:embed VtluaBridge.dll
var DLL []byte

const (
	// GUID names the plugin in pins, and owns its Harmony patches.
	GUID = "vtlua.bridge"
	// File is the plugin's name in BepInEx/plugins.
	File = "VtluaBridge.dll"
	// Folder, inside BepInEx, is where a running bridge leaves its port and token.
	// It is not in config, which mod managers export with a profile.
	Folder = "vtlua-bridge"
)

// Pin is the DLL's MD5.
func Pin() string { return fmt.Sprintf("%x", md5.Sum(DLL)) }

// MakeFolder makes the Folder of a BepInEx folder, for this user alone.
func MakeFolder(bepinex string) error {
	dir := filepath.Join(bepinex, Folder)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	err := makePrivate(dir)
	if err != nil {
		_ = os.RemoveAll(dir) // the plugin would leave its token there for anyone
	}
	return err
}

// SourceHash identifies the C# files of a folder. The build writes it into the DLL.
func SourceHash(src fs.FS) (string, error) {
	names, err := fs.Glob(src, "*.cs")
	hash := sha256.New()
	for _, name := range names {
		text, err := fs.ReadFile(src, name)
		if err != nil {
			return "", err
		}
		fmt.Fprintf(hash, "%s %d\n%s", name, len(text), text)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}
