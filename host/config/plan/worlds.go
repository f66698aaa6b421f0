package plan

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// CheckHostWorld refuses a fixture that is not the pinned world, and a save
// folder in which the game would not look for it. It returns the world.
func (c *Client) CheckHostWorld(ctx context.Context, m *machine.Machine) (install.World, error) {
	h := c.HostWorld
	if h == nil {
		return install.World{}, nil
	}
	world, err := h.identify(ctx)
	// Only an operator can start a client on another save folder, and not on macOS.
	if h.SaveDirectory != "" && (c.Owned() || m.OS == machine.MacOS) && !sameFolder(string(h.SaveDirectory), m.UserData) {
		err = errors.Join(err, fault.At("save_directory", fault.New(fault.Refused, "the game reads its worlds from %s, and would host a new one of the same name", m.UserData).
			WithFix("leave out save_directory")))
	}
	return world, fault.At("host_world", err)
}

func sameFolder(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return filepath.Clean(a) == filepath.Clean(b) || errA == nil && errB == nil && os.SameFile(x, y)
}

func (h *HostWorld) identify(ctx context.Context) (install.World, error) {
	if h.Create != nil {
		return install.World{Name: h.Create.Name}, nil
	}
	identity := install.World{UID: h.WorldUID}
	var found problems
	// A wrong layout explains more than the wrong hashes that follow from it.
	world, err := saves.Discover(string(h.World.Source))
	if err == nil {
		identity.Name = world.Name
		found.add("world_uid", world.CheckUID(h.WorldUID))
		_, err = h.World.Verify(ctx)
	}
	found.add("world", err)
	return identity, found.err()
}

// defaultWorld is the world of a server that is started without -world.
const defaultWorld = "Dedicated"

// CheckWorld refuses a save folder that does not hold the world that the server
// is to load, since the game would silently make a new one; the pin world=any
// asks for just that. It returns the world.
func (s *Server) CheckWorld(ctx context.Context) (install.World, error) {
	identity := install.World{Name: cmp.Or(s.Argument("-world"), defaultWorld)}
	pinnedName, pinnedUID := s.Pins.Get("world"), s.Pins.Get(WorldUIDKey)
	anyWorld := strings.EqualFold(pinnedName, "any")
	var found problems
	hashes, err := s.World.Verify(ctx)
	if err != nil {
		return identity, fault.At("world", err)
	}
	holdsIt := slices.ContainsFunc(slices.Collect(maps.Keys(hashes)), func(file string) bool {
		entry, inWorlds := strings.CutPrefix(file, "worlds_local/")
		entry, _, _ = strings.Cut(entry, "/")
		return inWorlds && saves.NamedFor(entry, identity.Name)
	})
	if !holdsIt && anyWorld && pinnedUID == "" {
		return identity, nil
	}
	world, err := saves.Find(string(s.World.Source), identity.Name)
	if err != nil {
		return identity, fault.At("world", err)
	}
	identity.UID = world.UID
	if pinnedUID != "" {
		found.add("pins: "+WorldUIDKey, world.CheckUID(pinnedUID))
	}
	found.refuse(pinnedName != "" && !anyWorld && !strings.EqualFold(pinnedName, world.Metadata.Name),
		"pins: world", "the server loads "+world.Metadata.Name+", not "+pinnedName, "pin that name, or change -world")
	return identity, found.err()
}

// CheckOutput refuses an output folder that would change a pinned one.
func (s *Server) CheckOutput(dir string) error {
	var found problems
	for _, pinned := range []struct {
		field  string
		source decode.Path
	}{{"runtime", s.Runtime.Source}, {"world", s.World.Source}} {
		found.refuse(pinned.source != "" && machine.Inside(dir, string(pinned.source)), pinned.field, "holds the output folder "+dir, "choose another with --output")
	}
	return found.err()
}
