package console

import (
	"context"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// movement is a join or a logout that has been sent and has not settled. Until
// it does, the game may rightly be at its menu or in the one expected world.
type movement int

const (
	staying movement = iota
	entering
	leaving
)

// pinState is where the pins require the game to be: at its menu, or in one world.
type pinState struct {
	world  string // the pinned world's UID; "" at the menu
	target string // the world that an entering game may arrive in
	moving movement
	told   string // the world that OnWorld last heard of

	epoch     int  // the state's epoch before the last check that held; 0 when none counts
	abandoned bool // lines of an abandoned request may land in the next reply
	asked     bool // whether the plugin was asked about the standing file
	standing  bool // it checks our file before each command, in the same frame
}

// PinMenu requires the pinned plugins and no world, from now on.
func (a *Actor) PinMenu(ctx context.Context) error { return a.PinWorld(ctx, "") }

// PinWorld requires the pinned plugins and this world, from now on.
func (a *Actor) PinWorld(ctx context.Context, uid string) error {
	a.pins.world, a.pins.moving = uid, staying
	return a.Check(ctx)
}

// Toward names the one world that the game may enter next.
func (a *Actor) Toward(uid string) { a.pins.target = uid }

// Await lets a game at its menu enter the world without a command of ours, as when a
// person or a mod takes it there.
func (a *Actor) Await(uid string) {
	if a.pins.target = uid; a.pins.world == "" {
		a.depart(entering)
	}
}

// MayLeave lets a client return to its menu without a command of ours, as when it is
// kicked.
func (a *Actor) MayLeave() { a.depart(leaving) }

// World is the pinned world's UID, and "" at the menu.
func (a *Actor) World() string { return a.pins.world }

// Check proves the pins now, with a trip of its own.
func (a *Actor) Check(ctx context.Context) error { return a.checkWith(ctx, "") }

// CheckIfMoved is Check if the state has changed since the pins last held.
func (a *Actor) CheckIfMoved(ctx context.Context) error {
	if a.epoch() == a.pins.epoch {
		return nil
	}
	return a.Check(ctx)
}

func (a *Actor) checkWith(ctx context.Context, extra string) error {
	if err := a.Err(); err != nil {
		return err
	}
	ctx, release := a.Bind(ctx)
	defer release()
	return a.fail(a.check(ctx, extra))
}

func (a *Actor) depart(m movement) {
	a.pins.moving, a.pins.epoch = m, 0
	a.tell("")
}

func (a *Actor) tell(world string) {
	if a.pins.told != world && a.opts.OnWorld != nil {
		a.opts.OnWorld(world)
	}
	a.pins.told = world
}

// standingGuards reports whether vtlua can skip its own pin check before a command,
// because the plugin checks the same pins from its standing expectations file. The
// plugin ignores the world's pin at the menu, so this holds only while the game's state
// has not changed since our last check.
func (a *Actor) standingGuards(c command) bool {
	p := a.pins
	return p.standing && !c.is(exempt) && !p.abandoned && p.moving == staying && p.epoch == a.epoch()
}

func (a *Actor) ask(ctx context.Context, text string) (*Reply, error) {
	return a.send(ctx, parse(request{text: text, timeout: a.opts.Timeout}))
}

// check sends the strict pins, and extra with them.
func (a *Actor) check(ctx context.Context, extra string) error {
	p := &a.pins
	p.epoch = 0
	if p.abandoned {
		p.abandoned = false
		if _, err := a.ask(ctx, "cli_build"); err != nil {
			p.abandoned = true
			return err
		}
	}
	// A game in transit may pass between the two sets of pins as they are tried.
	const tries = 8
	for try := 1; ; try++ {
		epoch := a.epoch()
		text := "cli_expect --strict " + a.opts.Plugins
		if p.world != "" {
			text += " " + strings.TrimSpace(a.opts.Described+" worlduid="+p.world)
		}
		reply, err := a.ask(ctx, text+extra)
		if err != nil {
			return err
		}
		_, held := reply.Line("OK: EXPECT")
		_, mismatched := reply.Line("MISMATCH ")
		switch {
		case mismatched || reply.Code == "expectation_mismatch":
			if settled, err := a.settleOptional(problems(reply)); err != nil {
				return err
			} else if settled {
				continue
			}
			if moved, err := a.move(ctx, problems(reply)); err != nil {
				return err
			} else if !moved || try >= tries {
				return a.mismatch(ctx, reply)
			}
		case !held || !reply.Accepted:
			kind := fault.Failed
			if !p.asked {
				kind = fault.Refused
			}
			fix := wire.PluginFix
			if _, silent := reply.Line(silentPrefix); silent { // it reads the console through a Harmony patch
				fix = "look in the log for a mod that called Harmony's UnpatchAll(), which removes ValheimCLI's patches too"
			}
			return fault.New(kind, "the %s's ValheimCLI did not confirm the pins:%s", a.opts.Name, quote(reply.Lines)).WithFix("%s", fix)
		case epoch == a.epoch() || try >= tries:
			p.epoch = epoch
			a.settle()
			return a.askStanding(ctx)
		}
	}
}

func problems(reply *Reply) (all []string) {
	for _, line := range reply.Lines {
		if problem, ok := strings.CutPrefix(line, "MISMATCH "); ok {
			all = append(all, problem)
		}
	}
	return all
}

// settleOptional pins the optional plugin as loaded or as absent, once, before the pins have first held.
func (a *Actor) settleOptional(problems []string) (settled bool, err error) {
	for _, problem := range problems {
		state, ours := strings.CutPrefix(problem, a.opts.Optional+": ")
		if loaded := strings.HasPrefix(state, "loaded"); ours && a.opts.Optional != "" && !a.pins.asked && (loaded || strings.HasPrefix(state, "not loaded")) {
			a.opts.Optional = ""
			a.opts.Plugins, err = a.opts.Repin(loaded)
			return true, err
		}
	}
	return false, nil
}

// move updates the pins to where the game now is, during a join or a logout.
func (a *Actor) move(ctx context.Context, problems []string) (bool, error) {
	p := &a.pins
	if len(problems) != 1 || !strings.HasPrefix(problems[0], "world: ") && !strings.HasPrefix(problems[0], "worlduid: ") {
		return false, nil
	}
	switch {
	case a.opts.Follow:
		reply, err := a.ask(ctx, "cli_world")
		if err != nil {
			return false, err
		}
		line, _ := reply.Line("WORLD ")
		p.world = wire.ParseFields(line)["uid"]
	case p.moving == staying:
		return false, nil
	case strings.Contains(problems[0], "no world loaded"):
		p.world, p.target = "", p.world
	case p.world != "":
		return false, nil
	case p.target == "":
		return false, fault.New(fault.Refused, "the %s has entered a world that is not pinned, so nothing more is sent: %s", a.opts.Name, problems[0]).
			WithFix("call client:wait_for_world(uid) after joining by hand")
	default:
		p.world = p.target
	}
	return true, nil
}

func (a *Actor) settle() {
	p := &a.pins
	state, _ := a.Pushed()
	if p.moving == leaving && p.world == "" || p.moving == entering && p.world != "" && state == wire.InWorld {
		p.moving = staying
	}
	if p.moving == staying {
		a.tell(p.world)
	}
}

// askStanding asks the plugin which standing expectations file it enforces. vtlua relies
// on its own file only if the plugin names it, since a config of the user's can silently
// turn it off.
func (a *Actor) askStanding(ctx context.Context) error {
	p := &a.pins
	if p.asked || a.opts.Standing == nil {
		p.asked = true
		return nil
	}
	reply, err := a.ask(ctx, "cli_expect")
	if err != nil {
		return err
	}
	p.asked = true
	line, _ := reply.Line("OK: EXPECT holds strict=true ")
	p.standing = reply.Accepted && a.opts.Standing(wire.Path(line, " file="))
	return nil
}

// mismatchFixes are tried in order, against each problem that the plugin names.
var mismatchFixes = []struct{ problem, fix string }{
	{"not loaded, expected", "install that plugin; if it is installed, BepInEx's log says why it was skipped"},
	{"is loaded but not listed", "return the game to its menu, or name its world: session.attach(plan, { world_uid = uid })"},
	{"loaded but not listed", "pin everything that the game loads, or remove it from the game"},
	{"expected absent", "remove that plugin from the game"},
	{"md5 ", "restart the game with the pinned build"},
	{"written after", "restart the game, so that it loads the file as it is now"},
	{"worlduid: ", "load the pinned world, or correct the UID"},
	{"world: ", "load the pinned world, or correct the name"},
	{"seed: ", "load the pinned world, or correct the seed"},
}

func (a *Actor) mismatch(ctx context.Context, reply *Reply) error {
	found := problems(reply)
	if len(found) == 0 {
		found = reply.Lines
	}
	has := func(text string) bool {
		return slices.ContainsFunc(found, func(problem string) bool { return strings.Contains(problem, text) })
	}
	if has("no world loaded") && !a.opts.Dedicated && a.pins.asked {
		why := ""
		if status, failed := a.ask(ctx, "cli_connection_status"); failed == nil {
			line, _ := status.Line("OK: connectionStatus=")
			why = ", with the connection status " + wire.ParseFields(line)["connectionStatus"]
		}
		return fault.New(fault.Pins, "the %s has lost its world%s:%s", a.opts.Name, why, quote(found)).
			WithFix(`if the client is meant to be disconnected, say so with client:wait_state("MainMenu")`)
	}
	err := fault.New(fault.Pins, "the %s is not the game that was pinned:%s", a.opts.Name, quote(found))
	for _, known := range mismatchFixes {
		if has(known.problem) {
			return err.WithFix("%s", known.fix)
		}
	}
	return err
}
