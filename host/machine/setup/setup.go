// Package setup stores the two things that a run needs beside the game,
// ValheimCLI and the BepInEx pack, in vtlua's data folder. It is the only part
// of vtlua that downloads.
package setup

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/robustio"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

const (
	// The record lies in the folder that it describes, so both change at once.
	recordFile   = "vtlua-setup.json"
	recordSchema = 1
)

// Store is one machine's stored pieces.
type Store struct {
	Data     string                  // Machine.Data
	Progress func(done, total int64) // bytes of a download; total is -1 when the server does not say
	OS       machine.OS              // that the loader must start on
	Stall    time.Duration           // how long a download may bring nothing; 30 s by default
}

// Record says what was stored.
type Record struct {
	Schema    int    `json:"schema"`
	Build     string `json:"build"`
	Source    string `json:"source"`
	SHA256    string `json:"sha256"` // of the archive; of a folder, its loader pin
	StoredUTC string `json:"storedUtc"`
}

// Piece is the state of ValheimCLI or of the loader. It prints as one entry of
// what `vtlua setup` shows.
type Piece struct {
	Name, Dir string
	Record
	Problem error // it is missing or damaged; the fix says where to get it
}

func (p Piece) String() string {
	if p.Problem != nil {
		return p.Name + ": " + p.Problem.Error()
	}
	return fmt.Sprintf("%s: %s\n  in %s\n  from %s\n  SHA256 %s", p.Name, p.Build, p.Dir, p.Source, p.SHA256)
}

// kind is what differs between the two pieces.
type kind struct {
	name, dir string
	landmark  string // a file that the stored folder must hold
	get       string
	verify    func(dir string) (build string, err error)
}

// Status describes ValheimCLI and then the loader. It writes nothing.
func (s Store) Status() []Piece { return []Piece{s.status(cli), s.status(s.loader())} }

func (s Store) status(k kind) Piece {
	p := Piece{Name: k.name, Dir: filepath.Join(s.Data, k.dir)}
	if _, err := os.Stat(p.Dir); errors.Is(err, os.ErrNotExist) {
		p.Problem = fault.New(fault.Refused, "not stored").WithFix("%s", k.get)
		return p
	}
	var err error
	if p.Record, err = readRecord(p.Dir); err == nil {
		_, err = k.verify(p.Dir)
	}
	p.Problem = fault.At(p.Dir, k.withFix(err))
	return p
}

func readRecord(dir string) (Record, error) {
	var r Record
	text, err := decode.TextFile(filepath.Join(dir, recordFile))
	switch {
	case err != nil || json.Unmarshal(text, &r) != nil || r.Schema < 1:
		return Record{}, fault.New(fault.Invalid, "its %s is missing or damaged", recordFile)
	case r.Schema > recordSchema:
		return Record{}, fault.New(fault.Invalid, "a newer vtlua stored it")
	}
	return r, nil
}

// withFix says where to get the piece, unless err has a better fix.
func (k kind) withFix(err error) error {
	if e := fault.From(err); e != nil && e.Fix == "" && e.Kind != fault.Interrupted {
		return e.WithFix("%s", k.get)
	}
	return err
}

func newRecord(source string) Record {
	return Record{Schema: recordSchema, Source: shown(source), StoredUTC: time.Now().UTC().Format(time.RFC3339)}
}

func (s Store) storeArchive(ctx context.Context, k kind, source string) (Piece, error) {
	if err := decode.CheckPath(source); err != nil {
		return Piece{}, err
	}
	record := newRecord(source)
	raw, err := s.fetch(ctx, source)
	if err != nil {
		return Piece{}, fault.At(record.Source, k.withFix(err))
	}
	return s.store(k, record, func(fresh string, record *Record) error {
		record.SHA256, record.Build = fmt.Sprintf("%x", sha256.Sum256(raw)), packageName(raw)
		return unpack(ctx, raw, k.landmark, fresh)
	})
}

// store has fill bring the files and complete the record, and verifies them.
func (s Store) store(k kind, record Record, fill func(fresh string, record *Record) error) (Piece, error) {
	dir := filepath.Join(s.Data, k.dir)
	err := replace(dir, func(fresh string) (err error) {
		var build string
		if err = fill(fresh, &record); err == nil {
			build, err = k.verify(fresh)
		}
		if err != nil {
			return fault.At(record.Source, k.withFix(err))
		}
		record.Build = strings.TrimPrefix(record.Build+", "+build, ", ")
		text, _ := json.MarshalIndent(record, "", "  ")
		return os.WriteFile(filepath.Join(fresh, recordFile), append(text, '\n'), 0o644)
	})
	return Piece{Name: k.name, Dir: dir, Record: record}, err
}

// replace has fill make a folder beside dir, and then puts it in dir's place.
// No system swaps folders in one step, so a crash can leave dir absent, though
// never in part; the next call then begins by putting the old one back.
func replace(dir string, fill func(fresh string) error) error {
	fresh, old := dir+".new", dir+".old"
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return unwritable(err)
	}
	lock := flock.New(dir + ".lock")
	if locked, err := lock.TryLock(); err != nil {
		return unwritable(err)
	} else if !locked {
		return fault.New(fault.Refused, "another `vtlua setup` is writing %s", dir).WithFix("wait for it to end")
	}
	defer lock.Close()
	if _, err := os.Lstat(dir); errors.Is(err, os.ErrNotExist) {
		if err := moveIfPresent(old, dir); err != nil {
			return unwritable(err)
		}
	}
	if err := errors.Join(os.RemoveAll(fresh), os.RemoveAll(old)); err != nil {
		return unwritable(err)
	}
	defer os.RemoveAll(fresh)
	if err := fill(fresh); err != nil {
		return err
	}
	if err := moveIfPresent(dir, old); err != nil {
		return unwritable(err)
	}
	// Windows renames no folder while a virus scanner reads a new DLL in it.
	if err := robustio.Rename(fresh, dir); err != nil {
		return unwritable(errors.Join(err, moveIfPresent(old, dir)))
	}
	_ = os.RemoveAll(old) // or else the next call does
	return nil
}

func moveIfPresent(from, to string) error {
	if _, err := os.Lstat(from); errors.Is(err, os.ErrNotExist) {
		return nil
	}
	return robustio.Rename(from, to)
}

func unwritable(err error) error {
	return fault.New(fault.Failed, "cannot store it: %w", err).WithFix("close what uses that folder, or set VTLUA_HOME to a folder that you can write")
}

// within is the first problem of err, with its place relative to dir. dir may be a
// temporary folder, whose path would mean nothing to the reader.
func within(dir string, err error) *fault.Error {
	first := *fault.From(fault.Split(err)[0])
	first.Kind, first.Where = fault.Invalid, strings.TrimLeft(strings.TrimPrefix(first.Where, dir), `/\`)
	return &first
}
