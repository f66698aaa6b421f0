package project

import (
	"context"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/run/evidence"
	"vtlua/host/session"
)

// Booter keeps one of a project's sessions up at a time: a machine runs one
// game client.
type Booter struct {
	Project *Project
	Games   *session.Games
	// Spec, if set, takes the place of the project's.
	Spec func(m *machine.Machine, name string) (session.Spec, error)

	name string
	up   *session.Session
}

// Up is the session of this name if it is booted, usable or not, and else nil.
func (b *Booter) Up(name string) *session.Session {
	if b.name != name {
		return nil
	}
	return b.up
}

// UpName names the session that is booted, and is "" when none is.
func (b *Booter) UpName() string {
	if b.up == nil {
		return ""
	}
	return b.name
}

// Prepare boots the session unless it is up and usable. No test runs on a game
// after a fatal error: an owned session boots anew.
func (b *Booter) Prepare(ctx context.Context, name string) (*session.Session, error) {
	if s := b.Up(name); s != nil && s.Usable() {
		return s, nil
	} else if s != nil && s.Attached() {
		return nil, fault.New(fault.Failed, "the session %s is attached, and cannot be booted anew", name)
	}
	b.Release()
	if err := fault.Ended(ctx); err != nil {
		return nil, err
	}
	var spec session.Spec
	err := b.Games.Step(evidence.Preflight, "find the files of the session "+name, evidence.StepOptions{Session: name}, func() error {
		m, err := b.Games.Run.Machine()
		if err == nil && b.Spec != nil {
			spec, err = b.Spec(m, name)
		} else if err == nil {
			spec, err = b.Project.Spec(m, name)
		}
		return err
	})
	if err == nil {
		b.name = name
		b.up, err = b.Games.Open(ctx, spec)
	}
	return b.up, err
}

// Release tears down whichever session is up.
func (b *Booter) Release() {
	if b.up != nil {
		_ = b.up.Close() // its steps hold the errors
	}
	b.name, b.up = "", nil
}
