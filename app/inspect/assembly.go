package inspect

import (
	"cmp"
	"strings"

	"vtlua/host/base/digest"
	"vtlua/host/formats/bepinex"
)

// Assembly describes a DLL.
type Assembly struct {
	Kind           string    `json:"kind"`
	Assembly       string    `json:"assembly"`
	Version        string    `json:"version"`
	SHA256         string    `json:"sha256"`
	MD5            string    `json:"md5"`
	References     []string  `json:"references"`
	Plugins        []plugin  `json:"plugins"`
	Skipped        []skipped `json:"skipped"`
	NetworkVersion uint32    `json:"networkVersion,omitempty"`
}

type plugin struct {
	GUID              string       `json:"guid"`
	Name              string       `json:"name"`
	Version           string       `json:"version"`
	Dependencies      []dependency `json:"dependencies"`
	Incompatibilities []string     `json:"incompatibilities"`
	Processes         []string     `json:"processes"`
}

type dependency struct {
	GUID    string  `json:"guid"`
	Hard    bool    `json:"hard"`
	Minimum *string `json:"minimum"`
}

type skipped struct {
	Class  string `json:"class"`
	Reason string `json:"reason"`
	Fix    string `json:"fix"`
}

func readAssembly(path string) (Result, error) {
	read, err := bepinex.Read(path)
	if err != nil {
		return nil, err
	}
	hashes, err := digest.Both(path)
	if err != nil {
		return nil, err
	}
	a := &Assembly{
		Kind: "assembly", Assembly: read.Name, Version: read.Version.String(), SHA256: hashes.SHA256, MD5: hashes.MD5,
		References: list(read.References), Plugins: []plugin{}, Skipped: []skipped{}, NetworkVersion: read.NetworkVersion,
	}
	for _, p := range read.Plugins {
		dependencies := []dependency{}
		for _, d := range p.Dependencies {
			dependencies = append(dependencies, dependency{d.GUID, d.Hard, optional(d.Minimum.String())})
		}
		a.Plugins = append(a.Plugins, plugin{p.GUID, p.Name, p.Version.String(), dependencies, list(p.Incompatibilities), list(p.Processes)})
	}
	for _, s := range read.Skipped {
		a.Skipped = append(a.Skipped, skipped(s))
	}
	return a, nil
}

// Text implements Result.
func (a *Assembly) Text() string {
	var r rows
	r.add("assembly", "%s %s", a.Assembly, a.Version)
	r.add("sha256", "%s", a.SHA256)
	r.add("md5", "%s", a.MD5)
	r.add("references", "%s", cmp.Or(strings.Join(a.References, ", "), "none"))
	if a.NetworkVersion != 0 {
		r.add("network version", "%d", a.NetworkVersion)
	}
	if len(a.Plugins) == 0 {
		r.add("plugins", "none")
	}
	for _, p := range a.Plugins {
		r.add("plugin", "%s %s (%s)", p.GUID, p.Version, p.Name)
		for _, d := range p.Dependencies {
			switch {
			case d.Minimum != nil:
				r.add("  needs", "%s %s or newer", d.GUID, *d.Minimum)
			case d.Hard:
				r.add("  needs", "%s", d.GUID)
			default:
				r.add("  loads after", "%s, if present", d.GUID)
			}
		}
		for _, guid := range p.Incompatibilities {
			r.add("  incompatible", "%s", guid)
		}
		if len(p.Processes) > 0 {
			r.add("  runs only in", "%s", strings.Join(p.Processes, ", "))
		}
	}
	for _, s := range a.Skipped {
		r.add("does not load", "%s: %s", s.Class, s.Reason)
		r.add("  fix", "%s", s.Fix)
	}
	return r.String()
}
