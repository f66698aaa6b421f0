package regression

import (
	"cmp"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/config/plan"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/saves"
	"vtlua/host/game/transit"
	"vtlua/host/machine/install"
	"vtlua/host/session"
	"vtlua/host/stage"
)

const manifestName = "run-manifest.json"

// Manifest is run-manifest.json: what one game of an arm was given. It holds no
// path of this machine.
type Manifest struct {
	Name          string         `json:"name"`
	Arm           string         `json:"arm"`
	ModPlugin     string         `json:"modPlugin"`
	ModCommit     *string        `json:"modCommit"`
	ModSHA256     string         `json:"modSha256" lua:"mod_sha256"`
	Repeatability bool           `json:"repeatability"`
	Arms          []manifestArm  `json:"arms"`
	Allowlist     []manifestFile `json:"allowlist"`
	Configs       []manifestFile `json:"configs"`
	InstallPins   install.PinSet `json:"installPins"`
	World         string         `json:"world"`
	WorldUID      string         `json:"worldUid"`
	FixtureFiles  int            `json:"fixtureFiles"`

	Capabilities         []string `json:"capabilities"`
	LiveOnlyCapabilities []string `json:"liveOnlyCapabilities"`
	CLIManifest          *string  `json:"cliManifest"`

	NoMod   bool         `json:"noMod,omitempty"`
	Create  *seededWorld `json:"create,omitempty"`
	Session string       `json:"session,omitempty"` // of a project
	Side    string       `json:"side,omitempty"`
}

type manifestArm struct {
	Arm      string  `json:"arm"`
	Commit   *string `json:"commit"`
	Artifact string  `json:"artifact"`
	SHA256   string  `json:"sha256"`
	MD5      string  `json:"md5"`
}

type manifestFile struct {
	Role     string   `json:"role"`
	Path     string   `json:"path"`
	SHA256   string   `json:"sha256"`
	MD5      string   `json:"md5"`
	Assembly *string  `json:"assembly"`
	Plugins  []string `json:"plugins"`
}

type seededWorld struct {
	Name string `json:"name"`
	Seed string `json:"seed"`
}

func (r *Regression) manifest(b *build, spec session.Spec, m *session.Member) (*Manifest, error) {
	pins, err := m.InstallPins()
	if err != nil {
		return nil, err
	}
	manifest := &Manifest{Name: r.name, Arm: b.name, ModPlugin: b.guids, ModCommit: b.commit, ModSHA256: b.hashes.SHA256, Repeatability: r.repeatability,
		Arms: []manifestArm{}, InstallPins: pins, World: m.WorldName(), WorldUID: m.WorldUID(), NoMod: b.Path == "",
		Capabilities: []string{}, LiveOnlyCapabilities: []string{}}
	if spec.Name != "" {
		manifest.Session, manifest.Side = spec.Name, m.Name()
	}
	for _, arm := range r.builds {
		if arm.Path != "" {
			manifest.Arms = append(manifest.Arms, manifestArm{arm.name, arm.commit, arm.artifact(), arm.hashes.SHA256, arm.hashes.MD5})
		}
	}
	manifest.addFiles(m.Staged)
	if fixture, err := saves.Discover(string(spec.World.Fixture.Source)); spec.World.Fixture.Source != "" && err == nil {
		manifest.FixtureFiles = len(fixture.Files)
	}
	if m.Client != nil {
		manifest.addClient(m.Client, m.Capabilities)
	}
	if m.Mods.Manifest != "" {
		read, err := install.ReadManifest(m.Mods.Manifest)
		if err != nil {
			return nil, err
		}
		manifest.CLIManifest = &read.Build
	}
	return manifest, nil
}

func (m *Manifest) addFiles(profile *stage.Profile) {
	for _, staged := range profile.Files {
		file := manifestFile{Role: staged.Role, Path: staged.Path, SHA256: staged.SHA256, MD5: staged.MD5, Plugins: []string{}}
		switch {
		case strings.HasPrefix(staged.Path, stage.Configs+"/"):
			m.Configs = append(m.Configs, file)
		case strings.HasPrefix(staged.Path, stage.Plugins+"/"):
			// A mod's folder also holds assets and native libraries.
			if strings.EqualFold(path.Ext(staged.Path), ".dll") {
				file.describe(filepath.Join(profile.Dir, staged.Path))
			}
			m.Allowlist = append(m.Allowlist, file)
		}
	}
	slices.SortFunc(m.Configs, func(a, b manifestFile) int { return cmp.Compare(a.Path, b.Path) })
}

func (f *manifestFile) describe(dll string) {
	if read, err := bepinex.Read(dll); err == nil {
		f.Assembly = &read.Name
		for _, p := range read.Plugins {
			f.Plugins = append(f.Plugins, fmt.Sprint(p.GUID, " ", p.Version))
		}
	}
}

func (m *Manifest) addClient(p *plan.Client, scenario []string) {
	var needed []string
	if p.HostWorld != nil {
		needed = transit.HostCapabilities
		m.Create = (*seededWorld)(p.HostWorld.Create)
	}
	for _, name := range slices.Concat(needed, p.Capabilities, scenario) {
		list := &m.LiveOnlyCapabilities
		if install.IsBuiltIn(name) {
			list = &m.Capabilities
		}
		if !slices.Contains(*list, name) {
			*list = append(*list, name)
		}
	}
}

func (m *Manifest) holdsMod() bool {
	return slices.ContainsFunc(m.Allowlist, func(f manifestFile) bool { return f.Role == roleMod })
}

// allowlist is the provenance of that name.
func (m *Manifest) allowlist() string {
	var entries []string
	for _, f := range m.Allowlist {
		entries = append(entries, f.Path+"="+f.MD5)
	}
	return strings.Join(entries, ", ")
}
