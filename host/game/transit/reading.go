// Package transit takes a game into a world and out of it: test access,
// joining, hosting, leaving and saving. Each step is sent once and then proven
// by the game's own readings, never by its reply.
package transit

import (
	"context"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
)

// The extension commands of a session.
const (
	stateCapability = "valheim.session/state"
	joinCapability  = "valheim.session/join"
	leaveCapability = "valheim.session/leave"
	saveCapability  = "valheim.session/save"
)

// What a client's ValheimCLI must offer to host a world, and to join one.
var (
	HostCapabilities = []string{stateCapability, saveCapability, leaveCapability}
	JoinCapabilities = []string{stateCapability, joinCapability, leaveCapability}
)

const pollInterval = 100 * time.Millisecond

// reading is the game's own view of its session.
type reading struct {
	Phase            string
	WorldPresent     bool
	WorldUID         *string
	Server           bool
	Dedicated        bool
	LocalPlayer      bool
	PlayerReady      bool
	LoadError        bool
	WorldReady       bool
	ConnectionStatus string
}

func read(ctx context.Context, a *console.Actor) (reading, error) {
	var r reading
	data, err := a.Read(ctx, &r, "session-state", stateCapability)
	if err == nil && !r.consistent() {
		err = fault.New(fault.Failed, "the %s's session state contradicts itself: %s", a.Name(), data).WithFix(wire.PluginFix)
	}
	return r, err
}

func (r reading) consistent() bool {
	ready := r.WorldPresent && !r.LoadError && (r.Server || r.ConnectionStatus == "Connected" && r.PlayerReady)
	phase := map[string]bool{
		"leaving":       !r.WorldReady,
		"failed":        r.LoadError,
		"world-present": r.WorldReady,
		"loading":       !r.LoadError && !r.WorldReady,
		"menu":          !r.LoadError && !r.WorldPresent,
	}
	return phase[r.Phase] && r.WorldPresent == (r.WorldUID != nil) && (r.WorldReady == ready || r.Phase == "leaving") &&
		(r.LocalPlayer || !r.PlayerReady) && r.ConnectionStatus != ""
}

func (r reading) atMenu() bool { return r.Phase == "menu" }

func (r reading) rejected() bool { return strings.HasPrefix(r.ConnectionStatus, "Error") }

// failure is why the world will never be ready, or nil.
func (r reading) failure(a *console.Actor, uid string) error {
	switch {
	case r.LoadError:
		return fault.New(fault.Refused, "the %s failed to load the world", a.Name()).
			WithFix("its Unity log says why; a world saved by a newer game version does not load")
	case r.WorldUID != nil && *r.WorldUID != uid:
		return fault.New(fault.Refused, "the %s is in the world %s, not in %s", a.Name(), *r.WorldUID, uid)
	}
	return nil
}

func (r reading) pending() error {
	return fault.New(fault.Incomplete, "its phase is %s, its connection status %s, and its player has spawned: %v", r.Phase, r.ConnectionStatus, r.LocalPlayer)
}
