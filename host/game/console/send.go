package console

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Exec sends a command once, under the pins, and requires that it is accepted.
// Each argument is one token, or a Timeout, a Quoted or Own.
func (a *Actor) Exec(ctx context.Context, command string, args ...any) (*Reply, error) {
	reply, err := a.Try(ctx, command, args...)
	if err != nil {
		return nil, err
	}
	return reply, reply.Refusal()
}

// Line is Exec for vtlua's own commands: it returns the line that starts with
// prefix, and a reply without one is a refusal.
func (a *Actor) Line(ctx context.Context, prefix, command string, args ...any) (string, error) {
	reply, err := a.Exec(ctx, command, args...)
	if err != nil {
		return "", err
	}
	return reply.OwnLine(prefix)
}

// OwnLine is Expect for vtlua's own commands, where a missing line is no test's fault.
func (r *Reply) OwnLine(prefix string) (string, error) {
	line, err := r.Expect(prefix)
	if err != nil {
		return "", fault.New(fault.Failed, "%s", fault.From(err).Message)
	}
	return line, nil
}

// Try is Exec for a command that the game may refuse. A mismatch, a timeout or
// a lost reply is still an error.
func (a *Actor) Try(ctx context.Context, command string, args ...any) (*Reply, error) {
	if err := a.Err(); err != nil {
		return nil, err
	}
	r, err := a.compose(command, args)
	if err != nil {
		return nil, err
	}
	ctx, release := a.Bind(ctx)
	defer release()
	c, err := a.classify(ctx, r)
	if err != nil {
		return nil, a.fail(err)
	}
	reply, err := a.pinned(ctx, c)
	return reply, a.fail(err)
}

func (a *Actor) pinned(ctx context.Context, c command) (*Reply, error) {
	if c.is(enters) {
		if err := a.selectCharacter(ctx); err != nil {
			return nil, err
		}
	}
	if !a.standingGuards(c) {
		if err := a.check(ctx, ""); err != nil {
			return nil, err
		}
	}
	switch {
	case c.is(enters):
		a.depart(entering)
	case c.is(leaves):
		a.depart(leaving)
	}
	reply, err := a.send(ctx, c)
	if err != nil {
		return nil, err
	}
	if c.is(leaves) && !reply.Accepted {
		a.pins.moving = staying
	}
	if reply.Code == "expectation_mismatch" {
		return nil, a.mismatch(ctx, reply)
	}
	// The pin check vouches for the reading only if the game's state did not change between
	// them.
	if c.is(readOnly) && a.epoch() != a.pins.epoch {
		if err := a.check(ctx, ""); err != nil {
			return nil, err
		}
	}
	if err := a.readResult(c, reply); err != nil {
		return nil, err
	}
	return reply, a.judgeSilence(ctx, c, reply)
}

// errUnstarted marks a command that expired in the queue, and will never run.
var errUnstarted = errors.New("it had not started and will not run")

// send is trip, and under Patient sends a read again that never started.
func (a *Actor) send(ctx context.Context, c command) (*Reply, error) {
	for unexplained := 0; ; {
		reply, err := a.trip(ctx, c)
		if !errors.Is(err, errUnstarted) || !c.is(readOnly) || ctx.Value(patientKey{}) == nil {
			return reply, err
		}
		stalled, waitErr := a.awaitFrames(ctx)
		if waitErr != nil {
			return nil, waitErr
		}
		// A running game that twice fails to start a command has a stuck queue.
		if unexplained++; stalled {
			unexplained = 0
		} else if unexplained == 2 {
			return nil, err
		}
	}
}

// trip sends one command, once, and records it.
func (a *Actor) trip(ctx context.Context, c command) (*Reply, error) {
	conn, err := a.pool.Get(ctx)
	if err != nil {
		return nil, a.unreachable(err)
	}
	if err := fault.Ended(ctx); err != nil {
		a.pool.Put(conn)
		return nil, err
	}
	a.journal.marked = time.Time{}
	t := Trip{Command: c.text, Started: time.Now(), Read: c.is(readOnly)}
	t.Lines, t.Err = conn.Command(ctx, c.sent(), c.timeout)
	t.Took = time.Since(t.Started)
	a.pool.Put(conn)
	reply, class := judge(c.text, t.Lines)
	t.Class = class
	a.opts.Trace(ctx, t)
	if t.Err != nil {
		return nil, a.abandon(c, a.unreachable(t.Err))
	}

	_, timedOut := reply.Line(timeoutPrefix)
	_, early := reply.Line("Error: Console not available")
	switch {
	case reply.unstarted:
		err := fault.New(fault.Timeout, "%s did not run on the %s within %v s: %w", c.name, a.opts.Name, c.timeout.Seconds(), errUnstarted)
		return nil, a.explain(err, "", min(frozenAfter, c.timeout/2))
	case timedOut:
		return nil, a.abandon(c, fault.New(fault.Timeout, "it did not finish within %v s", c.timeout.Seconds()).
			WithFix("if it needs longer, give it { timeout = seconds }"))
	case early:
		return nil, fault.New(fault.Incomplete, "the %s's console is not available yet, so %s did not run", a.opts.Name, c.name)
	case slices.Contains(cutShort, reply.Code):
		return nil, a.abandon(c, fault.New(fault.Failed, "%w", CutShort{reply}))
	}
	a.frozen.Store(false)
	return reply, nil
}

// cutShort are the codes of a command that started, and whose end nobody saw.
var cutShort = []string{"unloaded", "command_disconnected", "no_output", "result_serialization", "missing_result",
	"transition_timeout", "cancelled", "extension_unloaded"}

// unreachable words a lost connection. If the game itself has ended, the error says how.
func (a *Actor) unreachable(err error) error {
	if !fault.Is(err, fault.Failed, fault.Refused) || errors.Is(err, wire.ErrGarbled) {
		return err
	}
	if _, probe := a.Status(context.Background()); probe != nil {
		select { // the subscription is about to find the same, and says how the game ended
		case <-a.life.Done():
			return fault.Ended(a.life)
		case <-time.After(6 * time.Second):
		}
	}
	return fault.New(fault.Failed, "%s", fault.From(err).Message).WithFix("the %s's BepInEx log may say why ValheimCLI dropped the connection", a.opts.Name)
}

// abandon is the error for a command that was sent and gave no usable answer.
func (a *Actor) abandon(c command, cause error) error {
	a.pins.abandoned = true
	e := *fault.From(cause)
	switch {
	case e.Kind == fault.Exited:
		e.Message = "during " + c.name + ", " + e.Message
	case !c.is(readOnly):
		e.Kind, e.Message = fault.UnknownOutcome, fmt.Sprintf("%s may or may not have run on the %s, and is not sent again: %s", c.text, a.opts.Name, e.Message)
	case e.Kind != fault.Interrupted:
		e.Message = c.name + " on the " + a.opts.Name + ": " + e.Message
	}
	return a.explain(&e, "", min(frozenAfter, c.timeout/2))
}

// judgeSilence refuses a command that the game does not have. A dedicated
// server answers a mistyped name exactly as it answers a quiet command.
func (a *Actor) judgeSilence(ctx context.Context, c command, reply *Reply) error {
	silent, blank := reply.silent()
	if !silent || c.capability != nil {
		return nil
	}
	listed, err := a.findCommand(ctx, c.name)
	switch {
	case err != nil && !c.is(readOnly):
		return a.abandon(c, err)
	case err != nil:
		return err
	case listed == nil:
		reply.Accepted, reply.Code = false, "unknown_command"
		reply.Lines = append(reply.Lines, "ERROR: code=unknown_command message=The "+a.opts.Name+" has no command "+c.name+
			"; "+fault.Suggest(c.name, slices.Collect(maps.Keys(a.listed))))
	case blank:
		reply.Accepted, reply.Code = false, "no_output"
	}
	return nil
}

// findCommand looks a console command up, afresh unless it was listed before.
func (a *Actor) findCommand(ctx context.Context, name string) (*wire.Listed, error) {
	if _, ok := a.listed[name]; !ok {
		if _, err := a.Commands(ctx); err != nil {
			return nil, err
		}
	}
	if listed, ok := a.listed[name]; ok {
		return &listed, nil
	}
	return nil, nil
}

// Commands lists the game's console commands.
func (a *Actor) Commands(ctx context.Context) ([]wire.Listed, error) {
	ctx, release := a.Bind(ctx)
	defer release()
	conn, err := a.pool.Get(ctx)
	if err != nil {
		return nil, a.fail(a.unreachable(err))
	}
	all, err := conn.Commands(ctx)
	a.pool.Put(conn)
	if err != nil {
		return nil, a.fail(a.unreachable(err))
	}
	a.listed = map[string]wire.Listed{}
	for _, listed := range all {
		a.listed[strings.ToLower(listed.Name)] = listed
	}
	return all, nil
}
