package session

import (
	"context"
	"slices"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

// Describe gives the spec of a session's name.
type Describe func(m *machine.Machine, name string) (*spec.Session, error)

// Current keeps one named session up at a time: a machine runs one game client.
type Current struct {
	Games    *Games
	Describe Describe

	name string
	up   *Session
}

// Up is the session that is booted, usable or not, and its name. It is nil when none is.
func (c *Current) Up() (*Session, string) { return c.up, c.name }

// Prepare boots the session unless it is up and usable. No test runs on a game
// after a fatal error: an owned session boots anew.
func (c *Current) Prepare(ctx context.Context, name string) (*Session, error) {
	if s := c.up; s != nil && c.name == name && s.Usable() {
		return s, nil
	} else if s != nil && c.name == name && slices.ContainsFunc(s.Games, func(g *Game) bool { return !g.Spec.Owned() }) {
		return nil, fault.New(fault.Failed, "the session %s is attached, and cannot be booted anew", name)
	}
	c.Release(ctx)
	if err := fault.Ended(ctx); err != nil {
		return nil, err
	}
	var described *spec.Session
	options := evidence.StepOptions{Title: "Finding the files of the session " + name, Session: name}
	err := Step(ctx, evidence.Preflight, "find the files of the session "+name, options, func() error {
		m, err := run.In(ctx).Run.Machine()
		if err == nil {
			described, err = c.Describe(m, name)
		}
		return err
	})
	if err == nil {
		if c.up, err = c.Games.Open(ctx, described); err == nil {
			c.name = name
		}
	}
	return c.up, err
}

// Release tears down whichever session is up.
func (c *Current) Release(ctx context.Context) {
	if c.up != nil {
		_ = c.up.Close(ctx) // its steps hold the errors
	}
	c.name, c.up = "", nil
}
