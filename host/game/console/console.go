// Package console sends ValheimCLI commands to one running game. Every command goes
// through one path, which classifies it, proves the pins, sends it at most
// once, and tells a refusal from an outcome that nobody knows.
//
// Commands come from one goroutine at a time; the waits and Close may run
// beside them.
package console

import (
	"cmp"
	"context"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/game/wire"
)

// Options describe the game.
type Options struct {
	Name      string // "client" or "server", for messages
	Address   string
	Connect   func(context.Context) (net.Conn, error) // to Address, on the game's machine; nil: from this one
	Owned     bool                                    // this run started the process
	Dedicated bool
	Timeout   time.Duration // of a command that names none; 0 is 30 s

	Plugins   string // the plugin pins, as key=value words
	Described string // pins of the world besides its UID, likewise
	// Standing, if a standing expectations file was staged, reports whether path is that one.
	Standing func(path string) bool

	// Optional is the GUID of a plugin that the game may have or lack. When the first
	// check finds otherwise than Plugins says, Repin gives the words that hold from then on.
	Optional string
	Repin    func(loaded bool) (plugins string, err error)

	Character string // the only character that may be played
	Hosts     string // the only world that may be hosted
	// Password is the one that vtlua generated for the world that the game serves or hosts.
	Password string
	// AllowCheats is the user's consent to have an attached client's character marked.
	AllowCheats bool

	Secrets *secret.Set // masked in what a script gets, and refused in commands
	Trace   func(context.Context, Trip)
	// Life, for an owned game, ends with the process. Its cause says how.
	Life context.Context
	// OnWorld hears when the pins settle on a world, and "" when they leave it.
	OnWorld func(uid string)
	// Follow lets the pins move to whichever world a person enters by hand.
	Follow bool
}

// Trip is one command and what came back, for the trace.
type Trip struct {
	Command string
	Started time.Time
	Took    time.Duration
	Lines   []string
	Class   string // the C# client's error code; "" when it would say Ok
	Err     error
	Read    bool // the command changes nothing
}

// Actor is a connected game.
type Actor struct {
	opts Options
	pool *wire.Pool
	life context.Context
	end  context.CancelCauseFunc
	done sync.WaitGroup

	mu     sync.Mutex
	dead   error       // the fatal error after which nothing more is sent
	frozen atomic.Bool // a wait ran out while the game drew no frame, and it has not answered since
	status *wire.Conn
	states stateLog

	pins     pinState
	offered  offered
	listed   map[string]wire.Listed
	readOnly []string
	access   *Access
	journal  logJournal
}

// Connect greets the game and follows its state. Nothing can be sent before
// PinMenu or PinWorld.
func Connect(ctx context.Context, opts Options) (*Actor, error) {
	if opts.Life == nil {
		opts.Life = context.Background()
	}
	if opts.Timeout == 0 {
		opts.Timeout = 30 * time.Second
	}
	a := &Actor{opts: opts, pool: &wire.Pool{Address: opts.Address, Connect: opts.Connect}}
	a.life, a.end = context.WithCancelCause(opts.Life)
	ctx, release := a.Bind(ctx)
	defer release()
	if err := a.subscribe(ctx); err != nil {
		a.Close()
		return nil, err
	}
	return a, nil
}

// Name is "client" or "server".
func (a *Actor) Name() string { return a.opts.Name }

// Owned reports whether this run started the game.
func (a *Actor) Owned() bool { return a.opts.Owned }

// Password opens the world that the game serves or hosts. It is empty unless
// vtlua generated it.
func (a *Actor) Password() Password { return Password(a.opts.Password) }

// Dedicated reports whether the game is a dedicated server.
func (a *Actor) Dedicated() bool { return a.opts.Dedicated }

// Bind returns a context that also ends when the game does. Pass its error
// through Ended.
func (a *Actor) Bind(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	if a.life.Err() != nil {
		cancel(context.Cause(a.life))
	}
	stop := context.AfterFunc(a.life, func() { cancel(context.Cause(a.life)) })
	return ctx, func() { stop(); cancel(nil) }
}

// Ended is why a bound context is done. The game's exit is kept for Err.
func (a *Actor) Ended(ctx context.Context) error { return a.fail(fault.Ended(ctx)) }

// Err is why the game can take no more commands, or nil.
func (a *Actor) Err() error {
	a.mu.Lock()
	dead := a.dead
	a.mu.Unlock()
	if dead != nil {
		return dead
	}
	return a.fail(fault.Ended(a.life))
}

// fail hands err back, after keeping it for Err if it is fatal. Only the first fatal
// error counts: the later ones follow from it.
func (a *Actor) fail(err error) error {
	if !fault.Fatal(err) {
		return err
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	a.dead = cmp.Or(a.dead, err)
	return a.dead
}

// Close drops the connections and leaves the game running.
func (a *Actor) Close() {
	a.end(fault.New(fault.Refused, "the %s is closed", a.opts.Name))
	a.done.Wait()
	a.pool.Close()
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.status != nil {
		a.status.Close()
		a.status = nil
	}
}
