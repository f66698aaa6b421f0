// Package changes tells which files have changed, once they have come to rest.
//
// It compares what it finds, and listens to no file events. So it does not
// matter how a file got there (a rename, several writes, a folder that was
// deleted and made again), it works on network and WSL drives, and it holds no
// handle that would keep a build on Windows from removing its folders.
package changes

import (
	"archive/zip"
	"crypto/sha256"
	"errors"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
)

// Within coarseClock of its time a file may change again and keep that time: FAT counts in 2 s.
const coarseClock = 2 * time.Second

// pace spaces out a chore by its cost, so that a large tree takes no more of the
// processor than a small one.
type pace struct {
	next time.Time
	cost time.Duration // the last time
}

func (p *pace) due() bool { return !time.Now().Before(p.next) }

func (p *pace) do(leastRest time.Duration, chore func()) {
	const restFactor = 50
	began := time.Now()
	chore()
	// One slow turn says little: the machine was busy, or a large file was read.
	cost := time.Since(began)
	p.next, p.cost = time.Now().Add(max(leastRest, restFactor*min(cost, p.cost))), cost
}

// File is one file as it was found.
type File struct {
	Time time.Time
	Sum  [sha256.Size]byte
	// Unfinished says why it cannot be used yet: it is locked, or half a DLL.
	Unfinished error

	size int64
	read time.Time
}

// Files are by absolute path. A missing file has no entry.
type Files map[string]File

// Watcher follows the files that a function lists.
type Watcher struct {
	list  func() []string
	quiet time.Duration

	listed, adopted  []string
	seen, taken      Files
	moved            time.Time // when seen last changed
	differs          bool      // seen has changed since it was taken
	listing, looking pace
}

// Watch takes the files as they are now. They are at rest once they have stayed
// the same for quiet.
func Watch(quiet time.Duration, list func() []string) *Watcher {
	w := &Watcher{list: list, quiet: quiet, taken: Files{}}
	w.look()
	w.Take()
	w.moved = time.Time{}
	return w
}

// Poll looks again, unless it has only just done so, and reports whether the
// files are at rest.
func (w *Watcher) Poll() bool {
	if !w.looking.due() {
		return w.moved.IsZero()
	}
	began := time.Now()
	if w.look(); began.Sub(w.moved) >= w.quiet {
		w.moved = time.Time{}
	}
	return w.moved.IsZero()
}

// Compare gives the files as they were last taken and as they are now, or
// nothing if none has changed.
func (w *Watcher) Compare() (before, now Files) {
	if !w.differs {
		return nil, nil
	}
	return w.taken, w.seen
}

// Take makes the files as they are now those that later ones are compared with.
func (w *Watcher) Take() {
	if w.differs {
		w.taken, w.differs = maps.Clone(w.seen), false
	}
}

// Refresh looks now.
func (w *Watcher) Refresh() {
	w.listing.next = time.Time{}
	w.look()
}

// Reset follows only what is listed now, and takes all of it but keep.
func (w *Watcher) Reset(keep string) {
	kept, known := w.taken[keep]
	w.taken = nil
	w.Refresh()
	if w.taken, w.differs = maps.Clone(w.seen), true; known {
		w.taken[keep] = kept
	}
}

// Adopt also follows files that the list may lack. One that was written after
// since counts as changed.
func (w *Watcher) Adopt(paths []string, since time.Time) {
	for _, path := range paths {
		if _, known := w.taken[path]; known || slices.Contains(w.adopted, path) {
			continue
		}
		w.adopted = append(w.adopted, path)
		if file, found := inspect(path, File{}); found && file.Time.Before(since) {
			w.seen[path], w.taken[path] = file, file
		}
	}
}

func (w *Watcher) look() {
	if w.listing.due() {
		w.listing.do(w.quiet/3, func() { w.listed = w.list() })
	}
	w.looking.do(w.quiet/3, w.inspectAll)
}

func (w *Watcher) inspectAll() {
	now := make(Files, len(w.seen))
	// An old listing may have been made in the middle of a save by rename.
	for _, path := range slices.Concat(w.listed, w.adopted, slices.Collect(maps.Keys(w.taken))) {
		if _, done := now[path]; !done {
			if file, found := inspect(path, w.seen[path]); found {
				now[path] = file
			}
		}
	}
	if !maps.EqualFunc(now, w.seen, func(a, b File) bool { return a.Sum == b.Sum && a.Time.Equal(b.Time) }) {
		w.moved, w.differs = time.Now(), true
	}
	w.seen = now
}

func inspect(path string, known File) (file File, found bool) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return file, false
	}
	file = File{Time: info.ModTime(), size: info.Size(), read: time.Now()}
	if file.size == known.size && file.Time.Equal(known.Time) && known.Unfinished == nil {
		// Reading a file that is being replaced can fail its writer on Windows, so
		// a recent one is read only once more: when its time has become reliable.
		if known.read.Sub(known.Time).Abs() > coarseClock || file.read.Sub(known.read) < coarseClock {
			return known, true
		}
	}
	file.Sum, file.Unfinished = sum(path)
	if file.Unfinished == nil && IsDLL(path) {
		if _, err := bepinex.Read(path); !errors.Is(err, bepinex.ErrNative) {
			file.Unfinished = err
		}
	}
	if file.Unfinished == nil && strings.EqualFold(filepath.Ext(path), ".zip") {
		if whole, err := zip.OpenReader(path); errors.Is(err, zip.ErrFormat) {
			file.Unfinished = err
		} else if whole != nil {
			whole.Close()
		}
	}
	return file, true
}

func sum(path string) (sum [sha256.Size]byte, err error) {
	file, err := os.Open(path)
	if err != nil {
		return sum, err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return [sha256.Size]byte(hash.Sum(nil)), err
}

// IsDLL judges by the name.
func IsDLL(path string) bool { return strings.EqualFold(filepath.Ext(path), ".dll") }

// Below lists root if it is no folder, and else the files below it, without
// editors' own files and the folders that skip names.
func Below(root string, skip func(dir string) bool) (paths []string) {
	if !files.IsDir(root) {
		return []string{root}
	}
	paths, _ = files.Walk(root, skip) // a folder has just gone, and a later walk sees what took its place
	return slices.DeleteFunc(paths, func(path string) bool { return isScratch(filepath.Base(path)) })
}

// isScratch knows the swap, lock and backup files of editors.
func isScratch(name string) bool {
	return strings.ContainsAny(name[:1], ".#") || strings.HasSuffix(name, "~") ||
		slices.Contains([]string{".tmp", ".swp", ".bak"}, strings.ToLower(filepath.Ext(name)))
}
