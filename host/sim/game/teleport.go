package game

import (
	"strconv"
	"strings"
	"time"

	"vtlua/host/sim/terrain"
)

func (p *player) blocked() string {
	switch {
	case p.dead:
		return "the player is dead"
	case p.intro:
		return "the first-spawn intro is in progress; the valkyrie holds the player until it drops them (cli_skip_intro ends it)"
	}
	return ""
}

func (g *game) cooldown() float64 {
	return 2 + (time.Since(g.player.rested) - g.takes(2)).Seconds()
}

func (g *game) teleportRefusal() string {
	switch {
	case g.player.teleporting && g.player.blocked() == "":
		return "a teleport is still in progress"
	case g.cooldown() < 2 && g.player.blocked() == "":
		return "the game allows a teleport 2 s after the last one finished"
	}
	return g.player.blocked()
}

// teleport moves the player after 2 s and holds it there until the area and its
// floor are ready. A distant one lasts 8 s however short the hop, or 15 s without a floor.
func (g *game) teleport(to terrain.Vec, distant bool) {
	if g.faults.Has("drop-teleport") {
		return
	}
	p, from := g.player, g.player.position
	floor := to.Y+1 >= g.world.Ground(to) && !g.faults.Has("no-floor")
	p.teleporting, p.distant = true, distant
	p.areaReady = g.loaded[to.Zone()]
	p.floorReady = p.areaReady && floor
	g.effect("teleport %s", triple(1, to))
	finish := func() {
		if !floor && distant {
			p.position.Y = g.world.Ground(to) + 0.5
		} else if !floor {
			p.position = from
			g.stream()
		}
		p.teleporting, p.rested = false, time.Now()
		g.fall()
	}
	g.whileSame(2, func() {
		p.position = to
		g.roundTrip(message{Kind: position, Position: to, Character: true}, func() {
			if g.player != p {
				return
			}
			g.stream()
			p.areaReady, p.floorReady = true, floor
			g.whileSame(either[float64](distant, either[float64](floor, 6, 13), 0), finish)
		})
	})
}

func teleportSelf(c *call) {
	var to terrain.Vec
	if !c.read(c.locale(), 0, &to.X, &to.Y, &to.Z) {
		c.print("ERROR: Invalid coordinates")
		return
	}
	p, distant := c.player, !strings.EqualFold(c.word(3), "instant")
	if reason := c.teleportRefusal(); reason != "" {
		c.print("ERROR: code=teleport_refused reason=%s inIntro=%s valkyrieCarrying=%[2]s attached=False dead=%s teleporting=%s position=%s",
			reason, title(p.intro), title(p.dead), title(p.teleporting), triple(1, p.position))
		return
	}
	c.teleport(to, distant)
	c.print("OK: Teleported to %s distant=%s", c.locale().format(", ", 1, to.X, to.Y, to.Z), title(distant))
}

func waitTeleportable(c *call) {
	seconds, still := 30.0, 0.0
	grounded := strings.EqualFold(c.word(2), "true")
	if !c.numbers(0, &seconds, &still) ||
		!c.require(seconds > 0 && seconds <= 120 && still >= 0 && still <= 10 && (grounded || len(c.args) < 3 || strings.EqualFold(c.word(2), "false"))) {
		return
	}
	var pending string
	var since time.Time
	c.await(seconds, func() bool {
		switch p := c.player; {
		case p == nil:
			pending = "no local player"
		case p.blocked() != "":
			c.print("ERROR: code=teleport_refused reason=%s", p.blocked())
			return true
		case p.teleporting:
			pending = "teleport in progress"
		case c.cooldown() < 2:
			pending = "teleport cooldown"
		case grounded && !c.grounded():
			pending = "not grounded"
		case p.speed() > 0.15:
			pending = "player moving"
		default:
			if pending != "standing still" {
				pending, since = "standing still", time.Now()
			}
			if time.Since(since) >= c.takes(still) {
				c.print("OK: TELEPORTABLE ms=%d stillMs=%d cooldownSeconds=%.2f grounded=%s position=%s", c.elapsed(), int(still*1000), c.cooldown(), title(c.grounded()), triple(2, p.position))
				return true
			}
		}
		return false
	}, func() { c.print("ERROR: code=teleport_ready_timeout pending=%s ms=%d", pending, c.elapsed()) })
}

// trace holds when the frames first showed each phase of one teleport, or -1.
type trace struct {
	id                                  int
	player                              *player
	armed                               time.Time
	from, final                         terrain.Vec
	requested, moved, area, floor, done int64
	distant, interrupted                bool
}

func (g *game) observeTrace() {
	t, p := g.trace, g.player
	if t == nil || t.done >= 0 || t.interrupted {
		return
	}
	if t.interrupted = p != t.player; t.interrupted || t.requested < 0 && !p.teleporting {
		return
	}
	now := time.Since(t.armed).Milliseconds()
	for phase, seen := range map[*int64]bool{
		&t.requested: true, &t.moved: p.position.Distance(t.from) > 5, &t.area: p.areaReady, &t.floor: p.floorReady, &t.done: !p.teleporting,
	} {
		if seen && *phase < 0 {
			*phase = now
		}
	}
	t.distant, t.final = p.distant, p.position
}

func armTrace(c *call) {
	switch {
	case c.player == nil:
		c.print("ERROR: code=teleport_trace_arm reason=no local player")
	case c.player.teleporting:
		c.print("ERROR: code=teleport_trace_arm reason=a teleport is already in progress")
	default:
		id := 1
		if c.trace != nil {
			id = c.trace.id + 1
		}
		c.trace = &trace{id: id, player: c.player, armed: time.Now(), from: c.player.position, requested: -1, moved: -1, area: -1, floor: -1, done: -1}
		c.print("OK: TELEPORT_TRACE_ARM id=%d", id)
	}
}

func waitForTrace(c *call) {
	seconds := 30.0
	id, _ := strconv.Atoi(c.args[0])
	if !c.numbers(1, &seconds) || !c.require(id >= 1 && seconds > 0) {
		return
	}
	c.await(seconds, func() bool {
		switch t := c.trace; {
		case t == nil || t.id != id:
			c.print("ERROR: code=teleport_trace_unknown")
		case t.interrupted:
			c.print("ERROR: code=teleport_trace_interrupted reason=player changed before teleport")
		case t.done >= 0:
			c.print("OK: TELEPORT_TRACE id=%d distant=%s requestedMs=%d movedMs=%d areaReadyMs=%d floorReadyMs=%d doneMs=%d floorAtDone=%s final=%s",
				id, title(t.distant), t.requested, t.moved, t.area, t.floor, t.done, title(t.floor >= 0), triple(2, t.final))
		default:
			return false
		}
		return true
	}, func() { c.print("ERROR: code=teleport_trace_timeout id=%d ms=%d", id, c.elapsed()) })
}
