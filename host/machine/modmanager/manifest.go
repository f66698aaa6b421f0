package modmanager

import (
	"encoding/json"
	"strings"
	"unicode"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// ManifestFile describes a package. Managers put it among the package's plugins.
const ManifestFile = "manifest.json"

// Manifest is what a ManifestFile says.
type Manifest struct {
	Name         string   `json:"name"`
	Version      string   `json:"version_number"`
	Dependencies []string `json:"dependencies"` // each as Author-Name-1.2.3
}

// ReadManifest leaves Version empty for another tool's file of that name.
func ReadManifest(file string) (m Manifest, _ error) {
	text, err := decode.TextFile(file)
	if err != nil {
		return m, err
	}
	if err := json.Unmarshal(text, &m); err != nil {
		return Manifest{}, fault.New(fault.Invalid, "%s is no package's manifest: %w", ManifestFile, err).WithFix("correct it: Thunderstore would refuse it too")
	}
	return m, nil
}

// Needs is the dependencies but for the loader.
func (m Manifest) Needs() (packages []string) {
	for _, dependency := range m.Dependencies {
		if name, _ := SplitName(dependency); IsPackageName(dependency) && !IsLoader(name) {
			packages = append(packages, dependency)
		}
	}
	return packages
}

// Title is a package's name without its author and version.
func Title(text string) string {
	name, _ := SplitName(text)
	return name[strings.LastIndexByte(name, '-')+1:]
}

// Bare is a name as packages, assemblies and plugins have it in common.
func Bare(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}
