package clr

import (
	"context"
	"fmt"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Spy records the calls of a method until its test ends.
type Spy struct {
	Method     string
	Parameters []string // of all the overloads and overrides that it hears

	client *Client
	scope  *scope
	id     int
	calls  []Call
	waited int    // how many of them Next has returned
	lost   string // why the bridge records no more
}

// Call is one finished call, as it was then.
type Call struct {
	Method   string // the overload or override, with its parameters
	Instance Value
	Args     map[string]Value
	Result   Value
	Error    *Exception
}

// Exception is what a call threw.
type Exception struct{ Exception, Message, Stack string }

// spiedCall is a Call on the wire.
type spiedCall struct {
	Method           string
	Instance, Result any
	Names            []string
	Args             []any
	Error            *failure
}

// Spy patches a method, given as Type.Method or Type.Method(int, string).
func (c *Client) Spy(ctx context.Context, method string) (*Spy, error) {
	if path, _, _ := strings.Cut(method, "("); !strings.Contains(strings.Trim(path, "."), ".") || len(method) > maxName {
		return nil, fault.New(fault.Invalid, "%.200q is no method", method).WithFix(`write "Character.Damage", or "Inventory.RemoveItem(string, int)" for one overload`)
	}
	answer, err := c.send(ctx, request{Op: "spy", Name: method, text: fmt.Sprintf("clr.spy(%q)", method)})
	if err != nil {
		return nil, err
	}
	return &Spy{Method: method, Parameters: answer.Names, client: c, scope: c.current(), id: answer.Spy}, nil
}

// fetch gets the calls that are new, after waiting up to the given time for one.
func (s *Spy) fetch(ctx context.Context, wait time.Duration) error {
	c := s.client
	if s.scope.ended != nil {
		e := *fault.From(s.scope.ended)
		e.Message = "the spy on " + s.Method + " " + e.Message
		return e.WithData("code", "stale").AsMistake()
	}
	r := request{Op: "calls", Spy: s.id, Wait: (wait + time.Millisecond - 1).Milliseconds(), text: "the calls of " + s.Method, read: true}
	if wait > 0 {
		r.timeout = wait + 2*time.Second // the bridge ends the wait, unless the game is frozen
	}
	for more := true; more; r.Wait = 0 {
		r.From = len(s.calls)
		answer, err := c.send(ctx, r)
		if err != nil {
			return err
		}
		if answer.Calls == nil {
			return fault.New(fault.Failed, "%w: %s are missing", wire.ErrGarbled, r.text)
		}
		for _, call := range answer.Calls {
			s.calls = append(s.calls, c.decodeCall(call))
		}
		more, s.lost = answer.More, answer.Lost
	}
	return nil
}

func (c *Client) decodeCall(wire spiedCall) Call {
	call := Call{Method: wire.Method, Args: map[string]Value{},
		Instance: c.decode(wire.Instance, "call.instance"), Result: c.decode(wire.Result, "call.result")}
	for i, name := range wire.Names[:min(len(wire.Names), len(wire.Args))] {
		call.Args[name] = c.decode(wire.Args[i], "call.args."+name)
	}
	if f, redact := wire.Error, c.actor.Secrets().ForScript; f != nil {
		call.Error = &Exception{f.Exception, redact(f.Message), redact(f.Stack)}
	}
	return call
}

func (s *Spy) incomplete() error {
	return fault.New(fault.Refused, "the calls of %s are not all known: %s", s.Method, s.lost).
		WithFix("spy on a method that is called less often, or start the spy later").WithData("code", "too_large")
}

// Calls lists every call that has finished.
func (s *Spy) Calls(ctx context.Context) ([]Call, error) {
	if err := s.fetch(ctx, 0); err != nil {
		return nil, err
	} else if s.lost != "" {
		return nil, s.incomplete()
	}
	return s.calls, nil
}

// Next returns the first call that is accepted, of those that no earlier Next has
// looked at. It may have finished before Next began.
func (s *Spy) Next(ctx context.Context, limit time.Duration, accept func(Call) bool) (Call, error) {
	deadline, began := time.Now().Add(limit), s.waited
	for last := false; ; {
		for s.scope.ended == nil && s.waited < len(s.calls) {
			if s.waited++; accept(s.calls[s.waited-1]) {
				return s.calls[s.waited-1], nil
			}
		}
		switch {
		case s.lost != "" && s.scope.ended == nil:
			return Call{}, s.incomplete()
		case last && s.waited == began:
			return Call{}, fault.New(fault.Timeout, "%s was not called within %v s", s.Method, limit.Seconds())
		case last:
			return Call{}, fault.New(fault.Timeout, "%s was called %d time(s) within %v s, but never as the predicate asks", s.Method, s.waited-began, limit.Seconds())
		}
		if err := s.fetch(ctx, max(time.Until(deadline), 0)); err != nil {
			return Call{}, err
		}
		last = !time.Now().Before(deadline)
	}
}

// MaxFrames is the most that Frames waits for.
const MaxFrames = 100000

// Frames waits for the game's next frames, and returns the length of each in seconds.
func (c *Client) Frames(ctx context.Context, count int, limit time.Duration) ([]Value, error) {
	if count < 1 || count > MaxFrames {
		return nil, fault.New(fault.Invalid, "the number of frames must be from 1 to %d", MaxFrames)
	}
	if limit == 0 {
		limit = c.actor.Timeout() + time.Duration(count)*100*time.Millisecond
	}
	answer, err := c.send(ctx, request{Op: "frames", Count: count, text: fmt.Sprintf("clr.frames(%d)", count), read: true, timeout: limit})
	if err != nil {
		return nil, err
	} else if len(answer.Values) != count {
		return nil, fault.New(fault.Failed, "%w: %d frames were asked for, and %d came", wire.ErrGarbled, count, len(answer.Values))
	}
	return answer.Values, nil
}
