package repl

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
	"vtlua/host/run"
	"vtlua/host/session"
)

// glance is how long the prompt waits for a game on its own account.
const glance = 3 * time.Second

// games is what the prompt knows of the games that are up.
type games struct {
	ctx      context.Context // ends the watchers
	watchers sync.WaitGroup
	stirred  chan struct{} // a game has changed its state, or ended
	known    map[*console.Actor]*known
}

type known struct {
	world   string // the last that was told
	checked <-chan struct{}
	lost    bool
}

func (p *prompt) watchGames(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	p.games.ctx, p.games.stirred, p.games.known = ctx, make(chan struct{}, 1), map[*console.Actor]*known{}
	return func() { cancel(); p.games.watchers.Wait() }
}

// game is the session behind the global of that name, or nil.
func (p *prompt) game() *session.Session {
	if p.Found != nil || p.session == "" {
		return p.Found
	}
	s, _ := p.env.Current.Up()
	return s
}

// each visits the games that are up, and starts to watch those that are new.
func (p *prompt) each(visit func(*session.Game, *console.Actor, *known)) {
	g := &p.games
	stir := func() {
		select {
		case g.stirred <- struct{}{}:
		default:
		}
	}
	for _, game := range p.env.Games.List() {
		c, err := game.Console()
		if err != nil {
			continue
		}
		if g.known[c] == nil {
			g.known[c] = &known{world: c.World()}
			name := game.Name()
			ended := game.Watch(g.ctx, func(state string) { p.say("%s: now %s", name, state); stir() }, func(line string) { p.say("%s: %s", name, line) })
			g.watchers.Go(func() { <-ended; stir() })
		}
		visit(game, c, g.known[c])
	}
}

func (p *prompt) greet() {
	p.each(func(game *session.Game, c *console.Actor, _ *known) { p.describe(game, c) })
	p.say("Type Lua, or /command for the game's console. help() says more, and Ctrl-D leaves.")
}

func (p *prompt) describe(game *session.Game, c *console.Actor) {
	if c.Err() != nil {
		return
	}
	p.say("%s: pinned %s", game.Name(), place(c))
	for guid, pin := range game.Facts.Pins.Plugins() {
		if pin == "any" {
			p.say("%s: the build of %s is not pinned: its file is not the one that the game loaded", game.Name(), guid)
		}
	}
}

func place(c *console.Actor) string {
	if uid := c.World(); uid != "" {
		return "in the world " + uid
	}
	return "at the menu"
}

// follow takes the pins along with a game that is played by hand, once it has
// come to rest. Any command would do so too; this only lets the person know sooner.
func (p *prompt) follow(ctx context.Context) {
	p.each(func(game *session.Game, c *console.Actor, k *known) {
		if !game.Spec.Found || c.Err() != nil {
			return
		}
		ctx, cancel := context.WithTimeout(ctx, glance)
		defer cancel()
		if state, changed := c.Pushed(); changed != k.checked && (state == wire.MainMenu || state == wire.InWorld) {
			if c.Check(ctx) == nil { // a fatal error stays with the game, and any other passes
				k.checked = changed
			}
		}
		if c.World() != k.world {
			k.world = c.World()
			_, _ = c.Access(ctx) // what the last character allowed says nothing of this one
			p.say("%s: pinned anew, %s", game.Name(), place(c))
		}
	})
}

// catchUp tells what has become of the games, and what can be done about it.
func (p *prompt) catchUp(ctx context.Context) {
	ctx, _ = run.Enter(ctx)
	p.follow(ctx)
	if err := p.env.Games.Verdict(ctx, nil); err != nil {
		p.fail(err)
	}
	p.each(func(game *session.Game, c *console.Actor, k *known) {
		err := c.Err()
		if err != nil && !k.lost && p.Chunks == nil {
			p.say("Nothing more is sent to the %s. %s", game.Name(), p.offer(err))
		}
		k.lost = err != nil
	})
}

func (p *prompt) offer(err error) string {
	switch exited := fault.Is(err, fault.Exited); {
	case p.Attach != nil && exited:
		return "Once it runs again, type :pin to pin it again."
	case p.session != "" && exited:
		return "Type :reboot to boot the session anew."
	case p.session != "":
		return "Type :pin to pin it again, or :reboot to boot the session anew."
	case exited:
		return "It has ended."
	}
	return "Type :pin to pin it again."
}

// direct carries out a `:word`.
func (p *prompt) direct(ctx context.Context, line string) error {
	word, rest, _ := strings.Cut(line, " ")
	rest = strings.Trim(rest, ` "'`)
	switch {
	case word == "save":
		return p.save(rest)
	case word == "help":
		return p.helpOn(rest)
	case rest != "" && slices.Contains(directives, word):
		return fault.New(fault.Invalid, ":%s takes no argument", word)
	case word == "pin":
		return p.pin(ctx)
	case word == "reboot":
		return p.reboot(ctx)
	case word == "quit" || word == "q":
		p.leaving = true
		return nil
	}
	known := strings.Fields(":" + strings.Join(directives, " :"))
	return fault.New(fault.Syntax, "there is no :%s", word).WithFix("%s", fault.Suggest(":"+word, known))
}

var directives = []string{"help", "pin", "quit", "reboot", "save"}

func (p *prompt) pin(ctx context.Context) error {
	var problems []error
	if p.Attach != nil {
		_ = p.Found.Close(ctx) // it only detaches, and its steps hold the errors
		found, err := p.Attach(ctx)
		if err != nil {
			return err
		}
		p.Found = found
	}
	p.each(func(game *session.Game, c *console.Actor, k *known) {
		if c.Err() != nil {
			k.lost, problems = false, append(problems, game.PinAgain(ctx))
		} else {
			problems = append(problems, c.Check(ctx))
		}
		p.describe(game, c)
	})
	if len(problems) == 0 {
		return fault.New(fault.Invalid, "there is no game to pin")
	}
	return errors.Join(problems...)
}

func (p *prompt) reboot(ctx context.Context) error {
	switch {
	case p.Attach != nil:
		return fault.New(fault.Refused, "the game is attached, and vtlua never stops a game that it did not start").WithFix("restart it yourself, then type :pin")
	case p.session == "":
		return fault.New(fault.Invalid, "no session of a project is up")
	}
	p.env.Current.Release(ctx)
	if _, err := p.env.Current.Prepare(ctx, p.session); err != nil {
		return err
	}
	p.each(func(game *session.Game, c *console.Actor, _ *known) { p.describe(game, c) })
	return nil
}
