package repl

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
	"vtlua/stdlib/reference"
)

const overview = `  game.client:state()   an expression prints its values; a statement may span lines
  /cli_world            a console command or an owner/capability; //command is the server's
  help(placement)       the reference of a module, function or object, or of a "name"
  :save FILE            write the inputs that succeeded as a test
  :pin, :reboot         go on after a fatal error: in the same game, or in a new one
  :quit, Ctrl-D         leave; Ctrl-C ends only what is running, and Tab completes
Globals: game, `

func (p *prompt) help(L *lua.LState) int {
	if L.GetTop() == 0 {
		return vm.Done(L, p.helpOn(""))
	}
	value := L.Get(1)
	if name, ok := value.(lua.LString); ok {
		return vm.Done(L, p.helpOn(string(name)))
	}
	entry := entryOf(L, value)
	if entry == nil {
		return vm.Raise(L, fault.New(fault.Invalid, "the reference has no entry for this %s", value.Type()).WithFix(`give its name, as in help "arrive"`))
	}
	p.print(entry.Text())
	return 0
}

func (p *prompt) helpOn(name string) error {
	if name == "" {
		var globals []string
		for _, module := range p.env.Modules() {
			globals = append(globals, globalOf(module))
		}
		p.print(overview + strings.Join(globals, ", "))
		return nil
	}
	entries := reference.Read().Find(name)
	if len(entries) == 0 {
		return fault.New(fault.Invalid, "the reference has no %q", name).WithFix("%s", fault.Suggest(name, reference.Read().Names()))
	}
	var texts []string
	for _, entry := range entries {
		texts = append(texts, entry.Text())
	}
	p.print(strings.Join(texts, "\n\n"))
	return nil
}

// entryOf knows a module or an object by its class, and a function by finding it
// in something that a global leads to.
func entryOf(L *lua.LState, value lua.LValue) *reference.Entry {
	all := reference.Read()
	classOf := func(owner lua.LValue) *reference.Entry {
		name, _ := vm.Members(owner)
		if owner == L.GetGlobal("assert") {
			name = "assert"
		}
		return all.Class(name)
	}
	if class := classOf(value); class != nil {
		return class
	}
	var owners []lua.LValue
	L.G.Global.ForEach(func(_, global lua.LValue) { owners = append(owners, global) })
	for _, path := range []string{"vt.json", "game.client", "game.server"} {
		found, _ := vm.Try(L, L.NewFunction(func(L *lua.LState) int { return vm.Return(L, lookUp(L, path)) }))
		if owners = append(owners, found...); path == "game.client" && len(found) > 0 && found[0] != lua.LNil {
			break // both are of one class, and game.server may ask the game
		}
	}
	for _, owner := range owners {
		if class := classOf(owner); class != nil {
			for _, function := range class.Functions {
				if L.GetField(owner, function.Member) == value {
					return function
				}
			}
		}
	}
	return nil
}

func isFunction(class, name string) bool {
	if c := reference.Read().Class(class); c != nil {
		for _, function := range c.Functions {
			if function.Member == name {
				return true
			}
		}
	}
	return false
}
