package stage

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

// BuildRole is the role of the Effects of a mod's build.
const BuildRole machine.Role = "build"

// MakeFolder makes a new folder, which the undo deletes with all that it holds.
func (es *Effects) MakeFolder(ctx context.Context, dir string) error {
	if files.Taken(dir) {
		return fs.ErrExist
	}
	if _, err := es.record(ctx, &madeFolder{dir}); err != nil {
		return err
	}
	return os.Mkdir(dir, 0o777)
}

type madeFolder struct{ Dir string }

func (*madeFolder) kind() string       { return "temporary folder" }
func (m *madeFolder) describe() string { return "remove the temporary folder " + m.Dir }
func (m *madeFolder) undo(context.Context, *undoing) error {
	if !files.Taken(m.Dir) {
		return nil
	}
	return files.RemoveAll(m.Dir)
}

// InstalledMod says where a build may copy its mod to.
type InstalledMod struct {
	Places []string // folders such as BepInEx/plugins
	Names  []string // the mod's assemblies
	Except []string // what the build is meant to write, which links in Places may lead to
}

// Protect backs up the mod's files in the user's profiles: those that are named
// after it, and all in a folder of its own. The undo puts them back, and keeps
// what the build wrote there. Its notes name every file that the build changed.
func (es *Effects) Protect(ctx context.Context, mod InstalledMod) (*Effect, error) {
	in := &protectedMod{InstalledMod: mod, Backups: map[string]backupOfMod{}, Evidence: es.stager.reserve(es.evidence, "copied-by-build")}
	in.stamps, in.Folders = in.list()
	for _, path := range in.own(in.stamps, true) {
		copied, err := es.Private("installed-" + strconv.Itoa(len(in.Backups)))
		if err != nil {
			return nil, err
		}
		sums, err := copyExact(path, copied)
		if err != nil {
			return nil, fmt.Errorf("cannot back up %s before the build: %w", path, err)
		}
		in.Backups[path] = backupOfMod{copied, sums.SHA256}
	}
	return es.record(ctx, in)
}

type backupOfMod struct{ Copy, SHA256 string }

type protectedMod struct {
	InstalledMod
	Backups  map[string]backupOfMod
	Folders  []string // those in Places before the build
	Evidence string

	stamps map[string]stamp // of every file in Places; a recovery has none
}

func (*protectedMod) kind() string { return "installed mod" }

func (p *protectedMod) describe() string {
	return "put back the installed " + strings.Join(p.Names, ", ") + ", if the build replaced it"
}

// list gives the files and the folders in Places.
func (p *protectedMod) list() (stamps map[string]stamp, folders []string) {
	stamps = map[string]stamp{}
	meant := func(path string) bool {
		return slices.ContainsFunc(p.Except, func(except string) bool { return files.Inside(path, except) })
	}
	for _, place := range p.Places {
		if files.IsDir(place) {
			folders = append(folders, place)
		}
		paths, _ := files.Walk(place, func(dir string) bool { // a build cannot write where this cannot read
			folders = append(folders, dir)
			return false
		})
		for _, path := range paths {
			if files.IsFile(path) && !meant(path) {
				stamps[path] = stampOf(path)
			}
		}
	}
	return stamps, folders
}

// own picks the mod's files. A folder that holds its DLL is the mod's, unless
// the build has only now copied the DLL among other files.
func (p *protectedMod) own(stamps map[string]stamp, before bool) (paths []string) {
	named := func(path string) bool {
		return slices.ContainsFunc(p.Names, func(name string) bool {
			return strings.HasPrefix(files.Fold(filepath.Base(path)), files.Fold(name)+".")
		})
	}
	var folders []string
	for path := range stamps {
		_, saved := p.Backups[path]
		dir := filepath.Dir(path)
		if named(path) && strings.EqualFold(filepath.Ext(path), ".dll") && !slices.Contains(p.Places, dir) && (before || saved || !slices.Contains(p.Folders, dir)) {
			folders = append(folders, dir)
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(stamps)), func(path string) bool {
		return !named(path) && !slices.ContainsFunc(folders, func(dir string) bool { _, in := files.Below(path, dir); return in })
	})
}

// lateCopy is how long after its last output a build that nobody watched may still have copied a file.
const lateCopy = time.Minute

func (p *protectedMod) undo(_ context.Context, u *undoing) error {
	now, _ := p.list()
	paths := slices.Compact(slices.Sorted(slices.Values(slices.AppendSeq(p.own(now, false), maps.Keys(p.Backups)))))
	var problems []error
	for i, path := range paths {
		journal.Point()
		backup, saved := p.Backups[path]
		name := fmt.Sprintf("%d-%s", i+1, filepath.Base(path))
		switch {
		case saved && hasHash(path, backup.SHA256):
		case p.stamps == nil && (stampOf(path).Time > u.ownedUntil(BuildRole)+int64(lateCopy) || p.isTakenOut(path)):
			if saved && files.Exists(backup.Copy) {
				u.note("%s has changed since, and is left as it is", path)
				problems = append(problems, u.keep(backup.Copy, p.Evidence, "before-"+name))
			} else if !saved {
				u.note("%s has come since, and is left as it is", path)
			}
		default:
			problems = append(problems, p.putBack(u, path, name))
		}
	}
	for _, path := range slices.Sorted(maps.Keys(now)) {
		if p.stamps != nil && now[path] != p.stamps[path] && !slices.Contains(paths, path) {
			u.note("%s changed during the build. It is not named after the mod, so it is left as it is", path)
		}
	}
	return errors.Join(problems...)
}

// isTakenOut reports whether a mod manager has disabled or uninstalled a file. Neither
// gives it a later time, and neither is a state that an interrupted undo leaves.
func (p *protectedMod) isTakenOut(path string) bool {
	const disabled = ".old"
	if _, saved := p.Backups[path]; !saved {
		return strings.HasSuffix(path, disabled)
	}
	_, wasDisabled := p.Backups[path+disabled]
	return !files.IsDir(filepath.Dir(path)) || !files.Taken(path) && !wasDisabled && files.Taken(path+disabled)
}

func (p *protectedMod) putBack(u *undoing, path, name string) error {
	if files.Taken(path) {
		if err := u.keep(path, p.Evidence, name); err != nil {
			return err
		}
	}
	if backup, saved := p.Backups[path]; saved {
		u.note("the build replaced %s, which is now as it was", path)
		return copyBeside(backup.Copy, path)
	}
	u.note("the build added %s, which is removed again", path)
	for dir := filepath.Dir(path); !slices.Contains(p.Folders, dir) && os.Remove(dir) == nil && !slices.Contains(p.Places, dir); {
		dir = filepath.Dir(dir)
	}
	return nil
}
