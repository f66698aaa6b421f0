package game

import (
	"fmt"
	"math"
	"os"
	"strings"
)

func (g *game) playerReady() bool {
	return g.player != nil && !g.player.teleporting && !g.player.dead
}

func sessionState(c *call) {
	present, stopping := c.world != nil, c.leaving || c.shuttingDown
	ready := present && !c.loadError && !stopping && (c.isServer() || c.status == "Connected" && c.playerReady())
	phase := "loading"
	switch {
	case stopping:
		phase = "leaving"
	case c.loadError:
		phase = "failed"
	case ready:
		phase = "world-present"
	case c.scene == menuScene:
		phase = "menu"
	}
	fields := data{
		"worldPresent": present, "worldUid": nil, "server": c.isServer(), "dedicated": c.dedicated && c.isServer(),
		"localPlayer": c.player != nil, "playerReady": c.playerReady(), "saving": c.saving, "loadError": c.loadError,
		"connectionStatus": c.status, "worldReady": ready, "phase": phase,
	}
	if present {
		fields["worldUid"] = fmt.Sprint(c.world.UID)
	}
	c.succeed("session-state", fields)
}

// settle holds the reply and the gate until a transition has ended, however long that takes.
func (c *call) settle(outcome func() (code string, ended bool)) {
	c.step = func() bool {
		code, ended := outcome()
		switch {
		case !ended:
		case c.elapsed() > 120_000:
			c.fail("transition_timeout", "Transition is unproven and may continue; inspect state before another action.")
		case code != "":
			c.fail(code, "The game refused the session transition.")
		default:
			c.succeed("session-"+c.name, data{"action": c.name})
		}
		return ended
	}
}

func sessionJoin(c *call) {
	name, ok := parseAddress(c.args[0])
	password := os.Getenv(c.word(2))
	switch {
	case !c.require(ok && len(c.args) <= 3):
	case c.scene != menuScene:
		c.fail("not_menu", "Join requires an idle client main menu.")
	case len(c.args) == 3 && password == "":
		c.fail("password_unavailable", "The named password environment variable is empty or missing on the game host.")
	case !c.choose(c.args[1]):
		c.fail("character_unavailable", "The requested existing character could not be selected.")
	default:
		c.connect(name, c.args[0], password, false)
		epoch := c.epoch
		c.settle(func() (string, bool) {
			if c.epoch != epoch && strings.HasPrefix(c.status, "Error") {
				return "join_failed", true
			}
			return "", c.playerReady() && !c.leaving
		})
	}
}

func sessionLeave(c *call) {
	switch {
	case !c.require(len(c.args) == 0):
	case c.leaving:
		c.fail("not_ready", "No active client session is available to leave.")
	default:
		c.leave("None")
		c.settle(func() (string, bool) { return "", c.scene == menuScene })
	}
}

func logoutSave(c *call) {
	if c.world == nil || c.dedicated {
		c.print("ERROR: No active game to log out from")
		return
	}
	c.leave("None")
	c.print("OK: Logging out with save")
}

// save saves once, after any save under way, and reports the failure's code or the earlier save number.
func (c *call) save(report func(code string, before uint32)) {
	w, seconds := c.world, 120.0
	if !c.numbers(0, &seconds) || !c.require(seconds >= 1 && seconds <= 600) {
		return
	}
	code, before, begun, done := "", w.files.Number, false, false
	c.await(math.Inf(1), func() bool {
		switch {
		case c.world != w:
			code, done = "world_changed", true
		case c.loadError || w.progress < 1:
			code, done = "save_skipped", true
		case !begun && !c.saving:
			before, begun, c.saving = w.files.Number, true, true
			c.later(2.3, func() {
				if err := c.saveWorld(); err != nil {
					code = "save_failed"
					c.log.Game("Error", "Error saving world! "+err.Error())
				}
				c.saving, done = false, true
			})
		}
		if done {
			report(code, before)
		}
		return done
	}, nil)
}

func sessionSave(c *call) {
	c.save(func(code string, before uint32) {
		if code != "" {
			c.fail(code, "The world was not saved.")
			return
		}
		c.succeed("session-save", data{
			"worldUid": fmt.Sprint(c.world.UID), "saved": true, "before": before, "after": c.world.files.Number,
			"milliseconds": c.elapsed(), "pastTimeout": false,
		})
	})
}

func saveCommand(c *call) {
	switch {
	case c.world == nil:
		c.print("ERROR: code=no_world message=No world is loaded.")
	case !c.isServer():
		c.print("ERROR: code=not_server message=Only the server saves the world.")
	default:
		c.save(func(code string, _ uint32) {
			switch code {
			case "":
				c.print("OK: SAVE ms=%d world=%s saveNumber=%d dir=%s", c.elapsed(), underscored(c.world.Name), c.world.files.Number, c.world.files.Dir)
			case "save_skipped":
				c.print("ERROR: code=save_skipped reason=%s", either(c.loadError, "load_error", "zone_system"))
			default:
				c.print("ERROR: code=save_failed message=The world was not saved.")
			}
		})
	}
}
