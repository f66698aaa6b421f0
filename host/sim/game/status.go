package game

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// status is what the plugin can tell without the game thread.
type status struct {
	state, fields string // as of the last frame
	lastFrame     time.Time
	resting       bool // at full speed no frames pass while there is nothing to do
	running       int
	runningSince  time.Time
}

func (g *game) update(change func(*status)) {
	g.mu.Lock()
	defer g.mu.Unlock()
	change(&g.published)
}

func (g *game) snapshot() (now status) {
	g.update(func(s *status) { now = *s })
	return now
}

func (g *game) phase() (state, phase string) {
	switch {
	case g.scene == menuScene:
		return "MainMenu", "main_menu"
	case g.scene == connectingScene:
		return "Loading", "connecting_screen"
	case g.world == nil:
		return "Unknown", "unknown"
	case g.player != nil:
		return "InWorld", "ready"
	case g.world.progress < 1:
		return "InWorldNoPlayer", "generating_locations"
	case g.dedicated && g.listener == nil:
		return "InWorldNoPlayer", "opening_server"
	case g.dedicated:
		return "InWorldNoPlayer", "server_ready"
	case len(g.loaded) == 0:
		return "InWorldNoPlayer", "loading_active_area"
	}
	return "InWorldNoPlayer", "respawning"
}

// publish samples the state, as the plugin does once a frame.
func (g *game) publish() {
	state, phase := g.phase()
	present, progress, estimate := g.world != nil, 0.0, -1.0
	if present {
		progress, estimate = g.world.progress, g.world.estimate
	}
	fields := fmt.Sprintf("state=%s phase=%s game=%t shuttingDown=%t mainMenu=%t localPlayer=%t znet=%t znetConnecting=%t znetScene=%t zoneSystem=%t "+
		"locationsGenerated=%t locationProgress=%.3f estimatedLocationSeconds=%.1f locationCount=%d activeAreaLoaded=%t respawnWait=0.0 dedicated=%t listening=%t",
		state, phase, present, g.shuttingDown, g.scene == menuScene, g.player != nil, g.networked(), g.scene == connectingScene, present, present,
		progress == 1, progress, estimate, int(progress*11400), len(g.loaded) > 0, g.dedicated && present, g.listener != nil)
	var changed bool
	g.update(func(s *status) { changed, s.state, s.fields = cmp.Or(s.state, "Unknown") != state, state, fields })
	if changed && g.cli != nil {
		g.cli.Push(state)
	}
}

// State is the reply to STATE.
func (g *game) State() string { return cmp.Or(g.snapshot().state, "Unknown") }

// Status is the reply to STATUS.
func (g *game) Status() string {
	s := g.snapshot()
	fields := cmp.Or(s.fields, "state=Unknown phase=unknown")
	if g.faults.Has("original-plugin") {
		fields, _, _ = strings.Cut(strings.Replace(fields, " shuttingDown=false", "", 1), " dedicated=")
		return fields
	}
	idle, running, runningFor := time.Since(s.lastFrame).Milliseconds(), "none", int64(0)
	if s.lastFrame.IsZero() {
		idle = -1
	} else if s.resting {
		idle = 0
	}
	if s.running != 0 {
		running, runningFor = fmt.Sprint(s.running), time.Since(s.runningSince).Milliseconds()
	}
	return fmt.Sprintf("%s mainThreadIdleMs=%d queued=%d running=%s runningMs=%d busy=none busyMs=0", fields, idle, len(g.cli.Queued()), running, runningFor)
}
