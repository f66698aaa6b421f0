package plan

import (
	"errors"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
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
	found.refuse(!digest.IsSHA256(f.SHA256), "sha256", "must be a SHA256 of 64 hex digits", "copy it from sha256sum or Get-FileHash")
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

func checkPinnedDirectory(d saves.PinnedDirectory) error {
	var found problems
	found.refuse(!machine.IsFullPath(string(d.Source)), "source", "must be the folder's full path", fullPathFix)
	_, err := d.Hashes()
	return append(found, err).err()
}

func isSet(d saves.PinnedDirectory) bool { return d.Source != "" || len(d.SHA256) > 0 }
