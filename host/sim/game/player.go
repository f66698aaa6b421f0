package game

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"vtlua/host/sim/terrain"
)

// player is the local player's object. A respawn replaces it, and with it every mode.
type player struct {
	position                 terrain.Vec
	intro, dead, teleporting bool
	falling, flying          bool
	god, ghost, noCost       bool
	rested                   time.Time // the spawn, or the end of the last teleport
	maxCarryWeight           float32
	id                       string  // of its ZDO
	lost                     float64 // of its health
	foods                    []string
	equipping                itemData
	effects                  map[string]time.Time // when each began, but for those of its equipment
	panel                    panel
	searchedAt               terrain.Vec // where it last looked for items to pick up
	knowsBench               bool
	ghostPiece               ghost
	seated                   bool
	home                     terrain.Vec // the spawn point that a bed has set
	trader                   string      // the id of the one whose store is open

	// Of the teleport under way.
	distant, areaReady, floorReady bool
}

// spawn puts the player where it logged out, or on the Valkyrie the first time.
func (g *game) spawn() {
	if f, stuck := g.faults.Holds("stuck-spawn"); stuck {
		g.log.Engine("Error", "NullReferenceException: Object reference not set to an instance of an object\nStack trace:\n"+f.Value+".SpawnPatch.Prefix () (at <00000000>:0)\n"+
			"(wrapper dynamic-method) Game.DMD<Game::SpawnPlayer>(Game,UnityEngine.Vector3,bool)\nGame.UpdateRespawn (System.Single dt) (at <00000001>:0)\nGame.FixedUpdate () (at <00000001>:0)")
		g.in(20*time.Millisecond, g.spawn) // the game tries again at each step of its physics
		return
	}
	at, returning := g.selected.Logout[g.world.UID]
	if !returning {
		at = terrain.Vec{X: 2, Z: 2}
	}
	at.Y = g.restingHeight(at)
	if g.selected.FirstSpawn {
		at.Y += 500
	}
	g.roundTrip(message{Kind: position, Position: at, Character: true}, func() {
		if g.leaving {
			return
		}
		g.spawns++
		g.player = &player{position: at, maxCarryWeight: 300, intro: g.selected.FirstSpawn, rested: time.Now(),
			id: fmt.Sprint(g.id, ":", 1<<30+g.spawns), effects: map[string]time.Time{}}
		g.stream()
		g.say("Spawned after %d", int(g.takes(4).Seconds()))
		g.fire(Spawn)
		g.moment("spawn")
	})
}

func (g *game) respawn() {
	g.tellServer(message{Kind: position, Position: g.player.position})
	g.player = nil
	delete(g.selected.Logout, g.world.UID)
	g.later(2, g.spawn)
}

func (g *game) tellServer(m message) {
	if g.server != nil {
		g.server.send(m)
	}
}

// whileSame runs f after one of the game's delays, unless the player has been replaced.
func (g *game) whileSame(seconds float64, f func()) {
	p := g.player
	g.later(seconds, func() {
		if g.player == p {
			f()
		}
	})
}

func (g *game) die() {
	if g.player == nil || g.player.dead {
		return
	}
	g.player.dead, g.selected.FirstSpawn = true, false
	g.effect("die")
	g.whileSame(10, g.respawn)
}

// restingHeight is where a falling player ends: on the ground, or swimming.
func (g *game) restingHeight(at terrain.Vec) float64 {
	return max(g.world.Ground(at), terrain.Water-1.5)
}

func (g *game) grounded() bool {
	p := g.player
	return !p.intro && !p.teleporting && !p.falling && !p.flying && p.position.Y-g.world.Ground(p.position) < 0.01
}

func (p *player) speed() float64 {
	switch {
	case p.intro:
		return 20
	case p.falling:
		return 2.5
	}
	return 0
}

func (g *game) fall() {
	p := g.player
	if p.flying || p.teleporting || p.intro {
		return
	}
	p.falling = true
	g.whileSame(math.Sqrt(max(p.position.Y-g.restingHeight(p.position), 0)/5), func() {
		if p.falling = false; !p.flying && !p.teleporting {
			p.position.Y = g.restingHeight(p.position)
			g.tellServer(message{Kind: position, Position: p.position, Character: true})
		}
	})
}

func setSafety(c *call) {
	on, targetable := strings.EqualFold(c.args[0], "true"), c.word(1) == "targetable"
	if !c.require(len(c.args) == 1 && (on || strings.EqualFold(c.args[0], "false")) || len(c.args) == 2 && on && targetable) {
		return
	}
	c.player.god, c.player.ghost, c.devcommands = on, on && !targetable, c.devcommands || on
	c.effect("safety %s", strings.Join(c.args, " "))
	c.print("OK: playerSafety enabled=%s god=%[1]s ghost=%s debugMode=%[1]s cheats=%[3]s ghostReplicated=True%s",
		title(on), title(c.player.ghost), title(c.devcommands), either(targetable, " targetable=True", ""))
}

func fly(c *call) {
	was, mode := c.player.flying, strings.ToLower(c.word(0))
	if !c.require(slices.Contains([]string{"", "on", "off", "toggle"}, mode)) {
		return
	}
	c.player.flying = mode == "on" || mode == "toggle" && !was || mode == "" && was
	if c.player.flying != was {
		c.effect("fly %t", !was)
		c.fall()
	}
	c.print("OK: fly=%s changed=%s", title(c.player.flying), title(c.player.flying != was))
}

func skipIntro(c *call) {
	seconds := 60.0
	if !c.numbers(0, &seconds) || !c.require(seconds > 0) {
		return
	}
	c.gated(func() {
		if c.world == nil || c.dedicated {
			c.print("ERROR: code=no_world message=no game or player profile; join or start a world first")
			return
		}
		skipped := c.selected.FirstSpawn
		if c.selected.FirstSpawn = false; skipped {
			c.effect("skip-intro")
		}
		c.await(seconds, func() bool {
			if c.player != nil && c.player.intro {
				c.respawn()
			}
			if c.player == nil {
				return false
			}
			at := c.player.position
			c.print("OK: skipped=%s profileFirstSpawn=False position=%s ms=%d", title(skipped), c.locale().format(",", 1, at.X, at.Y, at.Z), c.elapsed())
			return true
		}, func() {
			c.print("ERROR: code=skip_intro_timeout pending=the player has not respawned skipped=%s ms=%d", title(skipped), c.elapsed())
		})
	})
}

func playerState(c *call) {
	p, number := c.player, func(n ...float64) string { return c.locale().format(",", 1, n...) }
	c.print("OK: position=%s, heightAboveGround=%s, health=%s, playerTeleporting=%s, playerInIntro=%s, playerAttached=False, playerDead=%s, valkyrieActive=%[5]s, guardianPower=, deathlinkChoice=",
		number(p.position.X, p.position.Y, p.position.Z), number(p.position.Y-c.world.Ground(p.position)), number(p.health()),
		title(p.teleporting), title(p.intro), title(p.dead))
}

func (g *game) support() data {
	p := g.player
	if p == nil {
		return data{"complete": false}
	}
	return data{
		"units": "metres", "x": float32(p.position.X), "y": float32(p.position.Y), "z": float32(p.position.Z), "speed": p.speed(),
		"grounded": g.grounded(), "flying": p.flying, "attached": false, "dead": p.dead, "teleporting": p.teleporting,
	}
}

func playerSupport(c *call) { c.succeed("local-player-support", c.support()) }

func waitForSupport(c *call) {
	var at terrain.Vec
	var seconds float64
	if !c.numbers(0, &at.X, &at.Y, &at.Z, &seconds) || !c.require(inWorld(at) && seconds > 0 && seconds <= 120) {
		return
	}
	var pending string
	var here terrain.Vec
	var since time.Time
	c.await(seconds, func() bool {
		p := c.player
		if p != nil {
			here = p.position
		}
		switch {
		case p == nil:
			pending = "no local player"
		case p.flying || p.dead:
			c.fail("invalid_player_state", "player is flying, dead or attached; supported arrival is impossible")
			return true
		case p.teleporting:
			pending = "teleporting"
		case !c.grounded():
			pending = "not grounded"
		case here.Flat(at) > 2 || math.Abs(here.Y-at.Y) > 0.3:
			pending = "not at expected supported point"
		default:
			if pending != "support hold" {
				pending, since = "support hold", time.Now()
			}
			if time.Since(since) >= c.takes(0.25) {
				fields := c.support()
				fields["heldMs"], fields["elapsedMs"] = max(time.Since(since).Milliseconds(), 250), max(c.elapsed(), 250)
				c.succeed("local-player-support", fields)
				return true
			}
		}
		return false
	}, func() {
		c.fail("support_timeout", fmt.Sprintf("%s after %d ms at (%s)", pending, c.elapsed(), triple(2, here)))
	})
}
