package compare

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"vtlua/host/config/spec"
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

func (a *Arms) manifest(b *build, given session.Given) (*Manifest, error) {
	g, fixture := given.Game, string(given.Session.World.Fixture.Source)
	manifest := &Manifest{Name: a.name, Arm: b.Arm, ModPlugin: b.guids, ModCommit: b.Commit, ModSHA256: b.hashes.SHA256, Repeatability: a.repeatability,
		Arms: []manifestArm{}, InstallPins: given.InstallPins, World: given.World.Name, WorldUID: given.World.UID, NoMod: b.Path == "",
		Capabilities: []string{}, LiveOnlyCapabilities: []string{}}
	if given.Session.Name != "" {
		manifest.Session, manifest.Side = given.Session.Name, g.Name
	}
	for _, arm := range a.builds {
		if arm.Path != "" {
			manifest.Arms = append(manifest.Arms, manifestArm{arm.Arm, arm.Commit, arm.artifact(), arm.hashes.SHA256, arm.hashes.MD5})
		}
	}
	manifest.addFiles(given.Files)
	if world, err := saves.Discover(fixture); fixture != "" && err == nil {
		manifest.FixtureFiles = len(world.Files)
	}
	manifest.addCapabilities(g)
	if g.Mods.Manifest != "" {
		read, err := install.ReadManifest(g.Mods.Manifest)
		if err != nil {
			return nil, err
		}
		manifest.CLIManifest = &read.Build
	}
	return manifest, nil
}

func (m *Manifest) addFiles(files []stage.Staged) {
	for _, staged := range files {
		file := manifestFile{Role: staged.Role, Path: staged.Path, SHA256: staged.SHA256, MD5: staged.MD5, Plugins: []string{}}
		switch {
		case strings.HasPrefix(staged.Path, stage.Configs+"/"):
			m.Configs = append(m.Configs, file)
		case strings.HasPrefix(staged.Path, stage.Plugins+"/"):
			// A mod's folder also holds assets and native libraries.
			if strings.EqualFold(path.Ext(staged.Path), ".dll") {
				file.describe(staged.Source)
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

func (m *Manifest) addCapabilities(p *spec.Game) {
	var needed []string
	if p.HostWorld != nil {
		needed = transit.HostCapabilities
		m.Create = (*seededWorld)(p.HostWorld.Create)
	}
	for _, name := range slices.Concat(needed, p.Capabilities) {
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
	return slices.ContainsFunc(m.Allowlist, func(f manifestFile) bool { return f.Role == spec.RoleMod })
}

// allowlist is the provenance of that name.
func (m *Manifest) allowlist() string {
	var entries []string
	for _, f := range m.Allowlist {
		entries = append(entries, f.Path+"="+f.MD5)
	}
	return strings.Join(entries, ", ")
}
