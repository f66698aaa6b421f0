package plan

import (
	"errors"
	"os"
	"path/filepath"

	"vtlua/host/decode"
	"vtlua/host/fault"
	"vtlua/host/install"
	"vtlua/host/machine"
)

// CheckHostWorld refuses a fixture that is not the pinned world, and a save
// folder in which the game would not look for it. It returns the world.
func (c *Client) CheckHostWorld(m *machine.Machine) (install.World, error) {
	h := c.HostWorld
	if h == nil {
		return install.World{}, nil
	}
	world, err := h.identify()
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

func (h *HostWorld) identify() (install.World, error) {
	if h.Create != nil {
		return install.World{Name: h.Create.Name}, nil
	}
	return install.World{UID: h.WorldUID}, fault.At("world", h.World.Verify())
}

// CheckWorld refuses a save folder that does not hold the world that the server
// is to load: the game would silently make a new one. It returns the world.
func (s *Server) CheckWorld() (install.World, error) {
	return install.World{Name: s.Argument("-world"), UID: s.Pins.Get(WorldUIDKey)}, fault.At("world", s.World.Verify())
}

// Verify refuses a folder whose files are not the pinned ones, if any are pinned.
func (d PinnedDir) Verify() error {
	var found problems
	for name, hash := range d.SHA256 {
		_, err := PinnedFile{decode.Path(decode.Path(name).In(string(d.Source))), hash}.Verified()
		found.add("", err)
	}
	return found.err()
}
