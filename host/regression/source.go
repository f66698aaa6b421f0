package regression

import (
	"context"
	"path/filepath"
	"slices"

	"vtlua/host/base/decode"
	"vtlua/host/base/disk"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/session"
)

// New readies the arms of regression inputs. The project, which may be nil, says
// which of the mod's commands only read, and how to scan logs if the inputs do not.
func New(g *session.Games, in *Inputs, p *project.Project) *Regression {
	r := newRegression(g, in.Name, in.builds(), in.Mod.Repeatability, hosted{in, p, g.Run.Report().RunID()})
	g.Run.Defer(func(context.Context) { r.settle() })
	return r
}

// hosted is the one session of regression inputs.
type hosted struct {
	*Inputs
	project *project.Project
	runID   string
}

func (hosted) sessions() []string { return []string{""} }

func (h hosted) spec(m *machine.Machine, b *build, name string) (session.Spec, error) {
	spec := h.Inputs.spec(m, b, h.runID)
	if h.project == nil {
		return spec, nil
	}
	if name != "" && !hosts(h.project.Sessions[name]) {
		return spec, fault.At("sessions."+name, errNotHosted())
	}
	return h.project.Adopt(spec), nil
}

func errNotHosted() error {
	return fault.New(fault.Refused, "regression inputs serve only a session of one client that hosts the world with the project's mod").
		WithFix("pass --parent and --candidate, which serve every session")
}

// hosts reports whether inputs can stand in for a project's session.
func hosts(s project.Session) bool {
	c := s.Client
	return s.Server == nil && c != nil && !c.Joins() && !c.Vanilla && c.Mod == nil && c.Start == "world"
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
	Repeatability     bool
	// Sessions are checked before the first arm runs; any other when it boots.
	Sessions []string
}

// OfProject readies a project's sessions with each build in place of its mod.
func OfProject(g *session.Games, p *project.Project, given Builds) (*Regression, error) {
	var builds []*build
	for _, arm := range [][2]string{{parentArm, given.Parent}, {candidateArm, given.Candidate}} {
		path, err := filepath.Abs(arm[1])
		if err != nil {
			return nil, err
		}
		builds = append(builds, &build{name: arm[0], Input: session.Input{Role: roleMod, File: bepinex.File{Label: "--" + arm[0], Shown: arm[1], Path: path, Plugin: true}}})
	}
	// Other plugins and the mod's own code may look for it by name, so that must not differ.
	names := []string{decode.Path(*p.Mod).In(p.Dir), builds[1].Path, builds[0].Path}
	for _, b := range builds {
		alike := func(path string) bool {
			return path != "" && isFileName(filepath.Base(path), ".dll") != disk.IsDir(b.Path)
		}
		if i := slices.IndexFunc(names, alike); i >= 0 {
			b.InstallAs = filepath.Base(names[i])
		}
	}
	return newRegression(g, given.Name, builds, given.Repeatability, swapped{p, given}), nil
}

// swapped is a project whose mod is each arm's build in turn.
type swapped struct {
	*project.Project
	given Builds
}

func (s swapped) sessions() []string { return s.given.Sessions }

func (s swapped) spec(m *machine.Machine, b *build, name string) (session.Spec, error) {
	spec, err := s.Spec(m, name)
	found := problems{err}
	swap := func(role string, side *session.Side, own project.Own, disposable bool) {
		found.refuse(!disposable, "sessions."+name+"."+role, "is attached or runs in place, and each arm needs a fresh game of its own",
			"select the tests of another session with --session")
		for i, in := range side.Mods.Plugins {
			if in.Role == roleMod && own.Mod == nil {
				side.Mods.Plugins[i] = b.Input
			} else if in.Role == roleMod { // the side's own, which all arms share
				side.Mods.Plugins[i].Role = rolePlugin
			}
		}
	}
	if server := s.Sessions[name].Server; server != nil && spec.Server != nil {
		swap("server", spec.Server, server.Own, server.Owned())
	}
	if client := s.Sessions[name].Client; client != nil && spec.Client != nil {
		swap("client", spec.Client, client.Own, client.Disposable())
	}
	return spec, session.Distinct(found...)
}

func (s swapped) check(ctx context.Context, m *machine.Machine, builds []*build) error {
	var found problems
	for _, b := range builds {
		if !disk.IsDir(b.Path) {
			_, err := bepinex.Read(b.Path)
			found.add(b.Label, err)
		}
	}
	if err := session.Distinct(found...); err != nil {
		return err
	}
	found.add("", identifyAll(ctx, builds))
	found.refuse(builds[0].hashes == builds[1].hashes && !s.given.Repeatability, "--candidate", "is the same build as --parent, so there is no change to judge",
		"rebuild one of them, or pass --repeatability to run one build twice")
	for _, b := range builds {
		for _, name := range s.sessions() {
			spec, err := s.spec(m, b, name)
			if found.add("", err); err == nil {
				found.add("", session.Check(ctx, m, spec, false))
			}
		}
	}
	return session.Distinct(found...)
}
