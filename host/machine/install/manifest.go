package install

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// ManifestFile is the name of the manifest in a ValheimCLI bundle.
const ManifestFile = "cli-manifest.json"

// Manifest says which commands one build of ValheimCLI has, so that a run can
// be refused without starting the game.
type Manifest struct {
	Schema int
	Build  string
	Files  []ManifestEntry
}

// ManifestEntry is the build's DLL.
type ManifestEntry struct {
	File, SHA256 string
	Plugins      []string
	Extensions   map[string]map[string]int // owner, command, result version
}

// ReadManifest reads and validates a capability manifest.
func ReadManifest(path string) (*Manifest, error) {
	if decode.CheckPath(path) == nil && !files.IsFile(path) {
		return nil, fault.Refuse(path, "the ValheimCLI manifest is missing").WithFix("name the %s of your ValheimCLI build, or %s", ManifestFile, GetCLI)
	}
	value, err := decode.JSONFile(path)
	if err != nil {
		return nil, err
	}
	var m Manifest
	if err = decode.Into(value, &m); err == nil {
		err = m.validate()
	}
	if err != nil {
		return nil, fault.At(path, err)
	}
	return &m, nil
}

func (m *Manifest) validate() error {
	var problems []error
	require := func(holds bool, field, rule string) {
		if !holds {
			problems = append(problems, fault.At(field, fault.New(fault.Invalid, "%s", rule).WithFix("use the %s that came with the DLL", ManifestFile)))
		}
	}
	seen := map[[2]string]bool{}
	once := func(field, kind, name string) {
		key := [2]string{kind, strings.ToLower(name)}
		require(name != "" && !seen[key], field+": "+kind, fmt.Sprintf("%q is empty or listed twice", name))
		seen[key] = true
	}
	require(m.Schema == 1, "schema", "must be 1")
	require(strings.TrimSpace(m.Build) != "", "build", "must name the build")
	require(len(m.Files) > 0, "files", "must list the DLL")
	for i, f := range m.Files {
		at := fmt.Sprintf("files[%d]", i+1)
		require(strings.HasSuffix(strings.ToLower(f.File), ".dll") && !strings.ContainsAny(f.File, `/\:`), at+": file", "must be a DLL's name without a folder")
		require(digest.IsSHA256(f.SHA256), at+": sha256", "must be 64 hex digits")
		require(len(f.Plugins) > 0, at+": plugins", "must list the DLL's GUID")
		require(f.Extensions != nil, at+": extensions", "is required; {} means none")
		once(at, "file", f.File)
		once(at, "sha256", f.SHA256)
		for _, guid := range f.Plugins {
			once(at, "plugins", guid)
		}
		for _, owner := range slices.Sorted(maps.Keys(f.Extensions)) {
			once(at, "extensions", owner)
			for _, command := range slices.Sorted(maps.Keys(f.Extensions[owner])) {
				require(f.Extensions[owner][command] >= 1, at+": extensions."+owner+"."+command, "must be a result version of 1 or more")
			}
		}
	}
	return errors.Join(problems...)
}

// IsBuiltIn reports whether a capability is ValheimCLI's own. A mod's can be
// checked only in the running game.
func IsBuiltIn(capability string) bool {
	return strings.HasPrefix(capability, "valheim.") || strings.HasPrefix(capability, "cli.")
}

// Provides refuses each built-in capability that the build lacks, or whose
// result is of another version than 1.
func (m *Manifest) Provides(capabilities ...string) error {
	var problems []error
	for _, capability := range slices.Compact(slices.Sorted(slices.Values(capabilities))) {
		owner, command, _ := strings.Cut(capability, "/")
		version := 0
		for _, f := range m.Files {
			version = max(version, f.Extensions[owner][command])
		}
		switch {
		case !IsBuiltIn(capability) || version == 1:
		case version == 0:
			problems = append(problems, fault.Refuse("capabilities", "ValheimCLI (%s) lacks %s", m.Build, capability).WithFix("check the name; for a newer build, %s", GetCLI))
		default:
			problems = append(problems, fault.Refuse("capabilities", "ValheimCLI (%s) gives %s in result version %d, and vtlua reads version 1", m.Build, capability, version).
				WithFix("update vtlua, or use an earlier ValheimCLI"))
		}
	}
	return errors.Join(problems...)
}

// CheckManifest refuses a ValheimCLI that is not exactly the manifest's build,
// installed once, and then what Provides refuses.
func (p *Plugins) CheckManifest(m *Manifest, capabilities ...string) error {
	copies := map[string][]DLL{}
	for _, f := range m.Files {
		copies[strings.ToLower(f.SHA256)] = nil
	}
	var problems []error
	for _, dll := range p.DLLs {
		if !dll.isCLI() && !slices.ContainsFunc(m.Files, dll.claims) {
			continue
		}
		sum, err := digest.SHA256(dll.Path)
		if _, listed := copies[sum]; listed {
			copies[sum] = append(copies[sum], dll)
		} else if err == nil {
			err = fault.Refuse(dll.Path, "is a ValheimCLI file that the manifest of %s does not list (SHA256 %s)", m.Build, sum).WithFix("remove it, or use its own manifest")
		}
		problems = append(problems, err)
	}
	for _, f := range m.Files {
		if found := copies[strings.ToLower(f.SHA256)]; len(found) == 0 {
			problems = append(problems, fault.Refuse(string(p.Loader), "the manifest's %s (%s) is not installed", f.File, m.Build).WithFix("take the DLL and its manifest from one bundle: %s", GetCLI))
		} else if len(found) > 1 {
			problems = append(problems, fault.Refuse(string(p.Loader), "the manifest's %s is installed %d times: %s", f.File, len(found), names(found)).WithFix("keep one"))
		}
	}
	return errors.Join(append(problems, m.Provides(capabilities...))...)
}

// claims reports whether d has the entry's file name or one of its GUIDs.
func (d DLL) claims(f ManifestEntry) bool {
	for _, plugin := range d.Plugins {
		if slices.Contains(f.Plugins, plugin.GUID) {
			return true
		}
	}
	return d.named(f.File)
}
