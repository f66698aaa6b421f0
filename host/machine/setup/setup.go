// Package setup stores the two things that a run needs beside the game,
// ValheimCLI and the BepInEx pack, in vtlua's data folder. It is the only part
// of vtlua that downloads.
package setup

import (
	"cmp"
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
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

const (
	packName   = "BepInExPack_Valheim " + install.PackVersion
	packSHA256 = "bce631497976a93977ceb08e166712e6c31d15244956f89f17df092a9b62e29f"

	cliFile = "valheimCLI.dll"

	// The record lies in the folder that it describes, so both change at once.
	recordFile   = "vtlua-setup.json"
	recordSchema = 1
)

// Store is one machine's stored pieces.
type Store struct {
	Data     string                  // Machine.Data
	Progress func(done, total int64) // bytes of a download; total is -1 when the server does not say

	PackSHA256 string        // for tests: another hash than the known one
	Stall      time.Duration // how long a download may bring nothing; 30 s by default
}

// Record says what was stored.
type Record struct {
	Schema    int    `json:"schema"`
	Build     string `json:"build"`
	Source    string `json:"source"`
	SHA256    string `json:"sha256"` // of the archive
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

const preloader = "BepInEx/core/BepInEx.Preloader.dll"

var (
	cli    = kind{"ValheimCLI", machine.CLIDir, install.ManifestFile, install.GetCLI, verifyCLI}
	loader = kind{"loader", machine.LoaderDir, preloader, install.GetLoader, verifyLoader}
)

// CLI stores a ValheimCLI bundle from a file or URL, once it agrees with its own manifest.
func (s Store) CLI(ctx context.Context, source string) (Piece, error) {
	return s.store(ctx, cli, source, "")
}

// Loader stores the BepInEx pack from a file or URL, once it has the known hash.
func (s Store) Loader(ctx context.Context, source string) (Piece, error) {
	return s.store(ctx, loader, source, cmp.Or(s.PackSHA256, packSHA256))
}

// Status describes ValheimCLI and then the loader. It writes nothing.
func (s Store) Status() []Piece { return []Piece{s.status(cli), s.status(loader)} }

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

func (s Store) store(ctx context.Context, k kind, source, wantSHA256 string) (Piece, error) {
	if err := decode.CheckPath(source); err != nil {
		return Piece{}, err
	}
	raw, err := s.fetch(ctx, source)
	record := Record{
		Schema: recordSchema, Source: shown(source), SHA256: fmt.Sprintf("%x", sha256.Sum256(raw)),
		StoredUTC: time.Now().UTC().Format(time.RFC3339),
	}
	if err == nil && wantSHA256 != "" && record.SHA256 != wantSHA256 {
		err = fault.New(fault.Invalid, "this is not denikson's %s: its SHA256 is %s, not %s", packName, record.SHA256, wantSHA256).
			WithFix("%s. For any other loader, set loaderPackage in environments.json", install.GetLoader)
	}
	if err != nil {
		return Piece{}, fault.At(record.Source, k.withFix(err))
	}
	dir := filepath.Join(s.Data, k.dir)
	err = replace(dir, func(fresh string) error {
		err := unpack(ctx, raw, k.landmark, fresh)
		if err == nil {
			record.Build, err = k.verify(fresh)
		}
		if err != nil {
			return fault.At(record.Source, k.withFix(err))
		}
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

func verifyCLI(dir string) (string, error) {
	path := filepath.Join(dir, install.ManifestFile)
	manifest, err := install.ReadManifest(path)
	if err != nil {
		// The folder may be a temporary one, which would mean nothing to the reader.
		first := fault.From(fault.Split(err)[0])
		problem := fault.New(fault.Invalid, "%s", first.Message)
		problem.Where = strings.Replace(first.Where, path, install.ManifestFile, 1)
		return "", problem
	}
	if len(manifest.Files) != 1 || manifest.Files[0].File != cliFile {
		return "", fault.New(fault.Invalid, "its manifest must list %s alone; older bundles with command packs are not supported", cliFile)
	}
	switch sum, err := digest.SHA256(filepath.Join(dir, cliFile)); {
	case err != nil:
		return "", fault.New(fault.Invalid, "it has no %s beside its manifest", cliFile)
	case !strings.EqualFold(sum, manifest.Files[0].SHA256):
		return "", fault.New(fault.Invalid, "its %s has the SHA256 %s, and its manifest says %s", cliFile, sum, manifest.Files[0].SHA256)
	}
	files, err := os.ReadDir(dir)
	for _, file := range files {
		if name := file.Name(); name != cliFile && strings.EqualFold(filepath.Ext(name), ".dll") {
			return "", fault.New(fault.Invalid, "it holds %s, which its manifest does not list", name)
		}
	}
	return manifest.Build, err
}

// verifyLoader has little to do: the hash vouches for the archive, and each run
// checks the loader for its own system.
func verifyLoader(dir string) (string, error) {
	if _, err := os.Stat(filepath.Join(dir, preloader)); err != nil {
		return "", fault.New(fault.Invalid, "it has no %s", preloader)
	}
	return packName, nil
}
