package runner

import (
	"iter"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/lua/assertions"
	"vtlua/lua/vm"
)

// block is a file, a describe or a test.
type block struct {
	parent *block
	file   *File
	source string
	name   string // the full one
	line   int
	body   lua.LValue // nil for a pending test
	isTest bool
	done   bool // the test has an outcome, or the body has run

	hasContent bool // its body declared a test, selected or not
	bodyFailed bool

	session  string
	children []*block
	hooks    map[string][]hook

	insulated, exposed bool
	outside            vm.Globals  // while the block is entered
	changes            []vm.Change // while it is not

	// The spies and stubs of its body are in place while it is entered, and those of its setup until its teardown.
	bodySpies, setupSpies assertions.Scope

	lazyStarted bool
	blocked     error // why its tests cannot run in this pass
}

type hook struct {
	body lua.LValue
	line int
}

// tests yields the tests of b that are declared so far.
func (b *block) tests() iter.Seq[*block] {
	return func(yield func(*block) bool) {
		b.walk(func(c *block) bool { return !c.isTest || yield(c) })
	}
}

// walk visits b and all below it, and reports whether visit accepted them all.
func (b *block) walk(visit func(*block) bool) bool {
	return visit(b) && !slices.ContainsFunc(b.children, func(c *block) bool { return !c.walk(visit) })
}

func (b *block) finished() bool { return b.walk(func(c *block) bool { return c.done }) }

func (b *block) has(test func(*block) bool) bool {
	return !b.walk(func(c *block) bool { return !test(c) })
}

// outcome is the result so far of the file whose root block is b.
func (b *block) outcome() File {
	file := *b.file
	file.Finished = b.finished()
	file.Declared = b.walk(func(c *block) bool { return c.isTest || c.done && !c.bodyFailed })
	for t := range b.tests() {
		file.Tests = append(file.Tests, t.name)
	}
	return file
}

// ancestors lists the enclosing blocks, outermost first.
func (b *block) ancestors() []*block {
	if b.parent == nil {
		return nil
	}
	return append(b.parent.ancestors(), b.parent)
}

func (b *block) info() Info {
	return Info{Name: b.name, File: b.source, Line: b.line, Tags: tags(b.name), Session: b.session}
}

// hookInfo names a step of b that is not a test.
func (b *block) hookInfo(kind string, line int) Info {
	info := b.info()
	if info.Name == "" {
		info.Name = b.source
	}
	info.Name, info.Line, info.IsHook = strings.TrimSpace(info.Name)+" ("+kind+")", line, true
	return info
}

// enter gives the block the globals, spies and stubs with which it was last
// left, and returns the function that leaves it.
func (b *block) enter(v *vm.VM) (leave func()) {
	leaveGlobals := b.enterGlobals(v)
	b.bodySpies.Resume()
	return func() {
		b.setupSpies.End()
		b.bodySpies.Suspend()
		leaveGlobals()
	}
}

// spyScope owns the spies and stubs of b's body. Those of an expose last as its globals do.
func (b *block) spyScope() *assertions.Scope {
	switch {
	case !b.exposed:
		return &b.bodySpies
	case !b.parent.insulated:
		return &b.parent.bodySpies
	case b.parent.parent != nil:
		return &b.parent.parent.bodySpies
	}
	return new(assertions.Scope)
}

func (b *block) enterGlobals(v *vm.VM) (leave func()) {
	if !b.insulated && !b.exposed {
		return func() {}
	}
	b.outside = v.Globals()
	for _, change := range b.changes {
		change.Redo()
	}
	return func() {
		changes := b.outside.Changes()
		b.outside = nil
		for _, change := range changes {
			if b.insulated {
				change.Undo()
			} else if b.parent.insulated {
				b.parent.outside.Accept(change)
			}
		}
		if b.insulated {
			b.changes = changes
		}
	}
}
