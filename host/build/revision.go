package build

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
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
		checkout, err := r.checkOut(ctx, es, sources)
		if err != nil {
			return err
		}
		dir, mod := r.placeIn(checkout, files.Resolved(b.Project.Dir)), r.placeIn(checkout, b.mod())
		if err := os.MkdirAll(dir, 0o777); err != nil { // the revision may be older than the project's folder
			return err
		}
		installed := b.installed(sources)
		if _, inside := files.Below(mod, checkout); !inside { // both builds write the same file
			installed.Places = append(installed.Places, filepath.Dir(mod))
		} else if files.IsFile(mod) {
			_ = os.Remove(mod) // a committed DLL could pass for up to date; if it stays, its time tells
		}
		before := written(mod)
		return protecting(ctx, es, installed, func() error {
			// MSBuild's processes would stay, and on Windows keep the folder from being removed.
			if err := b.run(ctx, es, dir, "build-parent", "MSBUILDDISABLENODEREUSE=1"); err != nil {
				return err
			}
			if len(written(mod).since(before)) == 0 {
				return fault.Refuse("", "the build of %s did not write %s", r.Name, *b.Project.Mod).
					WithFix("use only relative paths in build and mod; if that revision writes another file, build it yourself and pass --parent")
			}
			return stage.Copy(ctx, mod, kept)
		})
	})
}

// placeIn is where a path of the repository is in the checkout. Any other stays as it is.
func (r Revision) placeIn(checkout, path string) string {
	// The path itself may be a link to an install.
	if relative, inside := files.Below(filepath.Join(files.Resolved(filepath.Dir(path)), filepath.Base(path)), string(r.top)); inside {
		return filepath.Join(checkout, relative)
	}
	return path
}

func (r Revision) checkOut(ctx context.Context, es *stage.Effects, sources Sources) (dir string, err error) {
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
	if err := r.top.checkOut(ctx, r.Commit, dir); err != nil {
		return "", err
	}
	return dir, r.top.copyLocalFiles(ctx, dir)
}

// copyLocalFiles gives a checkout what a build needs and git does not hold: the
// ignored files but for outputs, and untracked libraries and settings. An
// untracked source is part of the change.
func (r repository) copyLocalFiles(ctx context.Context, checkout string) error {
	if !files.Exists(filepath.Join(string(r), ".git")) {
		return nil // a submodule without a working tree
	}
	ignored, err := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard", "--ignored", "--directory")
	untracked, untrackedErr := r.list(ctx, "ls-files", "-z", "--others", "--exclude-standard")
	if err = cmp.Or(err, untrackedErr); err != nil {
		return err
	}
	for _, name := range untracked {
		if hasExtension(name, ".dll", ".props", ".targets", ".user") {
			ignored = append(ignored, name)
		}
	}
	for _, name := range ignored {
		if err := r.copyLocal(ctx, strings.TrimSuffix(name, "/"), checkout); err != nil {
			return cmp.Or(fault.Ended(ctx), fault.At("copying "+name+" into the checkout", err))
		}
	}
	return nil
}

func (r repository) copyLocal(ctx context.Context, name, checkout string) error {
	evidence := files.Resolved(run.In(ctx).Report.Dir())
	isLeftOut := func(dir string) bool {
		// A library's own bin folder has no project beside it.
		ofProject := holdsProject(filepath.Dir(dir)) || filepath.Dir(dir) == string(r) || !strings.EqualFold(filepath.Base(dir), "bin")
		return isOutput(dir) && ofProject || dir == evidence || files.Inside(checkout, dir)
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
