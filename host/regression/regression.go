package regression

import (
	"context"
	"errors"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
)

// The arms that are compared when they have these names, whatever their order.
const (
	parentArm    = "parent"
	candidateArm = "candidate"
)

// Regression is the arms of one run, and what they have staged so far.
type Regression struct {
	games         *session.Games
	name          string
	builds        []*build
	repeatability bool
	source        source

	prepared bool
	baseline map[string]facts
	unequal  error           // what was found to differ besides the mod
	loaded   map[*build]bool // the arms whose build some game was given

	staged *Staged // by a script, and not yet removed
	owed   error   // an earlier arm's failure, until the candidate passes
	proven bool    // the candidate has passed
}

// source makes the sessions of each arm.
type source interface {
	// spec is the named session with one build in it.
	spec(m *machine.Machine, b *build, name string) (session.Spec, error)
	// check finds the static problems of all builds, and identifies them.
	check(ctx context.Context, m *machine.Machine, builds []*build) error
	// sessions names those that are known to be needed.
	sessions() []string
}

func newRegression(g *session.Games, name string, builds []*build, repeatability bool, from source) *Regression {
	return &Regression{games: g, name: name, builds: builds, repeatability: repeatability, source: from,
		baseline: map[string]facts{}, loaded: map[*build]bool{}}
}

// Arms lists the arms' names in the order in which they run.
func (r *Regression) Arms() (names []string) {
	for _, b := range r.builds {
		names = append(names, b.name)
	}
	return names
}

func (r *Regression) build(arm string) (*build, error) {
	names := r.Arms()
	if i := slices.Index(names, arm); i >= 0 {
		return r.builds[i], nil
	}
	return nil, session.Refusal(fault.New(fault.Invalid, "the regression %s has no arm %q", r.name, arm).WithFix("it has %s", strings.Join(names, ", ")))
}

// pair finds the arms called parent and candidate, in any case, or else the first
// and the last. Those two change places if their names say that the new build comes first.
func (r *Regression) pair() (parent, candidate *build) {
	rank := map[string]int{parentArm: -1, candidateArm: 1}
	ordered := slices.SortedStableFunc(slices.Values(r.builds), func(a, b *build) int {
		return rank[strings.ToLower(a.name)] - rank[strings.ToLower(b.name)]
	})
	first, last := ordered[0], ordered[len(ordered)-1]
	if slices.Contains([]string{"after", "new", "fix", "fixed"}, strings.ToLower(first.name)) &&
		slices.Contains([]string{"before", "old", "base", "baseline"}, strings.ToLower(last.name)) {
		return last, first
	}
	return first, last
}

// prepare checks every arm before the first boots, and copies all inputs, so
// that a rebuild during one arm cannot reach the next.
func (r *Regression) prepare(ctx context.Context) error {
	if r.prepared {
		return nil
	}
	err := r.games.Step(evidence.Preflight, "check every arm's inputs, before anything is started", evidence.StepOptions{}, func() error {
		run := r.games.Run
		if run.InPlace {
			return fault.At("--in-place", fault.New(fault.Usage, "an install holds one build, and each arm needs a profile of its own").WithFix("leave it out"))
		}
		m, err := run.Machine()
		if err = errors.Join(run.MayOpen(), err); err != nil {
			return err
		}
		if err := r.source.check(ctx, m, r.builds); err != nil {
			return err
		}
		for _, b := range r.builds {
			if err := r.snapshot(ctx, m, b); err != nil {
				return err
			}
		}
		return nil
	})
	r.prepared = err == nil
	return err
}

func (r *Regression) snapshot(ctx context.Context, m *machine.Machine, b *build) error {
	// The build is copied even if the session that loads it is not known yet.
	specs := []session.Spec{{}}
	if b.Path != "" {
		specs[0].Client = &session.Side{Mods: &session.Mods{Plugins: []session.Input{b.Input}}}
	}
	for _, name := range r.source.sessions() {
		spec, err := r.source.spec(m, b, name)
		if err != nil {
			return err
		}
		specs = append(specs, spec)
	}
	for _, spec := range specs {
		if err := r.games.Snapshot(ctx, spec); err != nil {
			return err
		}
	}
	return b.unchanged()
}

// runArm gives body a report of its own, in a folder named after the arm.
func (r *Regression) runArm(b *build, body func() error) (*evidence.Result, error) {
	g, written := r.games, map[string]bool{}
	defer func(outer func(session.Spec, *session.Session) error) { g.OnStaged = outer }(g.OnStaged)
	g.OnStaged = func(spec session.Spec, s *session.Session) error {
		for _, m := range []*session.Member{s.Client, s.Server} {
			if m == nil || m.Mods == nil { // a raw plan, which a test opened itself
				continue
			}
			key := spec.Name + "/" + m.Name()
			if err := r.record(b, key, spec, m, !written[key]); err != nil {
				return err
			}
			written[key] = true
		}
		return nil
	}
	return g.Nest(b.name, r.name+" "+b.name, func() error {
		report := g.Run.Report()
		report.Provenance("regression", r.name)
		report.Provenance("arm", b.name)
		report.Provenance("disposableInstall", "no owned runtime left after this arm")
		if b.commit != nil {
			report.Provenance("modCommit", *b.commit)
		}
		return body()
	})
}

// record holds a staged game to what the other arms got, before it is launched.
func (r *Regression) record(b *build, key string, spec session.Spec, m *session.Member, write bool) error {
	manifest, err := r.manifest(b, spec, m)
	if err != nil {
		return err
	}
	report := r.games.Run.Report()
	if write {
		_, _ = report.WriteJSON(manifestName, manifest) // the report remembers a failed write
	}
	if manifest.holdsMod() || manifest.NoMod {
		r.loaded[b] = true
		report.Provenance("modPlugin", b.guids)
		report.Provenance("modSha256", b.hashes.SHA256)
		report.Provenance("allowlist", manifest.allowlist())
	}
	report.Provenance(m.Name()+"Environment", m.Environment())
	now, err := factsOf(spec, m, manifest)
	if err != nil {
		return err
	}
	return r.holdEqual(key, now)
}
