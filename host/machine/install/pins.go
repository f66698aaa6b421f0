package install

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// PinSet identifies an install by three SHA256 hashes, equal to the ones that
// ValheimTesting computes: the game's assemblies, Doorstop with BepInEx's core,
// and the patchers.
type PinSet struct {
	Game     string `json:"game"`
	Loader   string `json:"loader"`
	Patchers string `json:"patchers"`
}

// Pins computes the pins of a folder that holds both the game and its loader.
func Pins(root string) (PinSet, error) { return PinsOf(root, root) }

// PinsOf computes the pins of a game folder that runs with the loader of another.
func PinsOf(game, loader string) (PinSet, error) {
	var pins PinSet
	var errs [3]error
	pins.Game, errs[0] = GamePin(game)
	pins.Loader, errs[1] = LoaderPin(loader)
	pins.Patchers, errs[2] = patchersPin(loader)
	return pins, errors.Join(errs[:]...)
}

// CheckPins refuses folders whose pins are not want.
func CheckPins(want PinSet, game, loader string) error {
	found, err := PinsOf(game, loader)
	if err != nil {
		return err
	}
	return fault.At(game, want.Match(found))
}

// Match refuses each pin of found that differs.
func (p PinSet) Match(found PinSet) error {
	var problems []error
	for i, pin := range p.parts() {
		if got := found.parts()[i].hash; !strings.EqualFold(pin.hash, got) {
			problems = append(problems, fault.Refuse("", "%s differs from the install pins: %s is %s, pinned %s", pin.what, pin.field, got, strings.ToLower(pin.hash)).
				WithFix("if the change is intended, pin the values that `vtlua inspect` prints for the install"))
		}
	}
	return errors.Join(problems...)
}

// Validate refuses a pin that is missing or no SHA256.
func (p PinSet) Validate() error {
	var problems []error
	for _, pin := range p.parts() {
		if !digest.IsSHA256(pin.hash) {
			problems = append(problems, fault.At(pin.field, fault.New(fault.Invalid, "must be a SHA256 of 64 hex digits").
				WithFix("session.install_pins(dir) and `vtlua inspect DIR` compute all three pins")))
		}
	}
	return errors.Join(problems...)
}

type pinPart struct{ field, what, hash string }

func (p PinSet) parts() [3]pinPart {
	return [3]pinPart{{"game", "the game build", p.Game}, {"loader", "the loader", p.Loader}, {"patchers", "the set of patchers", p.Patchers}}
}

const gameAssembly = "assembly_valheim.dll"

// GamePin computes the game's pin alone, which needs no loader.
func GamePin(root string) (string, error) {
	managed, err := managedFolder(root)
	if err != nil {
		return "", err
	}
	listed, err := files.List(managed, ".")
	if err != nil {
		return "", err
	}
	return listing(managed, slices.DeleteFunc(listed, func(name string) bool {
		return strings.Contains(name, "/") || !strings.HasPrefix(name, "assembly_") || !strings.HasSuffix(name, ".dll")
	}))
}

func managedFolder(root string) (string, error) {
	entries, err := os.ReadDir(root)
	if err != nil {
		return "", fault.Refuse(root, "cannot be read as an install: %w", errors.Unwrap(err)).WithFix("check the path")
	}
	var found []string
	for _, e := range entries {
		var below string
		switch name := e.Name(); {
		case strings.HasSuffix(name, "_Data"):
			below = "Managed"
		case strings.EqualFold(name, "Valheim.app"):
			below = "Contents/Resources/Data/Managed"
		case name == "valheim_server":
			below = "Data/Managed"
		default:
			continue
		}
		if managed := filepath.Join(root, e.Name(), below); files.IsFile(filepath.Join(managed, gameAssembly)) {
			found = append(found, managed)
		}
	}
	switch len(found) {
	case 0:
		return "", fault.Refuse(root, "has no Managed folder with %s", gameAssembly).WithFix("name the game's folder, or verify its files in Steam")
	case 1:
		return found[0], nil
	}
	return "", fault.Refuse(root, "has several Managed folders with %s: %s", gameAssembly, strings.Join(found, ", ")).WithFix("keep each build in a folder of its own")
}

// LoaderPin computes the pin of Doorstop and BepInEx's core alone.
func LoaderPin(root string) (string, error) {
	if !files.IsDir(filepath.Join(root, coreDir)) {
		return "", fault.Refuse(root, "has no %s, so its loader cannot be pinned", coreDir).WithFix(GetLoader)
	}
	listed, err := machine.LoaderFiles(root)
	if err != nil {
		return "", err
	}
	return listing(root, listed)
}

func patchersPin(root string) (string, error) {
	dir := filepath.Join(root, "BepInEx", "patchers")
	listed, err := files.List(dir, ".")
	if err != nil {
		return "", err
	}
	return listing(dir, listed)
}

// listing hashes what sha256sum prints for the sorted files.
func listing(dir string, files []string) (string, error) {
	all := sha256.New()
	for _, name := range files {
		sum, err := digest.SHA256(filepath.Join(dir, name))
		if err != nil {
			return "", err
		}
		fmt.Fprintf(all, "%s  %s\n", sum, name)
	}
	return hex.EncodeToString(all.Sum(nil)), nil
}
