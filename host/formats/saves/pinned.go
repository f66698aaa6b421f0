package saves

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
)

// PinnedDirectory is a folder with the SHA256 of each of its files, as plans
// write it. Keys are relative paths with either separator.
type PinnedDirectory struct {
	Source decode.Path
	SHA256 map[string]string
}

// Hashes checks the keys and the digests, reading no file, and gives them with
// "/" and in lower case.
func (p PinnedDirectory) Hashes() (map[string]string, error) {
	hashes := make(map[string]string, len(p.SHA256))
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(p.SHA256)) {
		file := strings.ReplaceAll(key, `\`, "/")
		switch _, twice := hashes[file]; {
		case !fs.ValidPath(file) || file == "." || strings.Contains(file, ":") || decode.CheckPath(file) != nil:
			problems = append(problems, fault.New(fault.Invalid, "%q is not a path inside the folder", key).WithFix(`write it as "Meadow/_main.0.fwl2"`))
		case twice:
			problems = append(problems, fault.New(fault.Invalid, "%s is listed twice", file).WithFix("remove one"))
		case !digest.IsSHA256(p.SHA256[key]):
			problems = append(problems, fault.New(fault.Invalid, "the hash of %s is not 64 hex digits", file).WithFix("write the file's SHA256"))
		}
		hashes[file] = strings.ToLower(p.SHA256[key])
	}
	return hashes, fault.At("sha256", errors.Join(problems...))
}

// WorldName names the one world that the keys alone form.
func (p PinnedDirectory) WorldName() (string, error) {
	hashes, err := p.Hashes()
	if err != nil {
		return "", err
	}
	name, err := onlyWorld(slices.DeleteFunc(slices.Sorted(maps.Keys(hashes)), func(f string) bool { return isLitter(path.Base(f)) }))
	return name, fault.At("sha256", err)
}

// Verify hashes the folder's files and gives the digests, keyed as Hashes does.
// If any file is pinned, the folder must hold exactly the pinned ones; a file
// manager's litter does not count.
func (p PinnedDirectory) Verify(ctx context.Context) (map[string]string, error) {
	pinned, err := p.Hashes()
	if err != nil {
		return nil, err
	}
	dir := string(p.Source)
	files, err := listFiles(dir, func(string) bool { return false })
	if err != nil {
		return nil, err
	}
	found := make(map[string]string, len(files))
	differences := map[string][]string{}
	for _, f := range files {
		want, isPinned := pinned[f]
		if !isPinned && isLitter(path.Base(f)) {
			continue
		}
		if ctx.Err() != nil {
			return nil, fault.Ended(ctx)
		}
		if found[f], err = digest.SHA256(filepath.Join(dir, f)); err != nil {
			return nil, unreadable(filepath.Join(dir, f), err)
		}
		if isPinned && found[f] != want {
			differences["changed"] = append(differences["changed"], f+" (now "+found[f]+")")
		} else if !isPinned && len(pinned) > 0 {
			differences["not pinned"] = append(differences["not pinned"], f+" ("+found[f]+")")
		}
	}
	for _, f := range slices.Sorted(maps.Keys(pinned)) {
		if found[f] == "" {
			differences["missing"] = append(differences["missing"], f)
		}
	}
	if len(differences) == 0 {
		return found, nil
	}
	text := "its files are not the pinned ones"
	for _, how := range slices.Sorted(maps.Keys(differences)) {
		text += "\n  " + how + ":\n    " + some(differences[how], "\n    ")
	}
	return nil, fault.At(dir, fault.New(fault.Invalid, "%s", text).WithFix("restore the folder, or review the change and update sha256"))
}
