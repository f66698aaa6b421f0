package runner

import (
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// The kinds of hook.
const (
	setup        = "setup"
	teardown     = "teardown"
	lazySetup    = "lazy_setup"
	lazyTeardown = "lazy_teardown"
	beforeEach   = "before_each"
	afterEach    = "after_each"
)

const maxNesting = 200

// Names lists the globals of the vocabulary.
func Names() []string { return slices.Sorted(maps.Keys(new(Runner).vocabulary())) }

func (r *Runner) vocabulary() map[string]lua.LGFunction {
	words := map[string]lua.LGFunction{"pending": r.pending, "finally": r.finally}
	for word, kind := range map[string]block{
		"describe": {}, "context": {}, "insulate": {insulated: true}, "expose": {exposed: true},
		"it": {isTest: true}, "test": {isTest: true}, "spec": {isTest: true},
	} {
		words[word] = func(L *lua.LState) int { return r.declare(L, word, kind) }
	}
	for word, kind := range map[string]string{
		setup: setup, "strict_setup": setup, lazySetup: lazySetup, beforeEach: beforeEach,
		teardown: teardown, "strict_teardown": teardown, lazyTeardown: lazyTeardown, afterEach: afterEach,
	} {
		words[word] = func(L *lua.LState) int {
			b := r.mustDeclare(L, word)
			if L.Get(1).Type() == lua.LTString { // busted lets a hook have a name
				L.Remove(1)
			}
			if b.hooks == nil {
				b.hooks = map[string][]hook{}
			}
			b.hooks[kind] = append(b.hooks[kind], hook{function(L, word, 1), b.lineOf(L)})
			return 0
		}
	}
	return words
}

func (r *Runner) mustDeclare(L *lua.LState, word string) *block {
	if r.declaring == nil {
		vm.Raise(L, fault.New(fault.Invalid, "%s cannot be called inside a test or a hook", word).
			WithFix("move it into a describe, or to the top of the file"))
	}
	return r.declaring
}

func function(L *lua.LState, word string, position int) lua.LValue {
	value := L.Get(position)
	if value.Type() != lua.LTFunction && L.GetMetaField(value, "__call") == lua.LNil {
		vm.Raise(L, fault.New(fault.Invalid, "%s needs a function, not %s", word, vm.Pretty(value)).WithFix("pass function() ... end"))
	}
	return value
}

// lineOf is the calling line, or b's own when a helper in another file calls.
func (b *block) lineOf(L *lua.LState) int {
	if source, line := vm.Caller(L); source == b.source {
		return line
	}
	return b.line
}

func (r *Runner) declare(L *lua.LState, word string, b block) int {
	parent := r.mustDeclare(L, word)
	if L.Get(1).Type() == lua.LTFunction { // busted names such a block after its word
		L.Insert(lua.LString(word), 1)
	}
	if !lua.LVCanConvToString(L.Get(1)) {
		vm.Raise(L, fault.New(fault.Invalid, "%s needs a name, not %s", word, vm.Pretty(L.Get(1))).WithFix(`write %s("name", function() ... end)`, word))
	}
	// it("name") is pending, but it("name", misspelled) is a mistake.
	if word != "pending" && (!b.isTest || L.GetTop() > 1) {
		b.body = function(L, word, 2)
	}
	if !b.isTest && len(parent.ancestors()) >= maxNesting {
		vm.Raise(L, fault.New(fault.Invalid, "blocks nest deeper than %d levels", maxNesting).WithFix("look for a describe that declares itself"))
	}
	b.parent, b.file, b.source, b.line = parent, parent.file, parent.source, parent.lineOf(L)
	b.name = strings.TrimPrefix(parent.name+" "+vm.ToString(L, L.Get(1)), " ")
	for _, tag := range tags(b.name) {
		r.seenTags[tag] = true
	}
	selected := r.options.selects(vm.Context(L), b.name, b.isTest)
	if selected {
		parent.children = append(parent.children, &b)
	}
	// A block that is left out may hold tests, and an expose can serve other files.
	parent.hasContent = parent.hasContent || b.isTest || b.exposed || !selected
	return 0
}

func (r *Runner) pending(L *lua.LState) int {
	if r.running == nil || !r.running.inTest {
		return r.declare(L, "pending", block{isTest: true})
	}
	reason := "pending"
	if L.Get(1) != lua.LNil {
		reason = vm.ToString(L, L.Get(1))
	}
	r.running.pending = fault.New(fault.Script, "%w: %s", errPending, reason).WithData("reason", reason)
	return vm.Raise(L, r.running.pending)
}

func (r *Runner) finally(L *lua.LState) int {
	if r.running == nil || !r.running.inTest {
		vm.Raise(L, fault.New(fault.Invalid, "finally can be called only inside a test").WithFix("use after_each or teardown here"))
	}
	r.running.finally = append(r.running.finally, function(L, "finally", 1))
	return 0
}
