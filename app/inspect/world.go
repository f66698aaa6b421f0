package inspect

import (
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
)

// WorldSummary describes a world's metadata.
type WorldSummary struct {
	Kind     string `json:"kind"`
	Name     string `json:"name"`
	SeedName string `json:"seedName"`
	Seed     int32  `json:"seed"`
	UID      string `json:"uid"`
	Version  int    `json:"version"`
	Problem  string `json:"problem,omitempty"` // why a folder cannot be a fixture
}

func describeWorld(m saves.Metadata) *WorldSummary {
	return &WorldSummary{Kind: "world", Name: m.Name, SeedName: m.SeedName, Seed: m.Seed, UID: m.UID, Version: m.Version}
}

func worldFile(path string) (Result, error) {
	m, err := saves.ReadMetadata(path)
	if err != nil {
		return nil, err
	}
	return describeWorld(m), nil
}

func worldFolder(dir string) (Result, error) {
	found, err := saves.Open(dir)
	if err != nil {
		return nil, err
	}
	w := describeWorld(found.Metadata)
	if err := found.Check(); err != nil {
		w.Problem, _, _ = strings.Cut(fault.From(err).Message, "\n")
	}
	return w, nil
}

// Text implements Result.
func (w *WorldSummary) Text() string {
	var r rows
	r.add("world", "%s", w.Name)
	r.add("seed", "%s (%d)", w.SeedName, w.Seed)
	r.add("uid", "%s", w.UID)
	r.add("version", "%d", w.Version)
	if w.Problem != "" {
		r.add("problem", "%s", w.Problem)
	}
	return r.String()
}
