// Package journal keeps runs apart that change a user's game folders, and
// remembers what each changed until it is undone.
//
// The lock lies beside the user-data folder, where runs with different data
// folders all find it. So does a pointer to each unfinished journal. A journal
// is a file of JSON lines in its run's data folder: a header, then one intent
// per effect, on the disk before the effect begins.
package journal

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

const (
	version  = 1
	fileName = "journal.jsonl"
)

// Run says whose a lock or a journal is.
type Run struct {
	ID     string `json:"id"`
	Name   string `json:"name"`   // what the user ran, such as "vtlua test"
	Output string `json:"output"` // the run's evidence folder
}

type header struct {
	Version int `json:"version"`
	Run     Run `json:"run"`
}

// Entry is the intent of one effect.
type Entry struct {
	// Undone is one digit at a fixed place in the line. Overwriting it needs no new space,
	// so it works on a full disk.
	Undone int             `json:"undone"`
	Kind   string          `json:"kind"`
	Data   json.RawMessage `json:"data"`

	offset int64
}

const undoneAt = len(`{"undone":`)

// Journal is one run's intents, safe for concurrent use.
type Journal struct {
	Run Run
	Dir string // also for the run's backups and raw logs, which go with the journal

	pointer string
	mu      sync.Mutex
	file    *os.File
	size    int64
	entries []*Entry
}

// Begin starts the journal of run under the data folder.
func (l *Lock) Begin(data string, run Run) (*Journal, error) {
	j := &Journal{Run: run, Dir: filepath.Join(data, "journal", run.ID), pointer: filepath.Join(l.dir, run.ID+pointerSuffix)}
	// The pointer comes first, so that no journal is ever out of recovery's sight.
	err := writeDurably(j.pointer, []byte(j.Dir))
	Point()
	if err == nil {
		err = os.MkdirAll(j.Dir, 0o700)
	}
	if err == nil {
		j.file, err = os.OpenFile(j.Path(), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	}
	if err == nil {
		err = j.writeLine(header{version, run}) // the first Append makes it durable
	}
	if err != nil {
		return nil, errors.Join(unwritable(err), j.Finish())
	}
	files.SyncDir(j.Dir)
	return j, nil
}

// Path is the journal's file.
func (j *Journal) Path() string { return filepath.Join(j.Dir, fileName) }

// Append puts an intent on the disk. On an error the effect must not happen.
func (j *Journal) Append(kind string, data any) (*Entry, error) {
	raw, err := json.Marshal(data)
	if err != nil {
		return nil, unwritable(err)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	Point()
	entry := &Entry{Kind: kind, Data: raw, offset: j.size}
	if err = j.writeLine(entry); err == nil {
		err = j.file.Sync()
	}
	if err != nil {
		j.size = entry.offset
		_ = j.file.Truncate(j.size) // failing that, the next line overwrites it
		return nil, unwritable(err)
	}
	j.entries = append(j.entries, entry)
	Point()
	return entry, nil
}

func (j *Journal) writeLine(value any) error {
	line, err := json.Marshal(value)
	if err != nil {
		return err
	}
	n, err := j.file.WriteAt(append(line, '\n'), j.size)
	j.size += int64(n)
	return err
}

// Entries lists the intents in order, the undone ones too.
func (j *Journal) Entries() []*Entry {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.entries)
}

// MarkUndone tells recovery to pass over entry. If that fails, recovery only
// repeats the undo.
func (j *Journal) MarkUndone(entry *Entry) error {
	Point()
	defer Point()
	_, err := j.file.WriteAt([]byte("1"), entry.offset+int64(undoneAt))
	return err
}

// Close leaves the journal for recovery.
func (j *Journal) Close() { _ = j.file.Close() } // every intent is synced already

// Finish removes the journal, once nothing is left to undo.
func (j *Journal) Finish() error {
	j.Close()
	defer dropClaims(filepath.Dir(j.pointer), j.Run.ID)
	// The journal's file is removed first, so that no intent outlives the backup that its
	// undo needs.
	for _, path := range []string{j.Path(), j.Dir, j.pointer} {
		Point()
		if err := files.RemoveAll(path); err != nil && path == j.Dir {
			return nil // something still holds a game's output; the pointer brings the next run back to it
		} else if err != nil {
			return fault.New(fault.Failed, "cannot remove the finished journal: %w", err)
		}
	}
	return nil
}

// open reads the journal that a pointer names. One that is missing or was never
// written comes back empty.
func open(pointer, runID string) (*Journal, error) {
	dir, err := os.ReadFile(pointer)
	if err != nil {
		return nil, err
	}
	j := &Journal{Run: Run{ID: runID}, Dir: string(dir), pointer: pointer}
	if !filepath.IsAbs(j.Dir) || filepath.Base(j.Dir) != runID {
		j.Dir = pointer + ".torn" // a path cut short may name any folder, and Finish would remove it
	}
	text, err := os.ReadFile(j.Path())
	if errors.Is(err, os.ErrNotExist) {
		return j, nil
	}
	if err == nil {
		err = j.parse(text)
	}
	if err == nil {
		j.file, err = os.OpenFile(j.Path(), os.O_RDWR, 0)
	}
	return j, fault.At(j.Path(), err)
}

func (j *Journal) parse(text []byte) error {
	number := 0
	for line := range bytes.Lines(text) {
		number++
		entry, head := &Entry{offset: j.size}, header{}
		j.size += int64(len(line))
		var target any = entry
		if number == 1 {
			target = &head
		}
		err := json.Unmarshal(line, target)
		switch {
		case j.size == int64(len(text)) && (err != nil || line[len(line)-1] != '\n'):
			j.size = entry.offset // a torn last line: its effect never began, and the next line overwrites it
		case err != nil || number > 1 && !bytes.HasPrefix(line, []byte(`{"undone":`)):
			return fault.New(fault.Refused, "line %d of the journal is damaged", number).
				WithFix("put back by hand what it lists, from the backups beside it, then delete its folder")
		case number > 1:
			j.entries = append(j.entries, entry)
		case head.Version != version:
			return fault.New(fault.Refused, "the journal has version %d, and this vtlua reads version %d", head.Version, version).
				WithFix("run `vtlua recover` with the vtlua that wrote it")
		default:
			j.Run = head.Run
		}
	}
	return nil
}

func writeDurably(path string, content []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	err = errors.Join(err, file.Sync(), file.Close())
	files.SyncDir(filepath.Dir(path))
	return err
}

func unwritable(err error) error {
	return fault.New(fault.Refused, "cannot write the journal, so nothing more is changed: %w", err).
		WithFix("free some disk space, or point VTLUA_HOME at a folder that you may write to")
}
