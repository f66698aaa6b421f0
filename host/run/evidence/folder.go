package evidence

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/base/secret"
)

// The files that a Folder keeps for the verdict.
const (
	ResultFile = "result.json"
	JUnitFile  = "junit.xml"
	PageFile   = "report.html"

	claimFile = ".vtlua-output"
)

// Folder is a run's output folder. It overwrites no file, redacts what it
// writes and remembers its first failure, so a caller may ignore an error and
// still fail the run. A name may hold "/" for sub-folders; each part is made
// safe as by Name, and a name that is taken gets "-2", "-3" and so on.
type Folder struct {
	dir     string
	secrets *secret.Set

	mu      sync.Mutex
	taken   map[string]int    // folded name → how many numbers were tried for it
	spelled map[string]string // folded name → the name as it was given out
	folders map[string]string // folded name → the sub-folder that serves it
	open    map[*File]struct{}
	failure error
}

// Claim takes dir, which must be new or empty, for this run alone.
func Claim(dir string, secrets *secret.Set) (*Folder, error) {
	abs, err := filepath.Abs(dir)
	if err == nil {
		err = claim(abs)
	}
	if errors.Is(err, fs.ErrExist) {
		return nil, fault.At(dir, fault.New(fault.Refused, "the output folder is not empty, and evidence is never overwritten").
			WithFix("give --output a new or empty folder"))
	}
	if err != nil {
		return nil, fault.At(dir, unusable(err))
	}
	return &Folder{
		dir: abs, secrets: secrets,
		taken:   map[string]int{ResultFile: 1, JUnitFile: 1, PageFile: 1, claimFile: 1},
		spelled: map[string]string{},
		folders: map[string]string{},
		open:    map[*File]struct{}{},
	}, nil
}

func claim(dir string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	if len(entries) > 0 {
		return fs.ErrExist
	}
	// Of two runs that both found the folder empty, one creates this file.
	marker, err := createNew(filepath.Join(dir, claimFile))
	if err != nil {
		return err
	}
	return marker.Close()
}

func unusable(err error) error {
	return fault.New(fault.Refused, "cannot write to the output folder: %w", err).
		WithFix("give --output a folder that you may write to, on a disk with free space")
}

func createNew(path string) (*os.File, error) {
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
}

// Dir is the folder's absolute path.
func (f *Folder) Dir() string { return f.dir }

// Err is the first write that failed.
func (f *Folder) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.failure
}

// failed remembers err, if any, and returns it as a fault.
func (f *Folder) failed(err error) error {
	if err == nil {
		return nil
	}
	err = fault.New(fault.Failed, "cannot write the evidence: %w", err).
		WithFix("free some disk space, or give --output another folder")
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.failure == nil {
		f.failure = err
	}
	return err
}

// Reserve returns an unused path for a file or folder that someone else will
// write. Its parent exists; the path itself does not yet.
func (f *Folder) Reserve(name string) string {
	parts := strings.SplitN(f.secrets.Redact(name), "/", maxDepth)
	f.mu.Lock()
	parent := ""
	for _, part := range parts[:len(parts)-1] {
		parent = f.subfolder(path.Join(parent, Name(part)))
	}
	unused := f.abs(f.unused(path.Join(parent, Name(parts[len(parts)-1]))))
	f.mu.Unlock()
	if parent != "" {
		_ = f.failed(os.MkdirAll(f.abs(parent), 0o777))
	}
	return unused
}

// subfolder is the one folder for all spellings of name, beside any file that
// has the name already.
func (f *Folder) subfolder(name string) string {
	key := files.Fold(name)
	if known, ok := f.folders[key]; ok {
		return known
	}
	name = cmp.Or(f.spelled[key], name)
	info, err := os.Lstat(f.abs(name))
	if err == nil && !info.IsDir() || key == ResultFile || key == JUnitFile || key == PageFile {
		name = f.unused(name)
	}
	f.folders[key] = name
	f.taken[key] = max(1, f.taken[key])
	return name
}

func (f *Folder) unused(name string) string {
	key := files.Fold(name)
	for {
		f.taken[key]++
		candidate := numbered(name, f.taken[key])
		if candidate != name {
			if f.taken[files.Fold(candidate)] > 0 {
				continue
			}
			f.taken[files.Fold(candidate)] = 1
		}
		if _, err := os.Lstat(f.abs(candidate)); err != nil {
			f.spelled[files.Fold(candidate)] = candidate
			return candidate
		}
	}
}

func (f *Folder) abs(name string) string { return filepath.Join(f.dir, filepath.FromSlash(name)) }

// relative is how a result names a file: from the folder with "/" when it is
// inside, and otherwise as it is.
func (f *Folder) relative(file string) string {
	if rel, ok := files.Below(file, f.dir); ok {
		return filepath.ToSlash(rel)
	}
	return file
}

// checkIntact fails a run whose folder was deleted. Writes alone do not show
// that: open files still take them, and a later one makes the folder anew.
func (f *Folder) checkIntact() {
	if _, err := os.Lstat(f.abs(claimFile)); errors.Is(err, fs.ErrNotExist) {
		f.mu.Lock()
		defer f.mu.Unlock()
		f.failure = fault.New(fault.Failed, "the output folder %s was deleted during the run, and evidence with it", f.dir).
			WithFix("give --output a folder that no build or cleanup deletes")
	}
}
