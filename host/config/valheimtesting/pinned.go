package valheimtesting

import (
	"errors"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// PinnedFile is an input file with the hash that it must keep.
type PinnedFile struct {
	Source decode.Path
	SHA256 string
}

// Validate refuses a file without a full path or a SHA256.
func (f PinnedFile) Validate() error {
	var found fault.Problems
	found.Refuse(!machine.IsFullPath(string(f.Source)), "source", "must be a full path", "give the path from the drive or root")
	found.Refuse(!digest.IsSHA256(f.SHA256), "sha256", "must be a SHA256 of 64 hex digits", "copy it from sha256sum or Get-FileHash")
	return found.Err()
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
