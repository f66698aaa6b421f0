package build

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// repository is a folder in which git is run: a working tree, or a submodule's git folder.
type repository string

func (r repository) git(ctx context.Context, args ...string) (string, error) {
	if files.IsDir(filepath.Join(string(r), "objects")) && files.IsFile(filepath.Join(string(r), "HEAD")) {
		args = append([]string{"--git-dir=.", "--work-tree=."}, args...) // its own working tree may be gone
	}
	cmd := exec.CommandContext(ctx, "git", args...)
	var complaints bytes.Buffer
	cmd.Dir, cmd.Stderr = string(r), &complaints
	cmd.Env = append(environment(), "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0")
	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return "", fault.Ended(ctx)
	case errors.Is(err, exec.ErrNotFound):
		return "", fault.Refuse("", "git is not installed, or not on the PATH").WithFix("install git, or build the parent yourself and pass --parent")
	case err != nil:
		return "", fault.Refuse("", "git: %s", cmp.Or(strings.TrimSpace(complaints.String()), err.Error()))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// list runs a command whose items end in NUL.
func (r repository) list(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.git(ctx, args...)
	return strings.FieldsFunc(output, func(r rune) bool { return r == 0 }), err
}

// store is the folder with the objects, which linked worktrees share.
func (r repository) store(ctx context.Context) (string, error) {
	dir, err := r.git(ctx, "rev-parse", "--git-common-dir")
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(string(r), dir)
	}
	return dir, err
}

// checkOut makes a new repository in dir that reads r's objects, and checks the
// commit out there. `git worktree add` would write into r, and after a kill stay listed.
func (r repository) checkOut(ctx context.Context, commit, dir, output string) error {
	store, err := r.store(ctx)
	if err != nil {
		return err
	}
	// A build may take its version from the tags.
	tags, err := r.git(ctx, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags")
	if err = cmp.Or(err, os.MkdirAll(dir, 0o777)); err != nil {
		return err
	}
	fresh, format := repository(dir), map[bool]string{false: "sha1", true: "sha256"}[len(commit) == 64]
	if _, err := fresh.git(ctx, "init", "--quiet", "--template=", "--object-format="+format); err != nil {
		return err
	}
	own := filepath.Join(dir, ".git")
	err = errors.Join(os.WriteFile(filepath.Join(own, "objects", "info", "alternates"), []byte(filepath.ToSlash(filepath.Join(store, "objects"))+"\n"), 0o666),
		os.WriteFile(filepath.Join(own, "packed-refs"), []byte(strings.TrimLeft(tags+"\n", "\n")), 0o666))
	for _, name := range []string{"shallow", "info/attributes"} {
		if err == nil && files.Exists(filepath.Join(store, name)) {
			err = cmp.Or(os.MkdirAll(filepath.Join(own, "info"), 0o777), files.Copy(filepath.Join(store, name), filepath.Join(own, name), 0o666))
		}
	}
	if err == nil {
		err = r.copySettings(ctx, fresh)
	}
	if err == nil {
		_, err = fresh.git(ctx, "-c", "core.longpaths=true", "-c", "core.hooksPath="+filepath.Join(own, "none"), "-c", "core.fsmonitor=false",
			"-c", "submodule.recurse=false", "-c", "lfs.storage="+filepath.Join(store, "lfs"), "checkout", "--quiet", "--detach", commit)
	}
	// git may report success although it could not read a file's content.
	if lacking, _ := fresh.list(ctx, "-c", "core.longpaths=true", "ls-files", "-z", "--deleted"); len(lacking) > 0 {
		return fault.Refuse("", "git could not check out %s of %.10s, such as %s", fault.Count(len(lacking), "file"), commit, lacking[0]).
			WithFix("a partial clone lacks older files: run git fetch --refetch --no-filter in %s", r)
	}
	if err != nil {
		return err
	}
	return r.checkOutSubmodules(ctx, store, commit, dir, output)
}

// copySettings gives a new repository those of r's that decide what a checked-out file holds. A filter is not
// required there, since one that keeps its key in r cannot work, and its files seldom matter to a build.
func (r repository) copySettings(ctx context.Context, to repository) error {
	const wanted = `^(core\.(autocrlf|eol|symlinks|attributesfile)|filter\..*\.(smudge|clean|process))$`
	settings, _ := r.list(ctx, "config", "-z", "--get-regexp", wanted) // which fails when there are none
	for _, setting := range settings {
		key, value, hasValue := strings.Cut(setting, "\n")
		if !hasValue {
			value = "true"
		}
		if _, err := to.git(ctx, "config", key, value); err != nil {
			return err
		}
	}
	return nil
}

// checkOutSubmodules takes each from the user's own copy, so nothing is downloaded.
func (r repository) checkOutSubmodules(ctx context.Context, store, commit, dir, output string) error {
	entries, err := repository(dir).list(ctx, "ls-tree", "-r", "-z", commit)
	for _, entry := range entries {
		about, path, _ := strings.Cut(entry, "\t")
		wanted, isSubmodule := strings.CutPrefix(about, "160000 commit ")
		if !isSubmodule {
			continue
		}
		module := repository(filepath.Join(string(r), path))
		if !files.Exists(filepath.Join(string(module), ".git")) { // it was moved or removed since, or never fetched
			if module = repository(filepath.Join(store, "modules", submoduleName(ctx, dir, path))); !files.IsDir(string(module)) {
				continue
			}
		}
		if _, err := module.git(ctx, "cat-file", "-e", wanted); err != nil {
			return cmp.Or(fault.Ended(ctx), error(fault.Refuse("", "the submodule %s lacks the commit %.10s", path, wanted).WithFix("run git fetch in it")))
		}
		if err := module.checkOut(ctx, wanted, filepath.Join(dir, path), output); err != nil {
			return err
		}
		if err := module.copyLocalFiles(ctx, filepath.Join(dir, path), output); err != nil {
			return err
		}
	}
	return err
}

func submoduleName(ctx context.Context, dir, path string) string {
	entries, _ := repository(dir).list(ctx, "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for _, entry := range entries {
		if key, found := strings.CutSuffix(entry, ".path\n"+path); found {
			return strings.TrimPrefix(key, "submodule.")
		}
	}
	return path
}
