package compare

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
	"vtlua/host/config/spec"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
	"vtlua/host/run"
	"vtlua/host/session"
)

// OfInputs readies the arms of regression inputs. The project, which may be nil, says
// which of the mod's commands only read, and how to scan logs if the inputs do not.
func OfInputs(ctx context.Context, games *session.Games, in *valheimtesting.Regression, p *project.Project) *Arms {
	scope := run.In(ctx)
	a := &Arms{games: games, name: in.Name, builds: buildsOf(in.Builds()...), repeatability: in.Mod.Repeatability,
		source: pinned{in, p, scope.Report.RunID()}, first: map[string]facts{}}
	scope.Run.Defer(a.settle)
	return a
}

// CheckInputs finds every problem of every arm that shows without staging or starting anything.
func CheckInputs(ctx context.Context, m *machine.Machine, in *valheimtesting.Regression) error {
	return pinned{inputs: in}.check(ctx, m, buildsOf(in.Builds()...))
}

// pinned is the one session of regression inputs.
type pinned struct {
	inputs  *valheimtesting.Regression
	project *project.Project
	runID   string
}

func (pinned) needed() []string { return []string{""} }

func (p pinned) session(_ *machine.Machine, b *build, name string) (*spec.Session, error) {
	if name != "" && !hosts(p.project.Sessions[name]) {
		return nil, fault.At("sessions."+name, errNotHosted())
	}
	return p.project.Adopt(p.inputs.Session(b.Build, p.runID)), nil
}

func (p pinned) check(ctx context.Context, m *machine.Machine, builds []*build) error {
	return fault.Distinct(p.inputs.Check(ctx, m, func(s *spec.Session) error {
		problems, _ := session.Check(ctx, m, s, false) // of pinned inputs nothing is only a warning
		return problems
	}), identifyAll(ctx, builds))
}

func errNotHosted() error {
	return fault.New(fault.Refused, "regression inputs serve only a session of one client that hosts the world with the project's mod").
		WithFix("pass --parent and --candidate, which serve every session")
}

// hosts reports whether inputs can stand in for a project's session.
func hosts(s project.Session) bool {
	if len(s.Games) != 1 {
		return false
	}
	g := s.Games[0]
	return !g.IsServer() && !g.Joins() && !g.Own.Vanilla && g.Own.Mod == nil && g.Enter
}

// HostedSession names the session whose tests run on regression inputs: the
// wanted one, else the default, else the first that can.
func HostedSession(p *project.Project, wanted string) (string, error) {
	names := append([]string{project.DefaultSession}, p.SessionNames()...)
	if wanted != "" {
		names = []string{wanted}
	}
	if i := slices.IndexFunc(names, func(name string) bool { return hosts(p.Sessions[name]) }); i >= 0 {
		return names[i], nil
	}
	return "", errNotHosted()
}

// Builds are two builds of a project's mod, each a DLL or a folder.
type Builds struct {
	Name              string
	Parent, Candidate string
	ParentCommit      string // if Parent was built from one
	Repeatability     bool
	// Sessions are checked before the first arm runs; any other when it boots.
	Sessions []string
}

// OfProject readies a project's sessions with each build in place of its mod.
func OfProject(games *session.Games, p *project.Project, given Builds) (*Arms, error) {
	var builds []*build
	for _, arm := range [][2]string{{parentArm, given.Parent}, {candidateArm, given.Candidate}} {
		path, err := filepath.Abs(arm[1])
		if err != nil {
			return nil, err
		}
		in := spec.Input{Role: spec.RoleMod, File: bepinex.File{Label: "--" + arm[0], Shown: arm[1], Path: path, Plugin: true}}
		b := &build{Build: spec.Build{Arm: arm[0], Input: in}, source: path}
		if modmanager.IsZip(path) {
			if b.zip, err = modmanager.Unpack(path); err != nil {
				return nil, fault.At(b.Label+": "+b.Shown, err)
			}
			b.Path = b.zip.Plugins
		}
		builds = append(builds, b)
	}
	if given.ParentCommit != "" {
		builds[0].Commit, builds[0].Label, builds[0].Shown = &given.ParentCommit, "--parent-rev", filepath.Base(given.Parent)
	}
	// Other plugins and the mod's own code may look for it by name, so that must not differ.
	names := []string{decode.Path(*p.Mod).In(p.Dir), builds[1].Path, builds[0].Path}
	for _, b := range builds {
		alike := func(path string) bool {
			return path != "" && !modmanager.IsZip(path) && strings.EqualFold(filepath.Ext(path), ".dll") != files.IsDir(b.Path)
		}
		if i := slices.IndexFunc(names, alike); i >= 0 {
			b.InstallAs = filepath.Base(names[i])
		}
	}
	return &Arms{games: games, name: given.Name, builds: builds, repeatability: given.Repeatability, source: swapped{p, given}, first: map[string]facts{}}, nil
}

// swapped is a project whose mod is each arm's build in turn.
type swapped struct {
	project *project.Project
	given   Builds
}

func (s swapped) needed() []string { return s.given.Sessions }

func (s swapped) session(m *machine.Machine, b *build, name string) (*spec.Session, error) {
	p := s.project
	if *p.Mod != "" {
		p = p.WithMod(b.source, b.Label, b.zip)
	}
	described, err := p.Spec(m, name)
	found := fault.Problems{err}
	for n, g := range described.Games {
		found.Refuse(!g.Disposable(), g.Label, "is attached or runs in place, and each arm needs a fresh game of its own",
			"select the tests of another session with --session")
		for i, in := range g.Mods.Plugins {
			if in.Role == spec.RoleMod && s.project.Sessions[name].Games[n].Own.Mod == nil {
				g.Mods.Plugins[i] = b.Input
			} else if in.Role == spec.RoleMod { // the game's own, which all arms share
				g.Mods.Plugins[i].Role = spec.RolePlugin
			}
		}
	}
	return described, fault.Distinct(found...)
}

func (s swapped) check(ctx context.Context, m *machine.Machine, builds []*build) error {
	var found fault.Problems
	for _, b := range builds {
		if !files.IsDir(b.Path) {
			_, err := bepinex.Read(b.Path)
			found.Add(b.Label, err)
		}
	}
	if len(found) > 0 {
		return found.Err()
	}
	found.Add("", identifyAll(ctx, builds))
	found.Refuse(builds[0].hashes == builds[1].hashes && !s.given.Repeatability, "--candidate", "is the same build as "+builds[0].Label+", so there is no change to judge",
		"rebuild one of them, or pass --repeatability to run one build twice")
	for _, b := range builds {
		for _, name := range s.needed() {
			described, err := s.session(m, b, name)
			if err == nil {
				err, _ = session.Check(ctx, m, described, false) // each boot gives the warnings
			}
			found.Add("", err)
		}
	}
	return fault.Distinct(found...)
}
