// Package vm is the Lua 5.1 interpreter of vtlua: gopher-lua, repaired where it
// differs from the reference implementation, sandboxed, and held to limits of
// time, memory and depth. It also holds what bindings are written with: Module,
// Class, Args, Return, Raise, Plain and Value.
//
// A VM belongs to one goroutine at a time. Bindings call back into Lua with
// Call, never with the library's PCall, and take their context from Context.
package vm

import (
	"io"
	"reflect"

	lua "github.com/yuin/gopher-lua"
)

// Options is what the host gives an interpreter. The zero value is usable.
type Options struct {
	// Root is the project's folder, where require looks first.
	Root string
	// Modules are what require finds before any file, beside JSON.
	Modules []*Module
	// Stdout takes print, io.write and io.stderr.
	Stdout io.Writer
	// Create makes the new file that io.open(name, "w") writes. It decides
	// which names are allowed; without it no file can be written.
	Create func(name string) (io.WriteCloser, error)
	// Hidden reports the environment variables that os.getenv must not show.
	Hidden func(name string) bool
	// Mask, if set, rewrites the text of each error that a binding raises, and the results of a Masked one.
	Mask func(text string) string
	// Loaded, if set, gets each Lua file that is read, under its ChunkName.
	Loaded func(name string, text []byte)
	// Memory is the limit in bytes; 0 means MaxMemory.
	Memory int
}

// VM is one interpreter with its globals.
type VM struct {
	// L makes values and holds the globals. Code runs through Call, never on L.
	L *lua.LState

	options    Options
	operators  map[string]lua.LValue
	loaded     *lua.LTable // package.loaded
	pkg        *lua.LTable
	modules    map[*Module]*lua.LTable
	classes    map[any]*lua.LTable // metatables, by *Class
	layouts    map[reflect.Type]layout
	shapes     map[string]*Shape
	errorMeta  *lua.LTable
	trampoline *lua.LFunction

	running    *scope
	idle       []*lua.LState
	coroutines map[*lua.LState]*coroutine
	files      map[*file]bool
	asserted   lua.LValue // what assert last raised
	limits     limits
	failed     failure

	assertions, falseAssertions int        // that held; and of those, that returned false
	runtimeError                lua.LValue // what the interpreter itself last raised
	coroutineError              lua.LValue // what last ended a coroutine
	caught                      caught
	testBodies                  int // calls of CallTest that are running

	scriptDir string
	further   []func() []string // of AddFolders
	sources   []string
	loading   map[string]bool
}

// New makes an interpreter. Close it when done.
func New(options Options) *VM {
	if options.Stdout == nil {
		options.Stdout = io.Discard
	}
	if options.Memory == 0 {
		options.Memory = MaxMemory
	}
	v := &VM{
		L: lua.NewState(lua.Options{
			SkipOpenLibs:        true,
			CallStackSize:       maxFrames,
			MinimizeStackMemory: true,
			RegistrySize:        256,
			RegistryGrowStep:    4096,
			RegistryMaxSize:     maxRegisters,
		}),
		options:    options,
		modules:    map[*Module]*lua.LTable{},
		classes:    map[any]*lua.LTable{},
		coroutines: map[*lua.LState]*coroutine{},
		files:      map[*file]bool{},
		loading:    map[string]bool{},
		layouts:    map[reflect.Type]layout{},
		shapes:     map[string]*Shape{},
	}
	v.trampoline = v.L.NewFunction(func(L *lua.LState) int {
		L.Call(L.GetTop()-1, lua.MultRet)
		return L.GetTop()
	})
	v.L.G.Registry.RawSetString(registryKey, &lua.LUserData{Value: v, Metatable: lua.LNil})
	v.openBase()
	v.openPackage()
	v.openOperators()
	v.openString()
	v.openTable()
	v.openMath()
	v.openCoroutine()
	v.openSystem()
	v.openErrors()
	return v
}

const registryKey = "vtlua"

// Of is the interpreter that L belongs to.
func Of(L *lua.LState) *VM {
	if s, ok := L.Context().(*scope); ok {
		return s.vm
	}
	return L.G.Registry.RawGetString(registryKey).(*lua.LUserData).Value.(*VM)
}

// Close ends suspended coroutines and closes the files that scripts left open.
// Its error is that of a file which could not be written.
func (v *VM) Close() error {
	for _, c := range v.coroutines {
		c.stop()
	}
	return v.CloseFiles()
}

// library fills the global table name, creating it if need be.
func (v *VM) library(name string, funcs map[string]lua.LGFunction) *lua.LTable {
	table, ok := v.L.GetGlobal(name).(*lua.LTable)
	if !ok {
		table = v.L.CreateTable(0, len(funcs))
		v.L.SetGlobal(name, table)
	}
	v.loaded.RawSetString(name, table)
	return v.L.SetFuncs(table, funcs)
}

func push(L *lua.LState, values ...lua.LValue) int {
	for _, value := range values {
		L.Push(value)
	}
	return len(values)
}

// Arguments copies the running function's arguments from position first on.
func Arguments(L *lua.LState, first int) []lua.LValue {
	values := make([]lua.LValue, max(L.GetTop()-first+1, 0))
	for i := range values {
		values[i] = L.Get(first + i)
	}
	return values
}

// metafield reads a field of value's metatable, protected or not.
func metafield(value lua.LValue, name string) lua.LValue {
	var meta lua.LValue
	switch value := value.(type) {
	case *lua.LTable:
		meta = value.Metatable
	case *lua.LUserData:
		meta = value.Metatable
	}
	if table, ok := meta.(*lua.LTable); ok {
		return table.RawGetString(name)
	}
	return lua.LNil
}
