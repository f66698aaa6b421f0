// Package clr reaches the objects of one running game through the bridge plugin.
// Every request takes one path, which applies the rules of commands: it runs under
// the pins, a mutation is sent at most once and never while polling, and all is traced.
//
// Requests come from one goroutine at a time.
package clr

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
)

// Client is the bridge of one game process. It connects at its first request.
type Client struct {
	actor *console.Actor
	dial  Dial
	conn  *conn
	scope *scope // nil until something is held

	proven   int  // the bridge's stamp when the pins last held
	watching bool // whether that stamp changes with the world
	names    map[string]Value

	overrides []override
}

// scope is the life of references and spies: one test, on one connection.
type scope struct {
	objects map[int]*Object
	ended   error // completes a sentence about a reference; nil while it lives
}

// New returns the client for a game whose bridge is reached with dial.
func New(a *console.Actor, dial Dial) *Client {
	return &Client{actor: a, dial: dial, names: map[string]Value{}}
}

// request is what is asked of the bridge. Only the exported fields are sent.
type request struct {
	ID    int      `json:"id"`
	Op    string   `json:"op"`
	Stamp int      `json:"stamp,omitempty"`
	On    any      `json:"on,omitempty"`
	Name  string   `json:"name,omitempty"`
	Args  []any    `json:"args,omitempty"`
	Count int      `json:"count,omitempty"`
	Spy   int      `json:"spy,omitempty"`
	From  int      `json:"from,omitempty"`
	Wait  int64    `json:"wait,omitempty"` // milliseconds
	Token string   `json:"token,omitempty"`
	Watch []string `json:"watch,omitempty"`

	text    string // as a script would write it
	read    bool
	query   string // the name under which read_only would make it a read
	timeout time.Duration
}

// worldMembers hold the game's world. The bridge knows no game type, so it is told.
var worldMembers = []string{"ZNet.instance", "ZNet.m_world"}

// send runs one request under the rules.
func (c *Client) send(ctx context.Context, r request) (*reply, error) {
	if err := c.actor.Err(); err != nil {
		return nil, err
	}
	ctx, release := c.actor.Bind(ctx)
	defer release()
	r.read = r.read || ctx.Value(readingKey{}) != nil
	if err := c.permit(ctx, r); err != nil {
		return nil, err
	}
	if err := c.connect(ctx); err != nil {
		return nil, err
	}
	// The bridge does not run a request that it answers with "moved", so this repeats nothing.
	const tries = 8
	check := c.actor.CheckIfMoved
	if !c.watching {
		check = c.actor.Check
	}
	for try := 1; ; try++ {
		if err := check(ctx); err != nil {
			return nil, err
		}
		r.Stamp = c.proven
		answer, err := c.trip(ctx, r)
		switch {
		case err != nil:
			return nil, err
		case answer.Moved == 0:
			return answer, c.conclude(ctx, r, answer)
		case try == tries:
			return nil, fault.New(fault.Incomplete, "%s did not run: the %s keeps loading assemblies or worlds", r.text, c.actor.Name())
		}
		if err := c.prove(ctx, answer.Moved); err != nil {
			return nil, err
		}
	}
}

func (c *Client) permit(ctx context.Context, r request) error {
	switch {
	case r.read:
		return nil
	case !console.Polling(ctx):
		return c.actor.RequireCheats(r.text)
	}
	fix := "do it once, before vt.eventually"
	if r.query != "" {
		fix += `; if it only reads, list "` + r.query + `" under read_only in vtlua.lua`
	}
	return fault.New(fault.Refused, "%s may change the game, so vt.eventually must not repeat it", r.text).WithFix("%s", fix)
}

// conclude returns a reading only if the game is still where the pins held.
func (c *Client) conclude(ctx context.Context, r request, answer *reply) error {
	if r.read {
		if err := c.actor.CheckIfMoved(ctx); err != nil {
			return err
		}
	}
	if answer.Error != nil {
		return c.refusal(r, answer.Error)
	}
	return nil
}

// prove checks the pins, which then hold for as long as the bridge's stamp stays.
func (c *Client) prove(ctx context.Context, stamp int) error {
	clear(c.names)
	err := c.actor.Check(ctx)
	if err == nil {
		c.proven = stamp
	}
	return err
}

func (c *Client) connect(ctx context.Context) error {
	if c.conn != nil {
		return nil
	}
	socket, token, err := c.dial(ctx)
	if err != nil {
		return err
	}
	c.conn, c.proven = newConn(socket), 0
	greeting, err := c.await(ctx, request{Op: "hello", Token: token, Watch: worldMembers})
	switch {
	case fault.Is(err, fault.Failed):
		err = fault.New(fault.Refused, "it did not accept vtlua's token: %s", fault.From(err).Message).WithFix("restart the game")
	case err == nil && greeting.Protocol != protocol:
		err = fault.New(fault.Refused, "it is of another version of vtlua").WithFix("run `vtlua setup --bridge DIR` again, and restart the game")
	}
	if err != nil {
		c.hangUp()
		return c.actor.Unanswered("the bridge", true, err)
	}
	c.watching = greeting.Watching
	return c.prove(ctx, greeting.Stamp)
}

// trip sends one request, once, and records it.
func (c *Client) trip(ctx context.Context, r request) (*reply, error) {
	if ctx.Err() != nil {
		return nil, c.actor.Ended(ctx)
	}
	t := console.Trip{Command: r.text, Started: time.Now(), Read: r.read}
	answer, err := c.await(ctx, r)
	if t.Took, t.Err = time.Since(t.Started), err; err != nil {
		c.actor.Sent(ctx, t)
		// Hanging up keeps a frozen game from running the mutation when it wakes.
		if c.conn.broken || !r.read {
			c.hangUp()
		}
		return nil, c.actor.Unanswered(r.text, r.read, err)
	}
	if answer.Error != nil {
		t.Class, t.Lines = answer.Error.Code, strings.Split(strings.TrimSpace(answer.Error.Message+"\n"+answer.Error.Stack), "\n")
	} else {
		t.Lines = []string{c.summary(answer)}
	}
	// To learn that a name is a type or a method says nothing about the game.
	if answer.Moved == 0 && answer.Type == "" && answer.Owners == nil {
		c.actor.Sent(ctx, t)
	}
	return answer, nil
}

// await gives a request its deadline, and ends sooner for a game that hangs for good.
func (c *Client) await(ctx context.Context, r request) (*reply, error) {
	if r.timeout == 0 {
		r.timeout = c.actor.Timeout()
	}
	return c.conn.exchange(ctx, r, func() error {
		status, err := c.actor.Status(ctx)
		if err != nil {
			return nil // the game's end comes through ctx, with its cause
		}
		_, err = c.actor.Stalled(status)
		return err
	})
}

// checkSize refuses what the bridge would hang up on, before anything is sent.
func checkSize(args []any) error {
	if text, _ := json.Marshal(args); len(text) > maxRequest-maxName*2 { // encode has left only what JSON can hold
		return fault.New(fault.Invalid, "the arguments are longer than %d MiB", maxRequest>>20).WithFix("pass less at a time")
	}
	return nil
}

func (c *Client) current() *scope {
	if c.scope == nil {
		c.scope = &scope{objects: map[int]*Object{}}
	}
	return c.scope
}

func (c *Client) endScope(why *fault.Error) {
	if c.scope != nil {
		c.scope.ended, c.scope.objects, c.scope = why, nil, nil
	}
}

func (c *Client) hangUp() {
	c.endScope(fault.New(fault.Refused, "was lost with the connection to the %s's bridge", c.actor.Name()).WithFix("get it again"))
	if c.conn != nil {
		c.conn.close()
		c.conn = nil
	}
}

// EndTest releases every reference and removes every spy. If the game does not
// answer, the connection is closed, which does the same.
func (c *Client) EndTest(ctx context.Context) {
	if c.scope == nil {
		return
	}
	c.endScope(fault.New(fault.Refused, "belongs to an earlier test or hook").WithFix("get it in the test that uses it, or in before_each"))
	if c.conn == nil {
		return
	}
	if answer, err := c.conn.exchange(ctx, request{Op: "release", timeout: time.Second}, nil); err != nil || answer.Error != nil {
		c.hangUp()
	}
}

// Close ends the references, as the game stops.
func (c *Client) Close() {
	c.endScope(fault.New(fault.Refused, "belongs to the %s as it was before it restarted or closed", c.actor.Name()).WithFix("get it again"))
	c.hangUp()
}
