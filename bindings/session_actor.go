package bindings

import (
	"context"
	"regexp"
	"strconv"
	"time"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/game/placement"
	"vtlua/host/game/transit"
	"vtlua/host/machine"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// Handle is a client or a server in a script's hands. It finds its game at each
// use, so one that a file keeps outlasts restarts and new boots.
type Handle struct {
	role machine.Role
	name string
	Game func(*lua.LState) *session.Game
}

func newHandle(g *session.Game) *Handle {
	return &Handle{g.Spec.Role, g.Name(), func(*lua.LState) *session.Game { return g }}
}

func handleOf(L *lua.LState, g *session.Game) lua.LValue { return actorClass.New(L, newHandle(g)) }

// Actor is the running game's pinned connection; it raises when the game is closed.
func (h *Handle) Actor(L *lua.LState) *console.Actor {
	c, err := h.Game(L).Console()
	vm.Check(L, err)
	return c
}

// Player is the running game's; it raises when the game is closed.
func (h *Handle) Player(L *lua.LState) *placement.Player {
	p, err := h.Game(L).Player()
	vm.Check(L, err)
	return p
}

// Bridge reaches the running game's objects.
func (h *Handle) Bridge(L *lua.LState) *clr.Client {
	c, err := h.Game(L).Bridge()
	vm.Check(L, err)
	return c
}

// Client is the running game with its player and plan; it raises for a dedicated server.
func (h *Handle) Client(L *lua.LState) transit.Client {
	c, err := h.Game(L).Transit()
	vm.Check(L, err)
	return c
}

// defaultWait is the time of a wait that names none.
const defaultWait = 30 * time.Second

// commandArgs reads a command, its tokens, and a last table of options.
func commandArgs(L *lua.LState, method string) (command string, args []any) {
	vm.Check(L, fault.At(method+": command", vm.Into(L, L.Get(1), &command)))
	for i := 2; i <= L.GetTop(); i++ {
		value, err := vm.Plain(L.Get(i))
		if _, last := L.Get(i).(*lua.LTable); last && i == L.GetTop() && err == nil {
			var options struct{ Timeout *time.Duration }
			if err = decode.Into(value, &options); err == nil && options.Timeout == nil {
				break
			} else if err == nil {
				value = console.Timeout(*options.Timeout)
			} else {
				err = fault.From(err).WithFix("a last table holds only timeout; pass each word, such as point.x, as an argument of its own")
			}
		}
		vm.Check(L, fault.At(method+": argument "+strconv.Itoa(i-1), err))
		args = append(args, value)
	}
	return command, args
}

type actorMethod = func(*lua.LState, *Handle) int

func sender(name string, send func(*console.Actor, context.Context, string, ...any) (*console.Reply, error)) actorMethod {
	return func(L *lua.LState, h *Handle) int {
		command, args := commandArgs(L, name)
		reply, err := send(h.Actor(L), session.Verbatim(vm.Context(L)), command, args...)
		vm.Check(L, err)
		return vm.Return(L, replyClass.New(L, h.Actor(L).ForScript(reply)))
	}
}

// reader is a method without arguments that returns one value of the actor's.
func reader[T any](name string, read func(*console.Actor, context.Context) (T, error)) actorMethod {
	return func(L *lua.LState, h *Handle) int {
		vm.Args(L, name+"()")
		return vm.Result(L)(read(h.Actor(L), vm.Context(L)))
	}
}

// action is a method without arguments or results.
func action(name string, act func(*session.Game, context.Context) error) actorMethod {
	return func(L *lua.LState, h *Handle) int {
		vm.Args(L, name+"()")
		return vm.Done(L, act(h.Game(L), vm.Context(L)))
	}
}

// logPattern is wait_log's plain text, or { regexp = "..." }.
type logPattern struct {
	compiled *regexp.Regexp
	shown    string
}

func (p *logPattern) Decode(value any) (err error) {
	var given struct{ Regexp string }
	if text, plain := value.(string); plain {
		p.shown, given.Regexp = strconv.Quote(text), console.TextPattern(text)
	} else {
		if list, ok := value.([]any); ok && len(list) == 1 {
			value = decode.Object{{Key: "regexp", Value: list[0]}}
		}
		if err := decode.Into(value, &given); err != nil {
			return err
		}
		p.shown = "a line that matches " + given.Regexp
	}
	if given.Regexp == "" {
		return fault.New(fault.Invalid, "is empty, and would match any line")
	}
	if p.compiled, err = regexp.Compile(given.Regexp); err != nil {
		return fault.New(fault.Invalid, "%w", err).WithFix(`this is a Go regular expression, not a Lua pattern: write [[\d+]] for digits`)
	}
	return nil
}

// protection is the option of every way into a world.
type protection struct{ Protect bool }

var actorClass = &vm.Class[*Handle]{
	Name:   "actor",
	String: func(h *Handle) string { return h.name },
	Properties: map[string]func(*lua.LState, *Handle) any{
		"role":      func(_ *lua.LState, h *Handle) any { return string(h.role) },
		"world_uid": func(L *lua.LState, h *Handle) any { return orNil(h.Actor(L).World()) },
		"extra": func(L *lua.LState, h *Handle) any {
			if p := h.Game(L).Spec; p.IsServer() {
				return p.Extra
			}
			return nil
		},
	},
	Methods: map[string]actorMethod{
		"exec": sender("exec", (*console.Actor).Exec),
		"try":  sender("try", (*console.Actor).Try),
		"invoke": func(L *lua.LState, h *Handle) int {
			capability, args := commandArgs(L, "invoke")
			return vm.Masked(L, vm.Result(L)(h.Actor(L).Invoke(session.Verbatim(vm.Context(L)), capability, args...)))
		},
		"observe": func(L *lua.LState, h *Handle) int {
			capability, args := commandArgs(L, "observe")
			return vm.Masked(L, vm.Result(L)(h.Actor(L).Observe(session.Verbatim(vm.Context(L)), capability, args...)))
		},
		"state":        reader("state", (*console.Actor).State),
		"plugins":      reader("plugins", (*console.Actor).Plugins),
		"capabilities": reader("capabilities", (*console.Actor).Capabilities),
		"process": func(L *lua.LState, h *Handle) int {
			vm.Args(L, "process()")
			return vm.Return(L, h.Game(L).Process())
		},
		"wait_state": func(L *lua.LState, h *Handle) int {
			name, limit := "", defaultWait
			vm.Args(L, "wait_state(name, seconds)", &name, vm.Optional(&limit))
			return vm.Done(L, h.Actor(L).WaitState(vm.Context(L), name, limit))
		},
		"wait_log": func(L *lua.LState, h *Handle) int {
			pattern, limit := logPattern{}, defaultWait
			vm.Args(L, "wait_log(text, seconds)", &pattern, vm.Optional(&limit))
			found, err := h.Actor(L).WaitLog(vm.Context(L), pattern.compiled, pattern.shown, limit)
			vm.Check(L, err)
			return push(L, found)
		},
		"log": func(L *lua.LState, h *Handle) int {
			options := struct{ Since string }{"test"}
			if vm.Args(L, "log(options)", vm.Optional(&options)); options.Since != "test" && options.Since != "boot" {
				vm.Raise(L, fault.New(fault.Invalid, `log: since must be "test" or "boot"`))
			}
			return vm.Result(L)(h.Actor(L).Log(vm.Context(L), options.Since == "boot"))
		},
		"ensure_access": func(L *lua.LState, h *Handle) int {
			vm.Args(L, "ensure_access()")
			return vm.Done(L, transit.EnsureAccess(vm.Context(L), h.Actor(L)))
		},
		"save": func(L *lua.LState, h *Handle) int {
			vm.Args(L, "save()")
			return vm.Result(L)(h.Game(L).Save(vm.Context(L)))
		},
		"close":   action("close", (*session.Game).Close),
		"leave":   action("leave", (*session.Game).Leave),
		"restart": action("restart", (*session.Game).Restart),
		"join": func(L *lua.LState, h *Handle) int {
			var target lua.LValue
			options := struct {
				Protect bool
				Refused string
			}{Protect: true}
			vm.Args(L, "join(server, options)", &target, vm.Optional(&options))
			join := session.JoinOptions{Protect: options.Protect, Refused: options.Refused}
			var server *Handle
			if target.Type() != lua.LTUserData {
				vm.Check(L, fault.At("join: the world's UID", vm.Into(L, target, &join.UID)))
			} else {
				vm.Check(L, fault.At("join: server", vm.Into(L, target, &server)))
				join.Server = server.Game(L)
			}
			return vm.Done(L, h.Game(L).Join(vm.Context(L), join))
		},
		"host": func(L *lua.LState, h *Handle) int {
			options := protection{true}
			vm.Args(L, "host(options)", vm.Optional(&options))
			return vm.Done(L, h.Game(L).Host(vm.Context(L), options.Protect))
		},
		"wait_for_world": func(L *lua.LState, h *Handle) int {
			uid, options := "", protection{true}
			vm.Args(L, "wait_for_world(uid, options)", &uid, vm.Optional(&options))
			return vm.Done(L, h.Client(L).WaitForWorld(vm.Context(L), uid, options.Protect))
		},
	},
}
