// Package repl is the Lua prompt. An input is an expression, whose values are
// printed; statements, over as many lines as they need; `/command`, for the
// game's console; or `:word`, for the prompt itself. The modules and `game` are
// globals, and a top-level local outlives its input.
//
// On a terminal lines are edited, completed and remembered, and Ctrl-C ends only
// what is running. Elsewhere inputs are read until the end, and only their
// values reach standard output. Either way, what the games do by themselves is
// told as it happens.
package repl

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/app"
	"vtlua/bindings"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// Options describe a prompt. The zero value reads piped input, with the project's
// session that is up as `game`, or else the games that a script has opened.
type Options struct {
	// Chunks are evaluated instead of any input, until one fails.
	Chunks []string
	// Presses, for a person at a terminal, delivers Ctrl-C while Lua runs.
	Presses <-chan struct{}
	// Input takes the place of standard input, unless a person is at a terminal.
	Input io.Reader
	// History is the file that keeps a person's lines.
	History string
	// Held is the failed test that the prompt looks into, if any.
	Held vm.Locals

	// Found is the game, when it is not a project's, and Attach attaches to it anew.
	Found  *session.Session
	Attach func(context.Context) (*session.Session, error)
}

// lines is where inputs come from. Its methods other than Write are for one
// goroutine at a time.
type lines interface {
	// ReadLine returns io.EOF at the end, and errDropped for Ctrl-C.
	ReadLine(prompt string) (string, error)
	// Write shows whole lines, whatever is being typed.
	io.Writer
}

type prompt struct {
	Options
	env     *bindings.Env
	report  *evidence.Report
	vm      *vm.VM
	lines   lines
	editor  *editor // nil without a terminal
	session string  // the project's session that is `game`, or ""

	games   games
	chores  chan func()
	saved   []input
	failed  []error // the first of each kind, since the kinds decide the exit code
	line    int     // the number of the last one read
	leaving bool
}

// Open gives the terminal and Ctrl-C to a prompt on e's games, until the
// person leaves. The terminal must not be raw.
func Open(ctx context.Context, a *app.App, e *bindings.Env, options Options) error {
	defer a.Terminal.Suspend()()
	if options.Chunks == nil && AtTerminal() {
		home, err := machine.Home()
		if err != nil {
			return err
		}
		presses, restore := a.Divert()
		defer restore()
		options.Presses, options.History = presses, filepath.Join(home, "history")
	}
	return converse(ctx, e, options)
}

// converse returns when the person leaves, the input ends or ctx does. What failed at
// a terminal is no error; otherwise the error stands for the inputs that failed.
func converse(ctx context.Context, env *bindings.Env, options Options) (err error) {
	p := &prompt{Options: options, env: env, report: run.In(ctx).Report, chores: make(chan func())}
	if p.Presses != nil {
		p.editor = newEditor(os.Stdin, p.History, env.Run.Secrets, func(before string) (c completion) {
			p.meanwhile(ctx, func() { c = p.complete(ctx, before) })
			return c
		})
		p.lines = p.editor
		defer p.editor.release()
	} else {
		p.lines = newPipe(cmp.Or[io.Reader](p.Input, os.Stdin))
	}
	closeVM := p.openVM()
	defer func() { err = errors.Join(err, closeVM()) }()
	p.setGlobals()
	p.setLocals()
	defer p.watchGames(ctx)()
	if p.editor != nil {
		p.greet()
	}
	p.catchUp(ctx)
	if p.Chunks != nil {
		return errors.Join(append(p.failed, p.runChunks(ctx))...)
	}
	return p.loop(ctx)
}

func (p *prompt) setGlobals() {
	L := p.vm.L
	for _, module := range p.env.Modules() {
		L.SetGlobal(globalOf(module), module.Table(L))
	}
	L.SetGlobal("help", L.NewFunction(p.help))
	if _, up := p.env.Current.Up(); p.Found == nil && up != "" {
		p.session = up
		L.SetGlobal("game", p.env.NamedGame(L, up))
		return
	}
	if p.Found == nil {
		p.Found = session.Newest(p.env.Games)
	}
	if p.Found != nil {
		L.SetGlobal("game", p.env.FoundGame(L, p.game))
	}
}

func globalOf(module *vm.Module) string { return strings.TrimPrefix(module.Name, "vt.") }

func (p *prompt) runChunks(ctx context.Context) error {
	for _, text := range p.Chunks {
		if err := p.take(ctx, text, false); err != nil || p.leaving {
			return err
		}
	}
	return nil
}

func (p *prompt) loop(ctx context.Context) error {
	for pending := new(draft); !p.leaving; {
		line, err := p.read(ctx, pending.prompt())
		switch {
		case errors.Is(err, errDropped):
			pending = new(draft)
			continue
		case errors.Is(err, io.EOF) && p.editor != nil:
			return nil
		case errors.Is(err, io.EOF):
			p.leaving = true
		case err != nil:
			return err
		default:
			p.line++
			if !pending.add(line) {
				continue
			}
		}
		err = p.take(ctx, pending.text.String(), !p.leaving)
		if errors.Is(err, errReadOn) {
			continue
		}
		first := p.line - pending.lines + 1
		if pending = new(draft); ctx.Err() != nil {
			return fault.Ended(ctx)
		}
		if err != nil && p.editor == nil {
			p.fail(fault.At(fmt.Sprint("stdin:", first), err))
		} else if err != nil {
			p.fail(err)
		}
		p.catchUp(ctx)
	}
	return errors.Join(p.failed...)
}

// read waits for a line, and meanwhile serves the games and the editor.
func (p *prompt) read(ctx context.Context, prompt string) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = p.lines.ReadLine(prompt)
		done <- err
	}()
	for {
		select {
		case err := <-done:
			return line, err
		case chore := <-p.chores:
			chore()
		case <-p.games.stirred:
			p.catchUp(ctx)
		case <-ctx.Done():
			return "", fault.Ended(ctx)
		}
	}
}

// meanwhile runs a chore of the editor's on the goroutine that owns the games and the interpreter.
func (p *prompt) meanwhile(ctx context.Context, chore func()) {
	done := make(chan struct{})
	select {
	case p.chores <- func() { chore(); close(done) }:
		<-done
	case <-ctx.Done():
	}
}

// errReadOn asks for another line of the same input.
var errReadOn = errors.New("unfinished")

// take carries out one input. A fatal error fails it even if its Lua caught that.
func (p *prompt) take(ctx context.Context, text string, more bool) error {
	if text = tidy(text); text == "" {
		return nil
	}
	ctx, _ = run.Enter(ctx)
	ctx, stop := p.interruptible(ctx)
	defer stop()
	if word, ok := strings.CutPrefix(text, ":"); ok {
		return p.env.Games.Verdict(ctx, p.direct(ctx, word))
	}
	in, err := p.compile(text)
	if more && errors.Is(err, vm.ErrUnfinished) {
		return errReadOn
	} else if err != nil {
		return in.locate(err)
	}
	values, err := p.vm.Call(ctx, in.chunk)
	if err = p.env.Games.Verdict(ctx, err); err != nil {
		return in.locate(err)
	}
	p.follow(ctx)
	p.saved = append(p.saved, in)
	return p.show(ctx, values)
}

// interruptible lets Ctrl-C end ctx until stop is called.
func (p *prompt) interruptible(ctx context.Context) (_ context.Context, stop func()) {
	select {
	case <-p.Presses: // meant for an earlier input
	default:
	}
	ctx, cancel := context.WithCancelCause(ctx)
	done := make(chan struct{})
	go func() {
		defer close(done)
		select {
		case <-p.Presses:
			p.say("") // ends the line on which the terminal has echoed ^C
			cancel(fault.New(fault.Interrupted, "interrupted"))
		case <-ctx.Done():
		}
	}()
	return ctx, func() { cancel(nil); <-done }
}

// show prints a string or a reply as its text, and any other value as Lua.
func (p *prompt) show(ctx context.Context, values []lua.LValue) error {
	if len(values) == 0 {
		return nil
	}
	return p.inLua(ctx, func(L *lua.LState) {
		var texts []string
		for _, value := range values {
			if text, ok := bindings.ShowLive(L, value); ok {
				texts = append(texts, text)
			} else if vm.HasText(value) {
				texts = append(texts, vm.ToString(L, value))
			} else {
				texts = append(texts, vm.Pretty(value))
			}
		}
		p.print(strings.Join(texts, "\t"))
	})
}

// inLua runs body where it may raise, and call Lua.
func (p *prompt) inLua(ctx context.Context, body func(*lua.LState)) error {
	_, err := p.vm.Call(ctx, p.vm.L.NewFunction(func(L *lua.LState) int {
		body(L)
		return 0
	}))
	return err
}

// print is for results, which go where Lua's print does.
func (p *prompt) print(text string) { p.report.Print(text + "\n") }

// say is for all else, and for any goroutine.
func (p *prompt) say(format string, args ...any) {
	_, _ = fmt.Fprintln(p.lines, report.Sanitize(p.env.Run.Secrets.Redact(fmt.Sprintf(format, args...))))
}

// fail shows an error. Unless a person has seen it, it also fails the run.
func (p *prompt) fail(err error) {
	for _, problem := range fault.Split(err) {
		p.say("error: %v", problem)
		if p.editor == nil && !slices.ContainsFunc(p.failed, func(other error) bool { return fault.KindOf(other) == fault.KindOf(problem) }) {
			p.failed = append(p.failed, problem)
		}
	}
}
