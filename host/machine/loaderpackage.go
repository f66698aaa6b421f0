package machine

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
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
	var found fault.Problems
	found.Refuse(strings.TrimSpace(manifest.Name) == "", "name", "is required", "name the pack")
	found.Refuse(strings.TrimSpace(manifest.Version) == "", "version", "is required", "give the pack's version")
	found.Refuse(len(manifest.Files) == 0, "files", "is required", "list each loader file with its SHA256")
	root := filepath.Dir(path)
	if manifest.Root != "" {
		root = manifest.Root.In(root)
	}
	if found.Refuse(!files.IsDir(root), "root", fmt.Sprintf("%s is not a folder", root), "give the unpacked pack's folder, relative to this file"); len(found) == 0 {
		found = checkPackageFiles(root, manifest.Files)
	}
	return root, fault.At(path, found.Err())
}

func checkPackageFiles(root string, listed map[string]string) fault.Problems {
	const settings, fix = "BepInEx/config/BepInEx.cfg", "unpack the pack again, or correct the manifest"
	present, err := LoaderFiles(root)
	if err != nil {
		return fault.Problems{err}
	}
	var found fault.Problems
	hashes := map[string]string{}
	for name, hash := range listed {
		hashes[strings.ReplaceAll(name, `\`, "/")] = hash
	}
	for _, name := range present {
		_, ok := hashes[name]
		found.Refuse(!ok, "files", fmt.Sprintf("%s is in the package and not listed", name), fix)
	}
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		if _, ok := slices.BinarySearch(present, name); !ok && name != settings {
			found.Refuse(true, "files", fmt.Sprintf("%s is missing, or is no loader file", name), fix)
			continue
		}
		sum, err := digest.SHA256(filepath.Join(root, name))
		found.Refuse(err != nil, "files", fmt.Sprintf("%v", err), fix)
		found.Refuse(err == nil && !strings.EqualFold(sum, hashes[name]), "files", fmt.Sprintf("%s has changed: its SHA256 is %s", name, sum), fix)
	}
	return found
}
