package machine

import (
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/disk"
	"vtlua/host/base/fault"
)

// verifiedPackage reads a loader package's manifest and returns its root, once
// the loader files there are exactly the listed ones.
func verifiedPackage(path string) (string, error) {
	value, err := decode.JSONFile(path)
	if err != nil {
		return "", err
	}
	var manifest struct {
		Name, Version string
		Root          decode.Path
		Files         map[string]string
	}
	if err := decode.Into(value, &manifest); err != nil {
		return "", fault.At(path, err)
	}
	var found problems
	found.refuse(strings.TrimSpace(manifest.Name) == "", "name", "name the pack", "is required")
	found.refuse(strings.TrimSpace(manifest.Version) == "", "version", "give the pack's version", "is required")
	found.refuse(len(manifest.Files) == 0, "files", "list each loader file with its SHA256", "is required")
	root := filepath.Dir(path)
	if manifest.Root != "" {
		root = manifest.Root.In(root)
	}
	if found.refuse(!disk.IsDir(root), "root", "give the unpacked pack's folder, relative to this file", "%s is not a folder", root); len(found) == 0 {
		found = checkPackageFiles(root, manifest.Files)
	}
	return root, fault.At(path, errors.Join(found...))
}

func checkPackageFiles(root string, listed map[string]string) problems {
	const settings, fix = "BepInEx/config/BepInEx.cfg", "unpack the pack again, or correct the manifest"
	present, err := LoaderFiles(root)
	if err != nil {
		return problems{err}
	}
	var found problems
	hashes := map[string]string{}
	for name, hash := range listed {
		hashes[strings.ReplaceAll(name, `\`, "/")] = hash
	}
	for _, name := range present {
		_, ok := hashes[name]
		found.refuse(!ok, "files", fix, "%s is in the package and not listed", name)
	}
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		if _, ok := slices.BinarySearch(present, name); !ok && name != settings {
			found.refuse(true, "files", fix, "%s is missing, or is no loader file", name)
			continue
		}
		sum, err := digest.SHA256(filepath.Join(root, name))
		found.refuse(err != nil, "files", fix, "%v", err)
		found.refuse(err == nil && !strings.EqualFold(sum, hashes[name]), "files", fix, "%s has changed: its SHA256 is %s", name, sum)
	}
	return found
}
