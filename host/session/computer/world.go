package computer

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// checkWorld refuses a world that is not the pinned one, or that the game would
// not find or open. It returns the world, as far as that is known.
func (g game) checkWorld(ctx context.Context) (world install.WorldIdentity, err error) {
	switch h := g.HostWorld; {
	case g.Owned() && g.SaveFolder.Source != "":
		return g.checkSaveFolder(ctx)
	case h != nil:
		if world.Name = g.World.Name; h.World.Source != "" {
			world, err = checkFixture(ctx, h)
		}
		// Only an operator can start a client on another save folder, and not on macOS.
		if own := g.machine.UserData; h.SaveDirectory != "" && (g.Owned() || g.machine.OS == machine.MacOS) && !sameFolder(string(h.SaveDirectory), own) {
			err = errors.Join(err, fault.At("save_directory", fault.New(fault.Refused, "the game reads its worlds from %s, and would host a new one of the same name", own).
				WithFix("leave out save_directory")))
		}
		err = fault.At("host_world", err)
	}
	if source := string(g.World.Fixture.Source); source != "" && g.install != nil {
		if fixture, unreadable := saves.Discover(source); unreadable == nil {
			err = errors.Join(err, fault.At("world", fixture.CheckVersion(g.install.Managed)))
		}
	}
	return world, err
}

func sameFolder(a, b string) bool { return filepath.Clean(a) == filepath.Clean(b) || files.Same(a, b) }

func checkFixture(ctx context.Context, h *spec.HostWorld) (install.WorldIdentity, error) {
	identity := install.WorldIdentity{UID: h.WorldUID}
	var found fault.Problems
	// A wrong layout explains more than the wrong hashes that follow from it.
	world, err := saves.Discover(string(h.World.Source))
	if err == nil {
		identity.Name = world.Name
		found.Add("world_uid", world.CheckUID(h.WorldUID))
		_, err = h.World.Verify(ctx)
	}
	found.Add("world", err)
	return identity, found.Err()
}

// defaultWorld is the world of a server that is started without -world.
const defaultWorld = "Dedicated"

// checkSaveFolder refuses a save folder that does not hold the world that the server
// is to load, since the game would silently make a new one; the pin world=any
// asks for just that. It returns the world.
func (g game) checkSaveFolder(ctx context.Context) (install.WorldIdentity, error) {
	identity := install.WorldIdentity{Name: cmp.Or(g.Argument("-world"), defaultWorld)}
	pinnedName, pinnedUID := g.Pins.Get("world"), g.Pins.Get(spec.WorldUIDKey)
	anyWorld := strings.EqualFold(pinnedName, "any")
	var found fault.Problems
	hashes, err := g.SaveFolder.Verify(ctx)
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
	world, err := saves.Find(string(g.SaveFolder.Source), identity.Name)
	if err != nil {
		return identity, fault.At("world", err)
	}
	identity.UID = world.UID
	if pinnedUID != "" {
		found.Add("pins: "+spec.WorldUIDKey, world.CheckUID(pinnedUID))
	}
	found.Refuse(pinnedName != "" && !anyWorld && !strings.EqualFold(pinnedName, world.Metadata.Name),
		"pins: world", "the server loads "+world.Metadata.Name+", not "+pinnedName, "pin that name, or change -world")
	return identity, found.Err()
}
