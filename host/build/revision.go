package build

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run"
	"vtlua/host/stage"
)

// Revision is a commit of the project's repository.
type Revision struct {
	Name, Commit string
	top          repository
}

// FindRevision resolves what git would take for a commit.
func (b Builder) FindRevision(ctx context.Context, name string) (Revision, error) {
	top, err := repository(b.Project.Dir).git(ctx, "rev-parse", "--show-toplevel")
	if err != nil {
		return Revision{}, err
	}
	r := Revision{Name: name, top: repository(files.Resolved(top))}
	if r.Commit, err = r.top.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}"); err != nil {
		return r, cmp.Or(fault.Ended(ctx), error(fault.New(fault.Usage, "%s is no commit of %s", name, r.top).
			WithFix("name a commit, a tag or a branch, such as HEAD or v1.2.0; a shallow clone needs git fetch --unshallow")))
	}
	return r, nil
}

// Revision builds a commit in a temporary checkout, and returns a copy of its mod that lasts for the run.
func (b Builder) Revision(ctx context.Context, r Revision) (string, error) {
	scope, sources := run.In(ctx), ReadSources(b.Project)
	kept, err := scope.Run.Private(ctx, "parent-build")
	if err != nil {
		return "", err
	}
	kept = filepath.Join(kept, filepath.Base(b.mod()))
	return kept, withEffects(ctx, func(es *stage.Effects) error {
		checkout, err := r.checkOut(ctx, es, sources, b.output())
		if err != nil {
			return err
		}
		dir, mod := r.placeIn(checkout, files.Resolved(b.Project.Dir)), r.placeIn(checkout, b.mod())
		if err := os.MkdirAll(dir, 0o777); err != nil { // the revision may be older than the project's folder
			return err
		}
		installed := b.installed(sources)
		_, inside := files.Below(mod, checkout)
		if !inside { // both builds write the same file
			installed.Places = append(installed.Places, filepath.Dir(mod))
		} else if files.IsFile(mod) {
			_ = os.Remove(mod) // a committed DLL could pass for up to date; if it stays, its time tells
		}
		before, filesBefore := written(mod), timesBelow(mod)
		return protecting(ctx, es, installed, func() error {
			// MSBuild's processes would stay, and on Windows keep the folder from being removed.
			if err := b.run(ctx, es, dir, "build-parent", "MSBUILDDISABLENODEREUSE=1"); err != nil {
				return err
			}
			if len(written(mod).since(before)) == 0 {
				return fault.Refuse("", "the build of %s did not write %s", r.Name, *b.Project.Mod).
					WithFix("use only relative paths in build and mod; if that revision writes another file, build it yourself and pass --parent")
			}
			if inside {
				scope.Report.Warn(b.lacking(r, mod))
			} else {
				scope.Report.Warn(b.inherited(r, filesBefore))
			}
			return stage.Copy(ctx, mod, kept)
		})
	})
}

// output is the folder that is the mod, or in which its zip is put together. It is "" for
// a DLL, and for a folder that holds the sources too.
func (b Builder) output() string {
	dir := b.mod()
	if modmanager.IsZip(dir) {
		dir = filepath.Dir(dir)
	}
	if !files.IsDir(dir) || holdsProject(dir) || files.Inside(b.Project.Dir, dir) {
		return ""
	}
	return dir
}

// lacking names what the mod's folder holds, and the revision's does not. Only the
// user knows whether a later build wrote such a file, or it was put there by hand.
func (b Builder) lacking(r Revision, built string) error {
	names := b.filesOfMod(func(relative string) bool { return !files.Exists(filepath.Join(built, relative)) })
	if names == "" {
		return nil
	}
	return fault.Refuse("--parent-rev", "the build of %s did not write these files of %s, so the parent lacks them: %s", r.Name, *b.Project.Mod, names).
		WithFix("if you put them there by hand and the mod needs them, have the build copy them, or commit them")
}

// inherited is lacking for a folder outside the repository, which both builds share.
func (b Builder) inherited(r Revision, before times) error {
	now := timesBelow(b.mod())
	names := b.filesOfMod(func(relative string) bool {
		path := filepath.Join(b.mod(), relative)
		return now[path].Equal(before[path])
	})
	if names == "" {
		return nil
	}
	return fault.Refuse("--parent-rev", "the build of %s did not write these files of %s, and the parent has them as they were: %s", r.Name, *b.Project.Mod, names).
		WithFix("if they are part of the change, build into a folder of the repository")
}

// filesOfMod names the first few chosen files in the mod's folder.
func (b Builder) filesOfMod(choose func(relative string) bool) string {
	const shown = 10
	var names []string
	for _, path := range slices.Sorted(maps.Keys(timesBelow(b.mod()))) {
		if relative, _ := files.Below(path, b.mod()); choose(relative) {
			names = append(names, filepath.ToSlash(relative))
		}
	}
	if len(names) > shown {
		names = append(names[:shown], fmt.Sprintf("and %d more", len(names)-shown))
	}
	return strings.Join(names, ", ")
}

// timesBelow is the times of a folder's files, and empty for what is no folder.
func timesBelow(dir string) times {
	found, _ := files.Walk(dir, func(string) bool { return false }) // staging says what it cannot read
	return timesOf(found)
}

// placeIn is where a path of the repository is in the checkout. Any other stays as it is.
func (r Revision) placeIn(checkout, path string) string {
	// The path itself may be a link to an install.
	if relative, inside := files.Below(filepath.Join(files.Resolved(filepath.Dir(path)), filepath.Base(path)), string(r.top)); inside {
		return filepath.Join(checkout, relative)
	}
	return path
}

func (r Revision) checkOut(ctx context.Context, es *stage.Effects, sources Sources, output string) (dir string, err error) {
	name := filepath.Base(string(r.top))
	// References such as ..\Libs hold only beside the repository.
	if sources.reachOutside(string(r.top)) {
		dir = filepath.Join(filepath.Dir(string(r.top)), "."+name+"-vtlua-"+run.In(ctx).Report.RunID())
		err = es.MakeFolder(ctx, dir)
	}
	if dir == "" || err != nil {
		if dir, err = es.Private(name); err != nil {
			return "", err
		}
	}
	if err := r.top.checkOut(ctx, r.Commit, dir, output); err != nil {
		return "", err
	}
	return dir, r.top.copyLocalFiles(ctx, dir, output)
}

// copyLocalFiles gives a checkout what a build needs and git does not hold: the
// ignored files but for outputs, and untracked libraries and settings. An
// untracked source is part of the change. output is the mod's folder, which each build fills for itself.
func (r repository) copyLocalFiles(ctx context.Context, checkout, output string) error {
	if !files.Exists(filepath.Join(string(r), ".git")) {
		return nil // a submodule without a working tree
	}
	ignored, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory")
	untracked, untrackedErr := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err = cmp.Or(err, untrackedErr); err != nil {
		return err
	}
	for _, name := range untracked {
		paths := []string{filepath.Join(string(r), name)}
		if strings.HasSuffix(name, "/") { // another repository, which git does not enter
			paths, _ = files.Walk(paths[0], func(dir string) bool { return filepath.Base(dir) == ".git" }) // the build says what it lacks
		}
		for _, path := range paths {
			if relative, _ := files.Below(path, string(r)); hasExtension(path, ".dll", ".props", ".targets", ".user") {
				ignored = append(ignored, relative)
			}
		}
	}
	for _, name := range ignored {
		if err := r.copyLocal(ctx, strings.TrimSuffix(name, "/"), checkout, output); err != nil {
			return cmp.Or(fault.Ended(ctx), fault.At("copying "+name+" into the checkout", err))
		}
	}
	return nil
}

func (r repository) copyLocal(ctx context.Context, name, checkout, output string) error {
	evidence := files.Resolved(run.In(ctx).Report.Dir())
	isLeftOut := func(dir string) bool {
		// A library's own bin folder has no project beside it.
		ofProject := holdsProject(filepath.Dir(dir)) || filepath.Dir(dir) == string(r) || !strings.EqualFold(filepath.Base(dir), "bin")
		return isOutput(dir) && ofProject || dir == evidence || files.Same(dir, output) || files.Inside(checkout, dir)
	}
	for dir := filepath.Dir(filepath.FromSlash(name)); dir != "."; dir = filepath.Dir(dir) {
		if full := filepath.Join(string(r), dir); isLeftOut(full) {
			return nil
		}
	}
	return filepath.WalkDir(filepath.Join(string(r), name), func(path string, entry fs.DirEntry, err error) error {
		relative, _ := files.Below(path, string(r))
		target := filepath.Join(checkout, relative)
		switch err = cmp.Or(err, ctx.Err()); {
		case err != nil:
			return err
		case entry.IsDir() && isLeftOut(path):
			return fs.SkipDir
		case entry.IsDir() || files.Taken(target) || !files.Exists(path) || files.IsDir(path) && isLeftOut(path):
			return nil
		case files.IsDir(path): // a link, as to the game's Managed folder
			if errors.Join(os.MkdirAll(filepath.Dir(target), 0o777), os.Symlink(files.Resolved(path), target)) == nil {
				return nil
			}
		case !files.IsFile(path):
			return nil
		}
		info, err := os.Stat(path)
		if err != nil {
			return err
		}
		// A copy, since a build may write to it. With its old time, the build cannot take it for an output that is up to date.
		return cmp.Or(stage.Copy(ctx, path, target), os.Chtimes(target, time.Time{}, info.ModTime()))
	})
}
