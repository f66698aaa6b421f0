package bridge

import (
	"bytes"
	"io"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// Install puts the plugin into a profile of the user's: a folder that holds
// BepInEx, or that folder itself. It returns the DLL's path.
func Install(dir string) (string, error) {
	root := filepath.Join(dir, "BepInEx")
	if !files.IsDir(filepath.Join(root, "core")) {
		root = dir
	}
	if !files.IsDir(filepath.Join(root, "core")) {
		return "", fault.New(fault.Invalid, "%s has no BepInEx/core", dir).WithFix("give the folder of a mod manager's profile, or of a game with BepInEx in it")
	}
	path := filepath.Join(root, "plugins", File)
	err := MakeFolder(root)
	if old, _ := os.ReadFile(path); err == nil && !bytes.Equal(old, DLL) {
		// A running game has mapped the old file, so that is not written into.
		err = files.Replace(path, path+".new", func(w io.Writer) error {
			_, err := w.Write(DLL)
			return err
		})
	}
	if err != nil {
		return "", fault.New(fault.Failed, "cannot write the bridge: %w", err).WithFix("close the game, and check that you may write to %s", root)
	}
	return path, nil
}
