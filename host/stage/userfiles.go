package stage

import (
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

	"vtlua/host/base/disk"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

// The lists that each role writes in the user folder. A server does so only on
// macOS, where -savedir does not move them.
var userLists = map[machine.Role]struct {
	folder string
	names  []string
}{
	machine.Client: {"serverlist_local", []string{"recent", "recent.old"}},
	machine.Server: {".", []string{"adminlist.txt", "permittedlist.txt", "bannedlist.txt"}},
}

const foldersKey = "folders"

func listsOf(role machine.Role) string { return string(role) + " lists" }

func (a *Actor) guardUserFiles(ctx context.Context) error {
	if err := a.share(ctx, foldersKey, a.noteFolders); err != nil {
		return err
	}
	if a.role == machine.Server && a.stager.machine.OS != machine.MacOS {
		return nil
	}
	return a.share(ctx, listsOf(a.role), func(ctx context.Context) (*Effect, error) {
		lists := userLists[a.role]
		in := &backedUp{Folder: filepath.Join(a.stager.machine.UserData, lists.folder), Names: lists.names}
		if err := a.backUp(in, "user-files"); err != nil {
			return nil, err
		}
		e, err := a.stager.record(ctx, in)
		if err != nil {
			return nil, err
		}
		for _, name := range slices.Sorted(maps.Keys(in.Files)) {
			if err := disk.RemoveAll(filepath.Join(in.Folder, name)); err != nil {
				return e, fault.From(err)
			}
			journal.Point()
		}
		return e, nil
	})
}

// backedUp is files of the user's that a game will change: a character's, or
// those of some names.
type backedUp struct {
	Role      machine.Role
	Folder    string
	Character string
	Names     []string
	Files     map[string]original
	Backups   string
	Evidence  string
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
	return "restore the server lists in " + b.Folder
}

func (b *backedUp) covers(name string) bool {
	if b.Character != "" {
		return saves.IsCharacterFile(name, b.Character)
	}
	return slices.Contains(b.Names, name)
}

// backUp copies the files beside the journal, where a full or deleted output
// folder cannot lose them. They are whole before any intent names them.
func (a *Actor) backUp(b *backedUp, evidence string) error {
	b.Role, b.Files = a.role, map[string]original{}
	b.Backups, b.Evidence = filepath.Join(a.stager.journal.Dir, "backup-"+rand.Text()), a.stager.reserve(a.evidence, evidence)
	names, err := namesIn(b.Folder, b.covers)
	if err != nil {
		return fault.From(err)
	}
	for _, name := range names {
		path := filepath.Join(b.Folder, name)
		info, err := os.Lstat(path)
		if err == nil && !info.Mode().IsRegular() {
			return refuse(path, "is a link or a folder, which could not be put back as it is").WithFix("replace it with the file itself")
		}
		d, err := copyExact(path, filepath.Join(b.Backups, name))
		if err != nil {
			return refuse(path, "cannot be backed up: %w", err).WithFix("free some disk space, and close what has the file open")
		}
		b.Files[name] = original{d.SHA256, info.ModTime()}
	}
	if len(names) > 0 {
		disk.SyncDir(b.Backups)
		disk.SyncDir(filepath.Dir(b.Backups))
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
	playedOn := slices.ContainsFunc(changed, func(name string) bool { return stampOf(filepath.Join(b.Folder, name)).Time > until })
	for _, name := range changed {
		was, existed := b.Files[name]
		backup := filepath.Join(b.Backups, name)
		switch {
		case playedOn && exists(backup):
			err = u.keep(backup, b.Evidence, filepath.Join("before", name))
			u.note("%s changed after the run, so it stays; the version from before the run is %s",
				filepath.Join(b.Folder, name), filepath.Join(u.Kept, "before", name))
		case playedOn:
		case existed && !hasHash(backup, was.SHA256):
			u.fail(fmt.Errorf("%s stays as the game left it, because its backup %s is missing or damaged", filepath.Join(b.Folder, name), backup))
		default:
			err = u.keep(filepath.Join(b.Folder, name), b.Evidence, filepath.Join("after", name))
		}
		if err != nil {
			return err
		}
	}
	for _, name := range slices.Sorted(maps.Keys(b.Files)) {
		path, was := filepath.Join(b.Folder, name), b.Files[name]
		if !exists(path) {
			err = move(filepath.Join(b.Backups, name), path)
		} else if !playedOn && !slices.Contains(changed, name) && stampOf(path).Time != was.Modified.UnixNano() {
			err = os.Chtimes(path, time.Time{}, was.Modified) // rewritten with the same bytes
		}
		if errors.Is(err, fs.ErrNotExist) {
			u.fail(fmt.Errorf("%s cannot be put back, because its backup is missing", path))
		} else if err != nil {
			return err
		}
		err = nil
	}
	return nil
}

// pluginFolder is where ValheimCLI puts a screenshot that has no full path.
const pluginFolder = "valheimCLI"

// userFolders is the user folder's outline before a run: its top level, and all
// of ValheimCLI's folder.
type userFolders struct {
	Root     string
	Before   []string
	Evidence string
}

func (*userFolders) kind() string { return "folders" }

func (f *userFolders) describe() string { return "remove the folders that were made in " + f.Root }

func (a *Actor) noteFolders(ctx context.Context) (*Effect, error) {
	in := &userFolders{Root: resolved(a.stager.machine.UserData), Evidence: a.stager.reserve(a.evidence, "plugin-files")}
	outline, err := in.outline()
	if err != nil {
		return nil, fault.From(err)
	}
	in.Before = slices.Sorted(maps.Keys(outline))
	return a.stager.record(ctx, in)
}

func (f *userFolders) outline() (listing, error) {
	return list(f.Root, func(name string) bool {
		return filepath.Dir(name) != "." && !under(name, pluginFolder)
	})
}

func (f *userFolders) undo(_ context.Context, u *undoing) error {
	now, err := f.outline()
	if err != nil {
		return err
	}
	until := u.ownedUntil(machine.Client)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(now))) {
		_, before := slices.BinarySearch(f.Before, name)
		switch path := filepath.Join(f.Root, name); {
		case before:
		case now[name].Folder:
			_ = os.Remove(path) // only if empty: whatever is still in it is the user's
			journal.Point()
		case under(name, pluginFolder) && now[name].Time <= until:
			if err := u.keep(path, f.Evidence, name[len(pluginFolder):]); err != nil {
				return err
			}
		}
	}
	return nil
}
