// Package build runs a project's build command, on the working tree or on a git
// revision. Only commands call it: no script can start a build.
package build

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/machine/process"
	"vtlua/host/run"
	"vtlua/host/stage"
)

// shownLines is how much of a failed build's output its error holds.
const shownLines = 40

// Builder builds one project's mod.
type Builder struct {
	Project *project.Project
	// Installs are the user's folders that hold BepInEx, to which a build may copy the mod.
	Installs []string
	// Deploys leaves such a copy of the working tree's build, for a game that runs from there.
	Deploys bool
}

// Check refuses a project that cannot be built.
func Check(p *project.Project) error {
	switch {
	case p == nil:
		return project.Missing()
	case len(p.Build) == 0:
		return fault.Refuse(project.FileName+": build", "is not set, so vtlua cannot build the mod").WithFix(`add build = { "dotnet", "build", "-c", "Release" }`)
	case *p.Mod == "":
		return fault.Refuse(project.FileName+": mod", "is false, so there is nothing to build").WithFix("name the DLL that the build writes")
	}
	return nil
}

func (b Builder) mod() string { return files.Abs(decode.Path(*b.Project.Mod).In(b.Project.Dir)) }

// WorkingTree builds the files as they are.
func (b Builder) WorkingTree(ctx context.Context) error {
	sources := ReadSources(b.Project)
	before := sources.outputs(b.mod())
	err := withEffects(ctx, func(es *stage.Effects) error {
		if b.Deploys {
			return b.run(ctx, es, b.Project.Dir, "build")
		}
		installed := b.installed(sources)
		installed.Except = append(installed.Except, b.mod())
		return protecting(ctx, es, installed, func() error { return b.run(ctx, es, b.Project.Dir, "build") })
	})
	if err != nil {
		return err
	}
	return sources.checkFresh(string(*b.Project.Mod), b.mod(), before)
}

// withEffects undoes whatever body journals, also after Ctrl-C.
func withEffects(ctx context.Context, body func(*stage.Effects) error) error {
	scope := run.In(ctx)
	stager, err := scope.Run.Stager(ctx)
	if err != nil {
		return err
	}
	defer scope.Run.Hold()()
	es := stager.Effects(stage.BuildRole, scope.Report.Dir())
	return fault.Distinct(body(es), es.Undo(scope.Cleanup()))
}

func protecting(ctx context.Context, es *stage.Effects, installed stage.InstalledMod, body func() error) error {
	scope := run.In(ctx)
	protected, err := es.Protect(ctx, installed)
	if err != nil {
		return err
	}
	err = body()
	outcome, undoErr := protected.Undo(scope.Cleanup())
	for _, note := range outcome.Notes {
		scope.Report.Warn(errors.New(note))
	}
	return fault.Join(err, undoErr)
}

// run runs the command in dir, and keeps its output in the evidence under name.
func (b Builder) run(ctx context.Context, es *stage.Effects, dir, name string, variables ...string) error {
	scope, command := run.In(ctx), b.Project.Build
	program := command[0]
	if strings.ContainsAny(program, `/\`) || files.IsFile(filepath.Join(dir, program)) {
		program = files.Abs(decode.Path(program).In(dir))
	}
	program, err := exec.LookPath(program)
	if err != nil {
		return fault.Refuse(project.FileName+": build", "cannot run %s: %w", command[0], errors.Unwrap(err)).
			WithFix(`install it, or give its path. Each word of the command is one item: { "dotnet", "build" }`)
	}
	start := stage.Start{Stdout: scope.Report.Reserve(name + ".log"), Stderr: scope.Report.Reserve(name + ".stderr.log"),
		Launch: process.Launch{Role: stage.BuildRole, Executable: program, Arguments: command[1:], Directory: dir, Environment: append(environment(), variables...)}}
	running, err := es.Launch(ctx, start)
	if err != nil {
		return fault.At(project.FileName+": build", fault.From(err).WithFix("check that %s runs in a terminal", command[0]))
	}
	select {
	case <-running.Process.Exited():
	case <-ctx.Done():
	}
	if _, err := running.Undo(scope.Cleanup()); err != nil || ctx.Err() != nil {
		return fault.Distinct(fault.Ended(ctx), err)
	}
	if code, _ := running.Process.ExitCode(); code != 0 {
		return fault.New(fault.Failed, "%s exited with %d:%s%s", strings.Join(command, " "), code, tail(start.Stdout), tail(start.Stderr)).
			WithFix("correct the build; all of its output is in %s", start.Stdout)
	}
	return nil
}

// tail is a log's last lines, each indented on a line of its own.
func tail(file string) (shown string) {
	const longest = 500
	text, _ := decode.TextFile(file) // without it the exit code must do
	lines := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	for _, line := range lines[max(0, len(lines)-shownLines):] {
		shown += "\n    " + strings.ToValidUTF8(line[:min(len(line), longest)], "?")
	}
	return shown
}

// environment is ours, without what a git hook sets to tie git to the user's repository.
func environment() (kept []string) {
	for _, entry := range os.Environ() {
		switch name, _, _ := strings.Cut(entry, "="); name {
		case "GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX":
		default:
			kept = append(kept, entry)
		}
	}
	return kept
}
