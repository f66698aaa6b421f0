package stage

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
)

// backedUp is files of the user's that a game will change: a character's, or
// those of some names.
type backedUp struct {
	Role      machine.Role // whose game writes them; "" is either
	What      string       // the Names, in a message
	Folder    string
	Character string
	Names     []string
	Files     map[string]original
	Backups   string
	Evidence  string

	Cloud      bool     // Steam keeps the folder in step with its cloud
	NewFolders []string // Folder and its parents, as far as they did not exist
	PlayerLog  watched

	setAside bool // the game starts without them
	live     bool
}

type original struct {
	SHA256   string
	Modified time.Time
}

func (*backedUp) kind() string { return "backup" }

func (b *backedUp) describe() string {
	if b.Character != "" {
		return "restore the character " + b.Character
	}
	return "restore the " + cmp.Or(b.What, "server lists") + " in " + b.Folder
}

func (b *backedUp) covers(name string) bool {
	if b.Character != "" {
		return saves.IsCharacterFile(name, b.Character)
	}
	return slices.Contains(b.Names, name)
}

// backUp copies the files beside the journal, where a full or deleted output
// folder cannot lose them. They are whole before any intent names them.
func (es *Effects) backUp(b *backedUp, evidence string) error {
	b.Role, b.Files, b.live = es.role, map[string]original{}, true
	b.Backups, b.Evidence = filepath.Join(es.stager.journal.Dir, "backup-"+rand.Text()), es.stager.reserve(es.evidence, evidence)
	names, err := namesIn(b.Folder, b.covers)
	if err != nil {
		return fault.From(err)
	}
	for _, name := range names {
		path := filepath.Join(b.Folder, name)
		info, err := os.Lstat(path)
		if err == nil && !info.Mode().IsRegular() {
			return fault.Refuse(path, "is a link or a folder, which could not be put back as it is").WithFix("replace it with the file itself")
		}
		d, err := copyExact(path, filepath.Join(b.Backups, name))
		if err != nil {
			return fault.Refuse(path, "cannot be backed up: %w", err).WithFix("free some disk space, and close what has the file open")
		}
		b.Files[name] = original{d.SHA256, info.ModTime()}
	}
	if len(names) > 0 {
		files.SyncDir(b.Backups)
		files.SyncDir(filepath.Dir(b.Backups))
	}
	return nil
}

func (b *backedUp) undo(_ context.Context, u *undoing) error {
	for name := range b.Files {
		_ = os.Remove(filepath.Join(b.Folder, name+partialSuffix))
	}
	live, err := namesIn(b.Folder, b.covers)
	if err != nil {
		return err
	}
	changed := slices.DeleteFunc(live, func(name string) bool { return hasHash(filepath.Join(b.Folder, name), b.Files[name].SHA256) })
	until := u.ownedUntil(b.Role)
	// The files belong together: the game rotates each save into the next.
	playedOn := b.PlayerLog.changed() || slices.ContainsFunc(changed, func(name string) bool { return stampOf(filepath.Join(b.Folder, name)).Time > until })
	for _, name := range changed {
		was, existed := b.Files[name]
		backup := filepath.Join(b.Backups, name)
		switch {
		case playedOn && files.Taken(backup):
			err = u.keep(backup, b.keptIn(u), filepath.Join("before", name))
			u.note("%s changed after the run, so it stays; the version from before the run is %s",
				filepath.Join(b.Folder, name), filepath.Join(u.Kept, "before", name))
		case playedOn:
		case existed && !hasHash(backup, was.SHA256):
			u.fail(fmt.Errorf("%s stays as the game left it, because its backup %s is missing or damaged", filepath.Join(b.Folder, name), backup))
		case b.Character == "" && b.live:
			err = b.keepLatest(u, name)
		default:
			err = u.keep(filepath.Join(b.Folder, name), b.keptIn(u), filepath.Join("after", name))
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		path, was := filepath.Join(b.Folder, name), b.Files[name]
		if !files.Taken(path) {
			// Steam takes the newer of two versions, and has uploaded the run's by now.
			if err = move(filepath.Join(b.Backups, name), path); err == nil && b.Cloud {
				err = os.Chtimes(path, time.Time{}, time.Now())
			}
		} else if !playedOn && !b.Cloud && !slices.Contains(changed, name) && stampOf(path).Time != was.Modified.UnixNano() {
			err = os.Chtimes(path, time.Time{}, was.Modified) // rewritten with the same bytes
		}
		if errors.Is(err, fs.ErrNotExist) {
			u.fail(fmt.Errorf("%s cannot be put back, because its backup is missing", path))
		} else if err != nil {
			return err
		}
		err = nil
	}
	for _, folder := range b.NewFolders {
		_ = os.Remove(folder) // only if empty
	}
	return nil
}

// keptIn is the folder for the versions of a file that the undo takes away. Server lists
// and preferences hold the user's addresses and ids, so they go to the data folder and
// never into the evidence.
func (b *backedUp) keptIn(u *undoing) string {
	if b.Character != "" {
		return b.Evidence
	}
	return filepath.Join(u.keptFolder(), filepath.Base(b.Evidence))
}

// keepLatest takes away the game's version of a file. Every run has one, so only the latest is kept.
func (b *backedUp) keepLatest(u *undoing, name string) error {
	path := filepath.Join(b.Folder, name)
	latest := filepath.Join(u.machine.Data, "kept", "latest", b.What, filepath.Base(b.Folder), name)
	if errors.Join(files.RemoveAll(latest), move(path, latest)) == nil {
		return nil
	}
	return files.RemoveAll(path) // a full data folder must not keep the user's version from coming back
}
