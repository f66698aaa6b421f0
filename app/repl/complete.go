package repl

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"vtlua/bindings"
	"vtlua/host/run/report"
	"vtlua/lua/vm"
	"vtlua/stdlib/reference"
)

// completion is the words that start with what is typed of one.
type completion struct {
	typed string
	words []string
}

// places are where a word can be completed. Each pattern's groups are what leads
// to the word, and the word so far.
var places = sync.OnceValue(func() (p struct{ directive, command, argument, member *regexp.Regexp }) {
	p.directive = regexp.MustCompile(`^\s*(:)(\w*)$`)
	p.command = regexp.MustCompile(`^\s*/(/|@\S+ +|)(\S*)$`)
	p.argument = regexp.MustCompile(`([\w.]+:(?:exec|try|invoke|observe))\s*\(?\s*["']([^"' ]*)$`)
	p.member = regexp.MustCompile(`(?:^|[^\w.:]|\.\.)((?:[A-Za-z_]\w*[.:])*)(\w*)$`)
	return p
})

func (p *prompt) complete(ctx context.Context, before string) (c completion) {
	ctx, cancel := context.WithTimeout(ctx, glance)
	defer cancel()
	var words []string
	// What fails here only offers less, and a fatal error is told like any other.
	_ = p.inLua(ctx, func(L *lua.LState) {
		if m := places().directive.FindStringSubmatch(before); m != nil {
			c.typed, words = m[2], directives
		} else if m := places().command.FindStringSubmatch(before); m != nil {
			role, _ := p.addressee(m[1])
			c.typed, words = m[2], offered(L, lookUp(L, "game."+role), true, true)
			if m[1] == "" && strings.HasPrefix(m[2], "@") {
				words = p.clientNames("@")
			}
		} else if m := places().argument.FindStringSubmatch(before); m != nil {
			path, method, _ := strings.Cut(m[1], ":")
			console := method == "exec" || method == "try"
			c.typed, words = m[2], offered(L, lookUp(L, path), console, !console)
		} else if m := places().member.FindStringSubmatch(before); m != nil {
			if c.typed, words = m[2], members(L, m[1]); m[1] == "game.clients." {
				words = p.clientNames("")
			}
		}
	})
	for _, word := range words {
		// The game's words go into the line, where nothing sanitises them.
		if strings.HasPrefix(word, c.typed) && word == report.Sanitize(p.env.Run.Secrets.Redact(word)) && !strings.ContainsAny(word, " \t\r\n") {
			c.words = append(c.words, word)
		}
	}
	slices.Sort(c.words)
	c.words = slices.Compact(c.words)
	return c
}

// lookUp follows a path of names from the globals. It calls no function.
func lookUp(L *lua.LState, path string) lua.LValue {
	value := L.Get(lua.GlobalsIndex)
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' || r == ':' }) {
		value = L.GetField(value, name)
	}
	return value
}

// members are the names that can follow path; after a colon, only functions.
func members(L *lua.LState, path string) []string {
	value := lookUp(L, path)
	if names, ok := bindings.LiveMembers(L, value, strings.HasSuffix(path, ":")); ok {
		return names
	}
	if value.Type() == lua.LTString {
		value = L.GetGlobal("string")
	}
	class, names := vm.Members(value)
	if path == "assert." {
		return reference.Read().Members("vt.Assert")
	}
	return slices.DeleteFunc(names, func(name string) bool {
		switch {
		case !strings.HasSuffix(path, ":"):
			return false
		case class != "":
			return !isFunction(class, name)
		}
		return L.GetField(value, name).Type() != lua.LTFunction
	})
}

func (p *prompt) clientNames(prefix string) (names []string) {
	if s := p.game(); s != nil {
		for _, client := range s.Clients() {
			names = append(names, prefix+client.Name())
		}
	}
	return names
}

// offered is what the live game behind value can be sent.
func offered(L *lua.LState, value lua.LValue, commands, capabilities bool) (words []string) {
	var handle *bindings.Handle
	vm.Check(L, vm.Into(L, value, &handle))
	a := handle.Actor(L)
	if commands {
		listed, _ := a.Commands(vm.Context(L))
		for _, command := range listed {
			words = append(words, command.Name)
		}
	}
	if capabilities {
		names, _ := a.Capabilities(vm.Context(L))
		words = append(words, names...)
	}
	return words
}
