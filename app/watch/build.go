package watch

import (
	"context"
	"maps"
	"slices"

	"vtlua/app/watch/changes"
	"vtlua/host/base/fault"
	"vtlua/host/build"
	"vtlua/host/config/project"
)

// builder is the state of --build. A build only writes the mod: the watch then
// sees that change as it would see an editor's build.
type builder struct {
	sources *changes.Watcher
	project *project.Project // as last built
	failure error            // of the last build; no test runs until one succeeds
}

// watchSources follows the sources of whichever project was read last.
func (w *watch) watchSources() *builder {
	return &builder{sources: changes.Watch(saveQuiet, func() []string {
		if build.Check(w.app.Project) != nil {
			return nil
		}
		return build.ReadSources(w.app.Project).Watched()
	})}
}

// saved lists the sources whose content has changed since the last build began.
func (b *builder) saved() []string {
	before, now := b.sources.Compare()
	all := maps.Clone(now)
	maps.Copy(all, before)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(path string) bool { return before[path].Sum == now[path].Sum })
}

func (w *watch) build(ctx context.Context) {
	b := w.builder
	b.sources.Refresh()
	b.sources.Take()
	builder, err := w.suite.Builder(ctx, w.app)
	if err == nil {
		w.say("building")
		err = builder.WorkingTree(ctx)
	}
	if b.failure = err; err != nil && ctx.Err() == nil {
		w.show(err)
	}
	w.inputs.files.Refresh()
}

// buildIfRedefined builds for a project that has just been read, unless its last build holds for it.
func (w *watch) buildIfRedefined(ctx context.Context) {
	b, p := w.builder, w.app.Project
	if b == nil {
		return
	}
	if old := b.project; b.failed() || p == nil || old == nil || *old.Mod != *p.Mod || !slices.Equal(old.Build, p.Build) {
		b.project = p
		w.build(ctx)
	}
}

// buildIfSaved builds once the saved sources have come to rest.
func (w *watch) buildIfSaved(ctx context.Context) {
	b := w.builder
	if b == nil || w.broken != nil || !b.sources.Poll() {
		return
	}
	saved, failed := b.saved(), b.failed()
	if b.sources.Take(); len(saved) == 0 {
		return
	}
	w.say("\n%s", describe(saved))
	// What was saved while the build failed has not run, even if the mod comes out the same.
	if w.build(ctx); failed && !b.failed() {
		w.restage(ctx, append(w.inputs.take(), saved...))
	}
}

// unbuilt says why the mod is not a build of the sources as they are, or is nil.
func (b *builder) unbuilt() error {
	if b == nil {
		return nil
	}
	b.sources.Refresh()
	if saved := b.saved(); b.failure == nil && len(saved) > 0 {
		return fault.New(fault.Failed, "the mod was not built since %s", describe(saved)).WithFix("let the watch build it before you quit")
	}
	return b.failure
}

func (b *builder) failed() bool { return b != nil && b.failure != nil }
