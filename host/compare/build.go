package compare

import (
	"context"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// build is an arm: a DLL or a mod's folder, or for a control nothing at all.
type build struct {
	spec.Build
	zip    *modmanager.Zip // that it was unpacked from, if it was
	source string          // the path that named it

	// Known once it is identified.
	hashes   digest.Sums // a folder has no MD5
	guids    string
	versions string
}

func buildsOf(described ...spec.Build) (all []*build) {
	for _, b := range described {
		all = append(all, &build{Build: b})
	}
	return all
}

// hashTree is a file's hashes, or the SHA256 of a folder's listing. A folder of
// one file counts as that file, so that its name cannot pass for a change.
func hashTree(path string) (digest.Sums, error) {
	if !files.IsDir(path) {
		return digest.Both(path)
	}
	names, err := files.List(path, ".")
	if err == nil && len(names) == 1 {
		return digest.Both(filepath.Join(path, names[0]))
	}
	listing := sha256.New()
	for _, name := range names {
		sum, err := digest.SHA256(filepath.Join(path, name))
		if err != nil {
			return digest.Sums{}, err
		}
		fmt.Fprintf(listing, "%s  %s\n", sum, name)
	}
	return digest.Sums{SHA256: fmt.Sprintf("%x", listing.Sum(nil))}, err
}

func (b *build) hash() (digest.Sums, error) {
	if b.zip != nil {
		return hashTree(b.zip.Dir)
	}
	return hashTree(b.Path)
}

// identify leaves what cannot be read to the session's check, which sees the
// build among all that it is staged with.
func (b *build) identify(ctx context.Context) {
	if b.Path == "" {
		return
	}
	b.hashes, _ = b.hash()
	dlls, _ := bepinex.Check(ctx, bepinex.Set{Plugins: []bepinex.File{b.File}})
	var guids, versions []string
	for _, dll := range dlls {
		for _, p := range dll.Plugins {
			guids, versions = append(guids, p.GUID), append(versions, p.GUID+" "+p.Version.String())
		}
	}
	slices.Sort(guids)
	b.guids, b.versions = strings.Join(guids, ", "), strings.Join(versions, ", ")
}

// identifyAll refuses arms that are not builds of one mod.
func identifyAll(ctx context.Context, builds []*build) error {
	var found fault.Problems
	for _, b := range builds {
		b.identify(ctx)
		first := builds[0]
		found.Refuse(b.guids != first.guids && b.guids != "" && first.guids != "", b.Label,
			fmt.Sprintf("%s declares %s, and %s declares %s", b.Shown, b.guids, first.Shown, first.guids), "give every arm a build of the same mod")
	}
	return found.Err()
}

// unchanged refuses a build that was written to while it was being copied.
func (b *build) unchanged() error {
	if b.Path == "" || b.SHA256 != "" { // staging checks a pinned one
		return nil
	}
	now, err := b.hash()
	if err == nil && now != b.hashes {
		err = fault.New(fault.Refused, "%s changed while it was being read", b.Shown).WithFix("run again once the build has finished")
	}
	return fault.At(b.Label, err)
}

func (b *build) artifact() string { return b.Arm + "-" + b.Name() }
