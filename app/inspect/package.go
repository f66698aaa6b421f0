package inspect

import (
	"cmp"
	"errors"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/modmanager"
)

// Package describes a Thunderstore zip.
type Package struct {
	Kind         string        `json:"kind"`
	Name         string        `json:"name"`
	Version      *string       `json:"version"`
	Dependencies []string      `json:"dependencies"`
	Files        []packageFile `json:"files"`
	Warnings     []string      `json:"warnings"`
}

type packageFile struct {
	Path     string    `json:"path"` // where a mod manager installs it
	Assembly *Assembly `json:"assembly,omitempty"`
}

func readPackage(path string) (Result, error) {
	z, err := modmanager.Unpack(path)
	if err != nil {
		return nil, fault.At(path, err)
	}
	p := &Package{Kind: "package", Name: z.Name, Version: optional(z.Manifest.Version), Dependencies: list(z.Manifest.Dependencies), Warnings: []string{}}
	for _, lost := range fault.Split(z.Lost) {
		p.Warnings = append(p.Warnings, fault.From(lost).Message)
	}
	names, err := files.List(z.Dir, ".")
	for _, name := range names {
		file := packageFile{Path: "BepInEx/" + name}
		if strings.EqualFold(filepath.Ext(name), ".dll") {
			read, err := readAssembly(filepath.Join(z.Dir, name))
			if file.Assembly, _ = read.(*Assembly); err != nil && !errors.Is(err, bepinex.ErrNative) {
				p.Warnings = append(p.Warnings, file.Path+": "+fault.From(err).Message)
			}
		}
		p.Files = append(p.Files, file)
	}
	return p, err
}

// Text implements Result.
func (p *Package) Text() string {
	var r rows
	r.add("package", "%s %s", p.Name, *cmp.Or(p.Version, new("without a manifest")))
	for _, name := range p.Dependencies {
		r.add("needs", "%s", name)
	}
	for _, file := range p.Files {
		if r.add("installs", "%s", file.Path); file.Assembly != nil {
			for _, plugin := range file.Assembly.Plugins {
				r.add("  plugin", "%s %s (%s)", plugin.GUID, plugin.Version, plugin.Name)
			}
		}
	}
	for _, warning := range p.Warnings {
		r.add("warning", "%s", warning)
	}
	return r.String()
}
