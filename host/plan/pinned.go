package plan

import (
	"errors"
	"maps"
	"slices"
	"strings"

	"vtlua/host/decode"
	"vtlua/host/digest"
	"vtlua/host/fault"
	"vtlua/host/machine"
)

const fullPathFix = "give the path from the drive or root"

// PinnedFile is an input file with the hash that it must keep.
type PinnedFile struct {
	Source decode.Path
	SHA256 string
}

// Validate refuses a file without a full path or a SHA256.
func (f PinnedFile) Validate() error {
	var found problems
	found.refuse(!machine.IsFullPath(string(f.Source)), "source", "must be a full path", fullPathFix)
	checkSHA256(&found, "sha256", f.SHA256)
	return found.err()
}

// Verified is the file's path, if its hash is still the pinned one.
func (f PinnedFile) Verified() (string, error) {
	sum, err := digest.SHA256(string(f.Source))
	if err != nil {
		return "", fault.New(fault.Refused, "%s cannot be read: %w", f.Source, errors.Unwrap(err)).WithFix("check the path")
	}
	if !strings.EqualFold(sum, f.SHA256) {
		return "", fault.New(fault.Refused, "%s changed after it was pinned.", f.Source).WithFix("restore the file, or pin its SHA256 %s", sum)
	}
	return string(f.Source), nil
}

// PinnedDir is a folder that must hold exactly the listed files.
type PinnedDir struct {
	Source decode.Path
	SHA256 map[string]string // by relative path, with either separator
}

// Validate refuses a folder without a full path, and hashes that are none.
func (d PinnedDir) Validate() error {
	var found problems
	found.refuse(!machine.IsFullPath(string(d.Source)), "source", "must be the folder's full path", fullPathFix)
	for _, name := range slices.Sorted(maps.Keys(d.SHA256)) {
		parts := strings.Split(strings.ReplaceAll(name, `\`, "/"), "/")
		found.add("sha256", decode.CheckPath(name))
		found.refuse(slices.Contains(parts, "") || slices.Contains(parts, "..") || strings.Contains(name, ":"),
			"sha256: "+name, "is not a file inside the folder", "give its path relative to source")
		checkSHA256(&found, "sha256: "+name, d.SHA256[name])
	}
	return found.err()
}

func (d PinnedDir) set() bool { return d.Source != "" || len(d.SHA256) > 0 }

func checkSHA256(found *problems, field, hash string) {
	found.refuse(!digest.IsSHA256(hash), field, "must be a SHA256 of 64 hex digits", "copy it from sha256sum or Get-FileHash")
}
