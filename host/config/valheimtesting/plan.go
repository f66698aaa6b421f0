// Package valheimtesting reads the files of the C# toolkit ValheimTesting into
// specs: its plans of a client and of a server, and its regression inputs.
package valheimtesting

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// ClientOptions is what the caller adds to a client's plan.
type ClientOptions struct {
	Absent  []string // plugins that it must pin absent
	InPlace bool     // --in-place, which holds for every owned client
}

// ReadClient validates a client's plan: a plain value, or the JSON file that a
// string names. It also refuses a macOS install that cannot launch as the plan's slice on m.
func ReadClient(ctx context.Context, m *machine.Machine, source any, options ClientOptions) (*spec.Game, error) {
	g := spec.NewClient()
	return g, read(source, g.Fields(), func() error {
		g.InPlace = g.InPlace || options.InPlace && g.Owned()
		return errors.Join(g.Validate(), CheckAbsent(g, options.Absent), checkSlice(ctx, m, g))
	})
}

// ToOpen is a client's plan for one opening, which must be of mode unless that
// is "". worldUID says that an attached client is in that world already.
func ToOpen(plan *spec.Game, mode, worldUID string) (*spec.Game, error) {
	g := plan.Copy()
	switch g.InWorld = worldUID; {
	case mode != "" && g.Mode != mode:
		return g, fault.New(fault.Invalid, "the plan's mode is %s, not %s", g.Mode, mode).WithFix("call session.open, which follows the plan")
	case worldUID != "" && g.Owned():
		return g, fault.New(fault.Invalid, "world_uid is for an attached client; an owned one starts at its menu")
	case worldUID != "":
		return g, fault.At("world_uid", spec.CheckUID(worldUID))
	}
	return g, nil
}

// CheckAbsent requires each plugin to be pinned absent: the test is about what a client without it sees.
func CheckAbsent(g *spec.Game, plugins []string) error {
	var found fault.Problems
	for _, plugin := range plugins {
		found.Refuse(g.Pins.Get(plugin) != spec.Absent, "pins", "the client must pin "+plugin+"=absent: the check is what a client without it sees",
			fmt.Sprintf("set %q to %q", plugin, spec.Absent))
	}
	return found.Err()
}

func checkSlice(ctx context.Context, m *machine.Machine, g *spec.Game) error {
	if !g.Owned() || g.System() != machine.MacOS || machine.CheckArchitecture(g.Architecture) != nil {
		return nil
	}
	game, _ := install.Open(string(g.Install.Source)) // System has opened it
	env, err := m.EnvironmentOf(ctx, g.Role, game.Dir)
	if err != nil {
		return fault.At("install", err)
	}
	var found fault.Problems
	for _, err := range fault.Split(g.Loader(game, env).CheckSlice(game, cmp.Or(g.Architecture, env.Architecture))) {
		found.Add("architecture", fault.From(err).WithKind(fault.Invalid))
	}
	return found.Err()
}

// ReadServer validates a server's plan: a plain value, or the JSON file that a string names.
func ReadServer(source any) (*spec.Game, error) {
	g := spec.NewServer()
	g.Port = 5577
	err := read(source, g.Fields().With(decode.Fields{"*": &g.Extra}), g.Validate)
	if err == nil && g.LogScan != nil {
		g.Rules, err = logs.Compile(g.LogScan)
	}
	return g, err
}

// read fills the fields from a plain value or the JSON file that a string names,
// then validates it. A field that could not be decoded is not reported twice.
func read(source any, fields decode.Fields, validate func() error) error {
	file, isFile := source.(string)
	if isFile {
		var err error
		if source, err = decode.JSONFile(file); err != nil {
			return err
		}
	}
	found := fault.Split(fields.Decode(source))
	undecoded := make([]string, len(found))
	for i, err := range found {
		undecoded[i] = topField(err)
	}
	if !slices.Contains(undecoded, "") {
		for _, err := range fault.Split(validate()) {
			if !slices.Contains(undecoded, topField(err)) {
				found = append(found, err)
			}
		}
	}
	return fault.At(file, errors.Join(found...))
}

func topField(err error) string {
	where := fault.From(err).Where
	if end := strings.IndexAny(where, ".[:"); end >= 0 {
		where = where[:end]
	}
	return strings.ToLower(strings.ReplaceAll(where, "_", ""))
}
