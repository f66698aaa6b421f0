package stage

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/robustio"

	"vtlua/host/base/digest"
	"vtlua/host/base/files"
	"vtlua/host/stage/journal"
)

// partialSuffix marks a copy that is not yet whole.
const partialSuffix = ".vtlua-partial"

// These are variables so that tests can stand in for two volumes.
var (
	rename = robustio.Rename
	link   = os.Link
)

func hasHash(path, sha256 string) bool {
	found, err := digest.SHA256(path)
	return err == nil && found == sha256
}

// writeNew creates target from content and reads it back.
func writeNew(target string, content io.Reader, mode fs.FileMode, durable bool) (digest.Sums, error) {
	file, err := files.Create(target, mode)
	if err != nil {
		return digest.Sums{}, err
	}
	sent := sha256.New()
	if _, err = io.Copy(io.MultiWriter(file, sent), content); err == nil && durable {
		err = file.Sync()
	}
	var written digest.Sums
	if err = errors.Join(err, file.Close()); err == nil {
		written, err = digest.Both(target)
	}
	if err == nil && written.SHA256 != hex.EncodeToString(sent.Sum(nil)) {
		err = fmt.Errorf("%s differs from what was written to it", target)
	}
	if err != nil {
		_ = os.Remove(target)
	}
	return written, err
}

// copyInput copies what the game will read, and may write.
func copyInput(source, target string) (digest.Sums, error) {
	return withFile(source, func(from *os.File, info fs.FileInfo) (digest.Sums, error) {
		d, err := writeNew(target, from, info.Mode().Perm()|0o600, false)
		if err != nil {
			return d, err
		}
		// ValheimCLI takes a DLL that is newer than the game's start for one changed since it loaded.
		return d, os.Chtimes(target, time.Time{}, slices.MinFunc([]time.Time{info.ModTime(), time.Now().Add(-time.Minute)}, time.Time.Compare))
	})
}

// copyExact makes a copy that can stand in for the user's file, after a power cut too.
func copyExact(source, target string) (digest.Sums, error) {
	return withFile(source, func(from *os.File, info fs.FileInfo) (digest.Sums, error) {
		d, err := writeNew(target, from, 0o600, true)
		if err != nil {
			return d, err
		}
		return d, errors.Join(os.Chtimes(target, time.Time{}, info.ModTime()), os.Chmod(target, info.Mode().Perm()))
	})
}

func withFile(source string, write func(*os.File, fs.FileInfo) (digest.Sums, error)) (digest.Sums, error) {
	from, err := os.Open(source)
	if err != nil {
		return digest.Sums{}, err
	}
	defer from.Close()
	info, err := from.Stat()
	if err != nil {
		return digest.Sums{}, err
	}
	return write(from, info)
}

// move takes a file or a folder to target, across volumes too, and overwrites
// nothing. The source goes only once all of it is copied and verified, and a
// move that was cut off can be repeated.
func move(source, target string) error {
	if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
		return err
	}
	journal.Point()
	defer journal.Point()
	if !files.Taken(target) && rename(source, target) == nil {
		return nil
	}
	err := walk(source, func(name string, info fs.FileInfo) error {
		from, to := filepath.Join(source, name), filepath.Join(target, name)
		if info.IsDir() {
			return os.MkdirAll(to, 0o777)
		}
		return copyBeside(from, to)
	})
	if err != nil {
		return err
	}
	return files.RemoveAll(source)
}

// copyBeside leaves source's content at target, or under the first free number
// if target holds something else.
func copyBeside(source, target string) error {
	want, err := digest.SHA256(source)
	if err != nil {
		return err
	}
	free := target
	for n := 2; files.Taken(free); n++ {
		if hasHash(free, want) {
			return nil
		}
		free = numbered(target, n)
	}
	partial := target + partialSuffix
	_ = os.Remove(partial)
	if _, err := copyExact(source, partial); err != nil {
		return err
	}
	journal.Point()
	defer journal.Point()
	defer files.SyncDir(filepath.Dir(free))
	return robustio.Rename(partial, free)
}

// keep moves source into the evidence. Where that is full or read-only, the
// data folder serves, since the user's folder must be cleared regardless.
func (u *undoing) keep(source, folder, name string) error {
	return u.inEvidence(folder, func(folder string) error { return move(source, filepath.Join(folder, name)) })
}

func (u *undoing) inEvidence(folder string, write func(folder string) error) error {
	err := write(folder)
	if err == nil {
		u.Kept = folder
		return nil
	}
	inside, _ := filepath.Rel(u.journal.Run.Output, folder)
	if !filepath.IsLocal(inside) {
		inside = filepath.Base(folder)
	}
	spare := filepath.Join(u.machine.Data, "kept", u.journal.Run.ID, inside)
	if write(spare) != nil {
		return err
	}
	if u.Kept != spare {
		u.fail(fmt.Errorf("cannot write the evidence, so this part is in %s: %w", spare, err))
	}
	u.Kept = spare
	return nil
}

// walk visits root as "." and all below it by "/" paths, and follows no link.
// It asks for each file itself: what NTFS lists in a folder is stale for a file
// that was written through another hard link.
func walk(root string, visit func(name string, info fs.FileInfo) error) error {
	return filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
		if errors.Is(err, fs.ErrNotExist) && path != root {
			return nil // a running game renames its saves
		}
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(root, path)
		return visit(filepath.ToSlash(name), info)
	})
}

// namesIn lists the entries of dir that match; a missing folder has none.
func namesIn(dir string, match func(name string) bool) ([]string, error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var names []string
	for _, entry := range entries {
		if match(entry.Name()) {
			names = append(names, entry.Name())
		}
	}
	return names, err
}

func saveJSON(path string, value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(path, text, 0o600)
}

func loadJSON(path string, target any) bool {
	text, err := os.ReadFile(path)
	return err == nil && json.Unmarshal(text, target) == nil
}

// numbered is the nth of a name: a.fch, a-2.fch, a-3.fch.
func numbered(path string, n int) string {
	if n == 1 {
		return path
	}
	ext := filepath.Ext(path)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ext), n, ext)
}
