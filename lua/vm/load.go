package vm

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/lua/vm/compile"
)

// ErrUnfinished is in a syntax error that further lines could mend, which is
// how a prompt knows to read on.
var ErrUnfinished = compile.ErrUnfinished

// Load compiles a script without running it, and makes it the one beside which
// require looks.
func (v *VM) Load(path string) (*lua.LFunction, error) {
	v.SetScript(path)
	return v.loadFile(path)
}

// SetScript names the script beside which require looks.
func (v *VM) SetScript(path string) { v.scriptDir = filepath.Dir(files.Abs(path)) }

// Sources lists, as absolute paths, every file that was loaded, once for each time.
func (v *VM) Sources() []string { return v.sources }

// LoadString compiles source. Its error is a fault.Syntax.
func (v *VM) LoadString(name, source string) (*lua.LFunction, error) {
	if v.running == nil {
		defer v.limits.reset()
	}
	if source = strings.TrimPrefix(source, "\uFEFF"); strings.HasPrefix(source, "#!") {
		source = "--" + source
	}
	proto, err := compile.Chunk(name, source, v.operators, func() error {
		if v.checkMemory(0); v.running != nil {
			return v.running.ended()
		}
		return v.limits.abort
	})
	if err != nil && v.running != nil {
		return nil, cmp.Or(v.running.ended(), err)
	} else if err != nil {
		return nil, err
	}
	return v.L.NewFunctionFromProto(proto), nil
}

func (v *VM) loadFile(path string) (*lua.LFunction, error) {
	if err := checkReadable(path); err != nil {
		return nil, err
	}
	v.sources = append(v.sources, files.Abs(path))
	text, err := decode.TextFile(path)
	if err != nil {
		return nil, err
	}
	if v.options.Loaded != nil {
		v.options.Loaded(ChunkName(path), text)
	}
	return v.LoadString(ChunkName(path), string(text))
}

// ChunkName is how messages name a file: relative to the working directory when
// inside it, with forward slashes.
func ChunkName(path string) string {
	path = files.Abs(path)
	if relative, err := filepath.Rel(files.Abs("."), path); err == nil && filepath.IsLocal(relative) {
		path = relative
	}
	return filepath.ToSlash(path)
}

// loadResult returns a chunk, or nil and the message.
func loadResult(L *lua.LState, fn *lua.LFunction, err error) int {
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	return push(L, fn)
}

// baseLoad is both load and loadstring.
func baseLoad(L *lua.LState) int {
	source, name := buffer{L: L}, "(load)"
	if reader, ok := L.Get(1).(*lua.LFunction); ok {
		for piece, _ := asString(call1(L, reader)); piece != ""; piece, _ = asString(call1(L, reader)) {
			source.add(piece)
		}
	} else {
		name = checkString(L, 1)
		source.add(name)
	}
	if name = optString(L, 2, name); strings.HasPrefix(name, "=") || strings.HasPrefix(name, "@") {
		name = name[1:]
	} else if line, _, more := strings.Cut(name, "\n"); more || len(line) > 43 {
		name = fmt.Sprintf(`[string "%.43s..."]`, line)
	} else {
		name = `[string "` + line + `"]`
	}
	fn, err := Of(L).LoadString(name, string(source.bytes))
	if env, ok := L.Get(4).(*lua.LTable); ok && err == nil {
		fn.Env = env
	}
	return loadResult(L, fn, err)
}

func baseLoadfile(L *lua.LState) int {
	fn, err := Of(L).loadFile(checkString(L, 1))
	return loadResult(L, fn, err)
}

func baseDofile(L *lua.LState) int {
	fn, err := Of(L).loadFile(checkString(L, 1))
	Check(L, err)
	L.SetTop(0)
	L.Push(fn)
	L.Call(0, lua.MultRet)
	return L.GetTop()
}

const defaultPath = "?.lua;?/init.lua"

func (v *VM) openPackage() {
	v.pkg = v.library("package", map[string]lua.LGFunction{"loadlib": refusal("package.loadlib", noPrograms)})
	v.pkg.RawSetString("loaded", v.loaded)
	v.pkg.RawSetString("preload", v.L.CreateTable(0, 0))
	v.pkg.RawSetString("path", lua.LString(defaultPath))
	v.pkg.RawSetString("config", lua.LString(string(filepath.Separator)+"\n;\n?\n!\n-"))
	v.L.SetGlobal("module", lua.LNil)
}

// Register adds modules to those of the Options.
func (v *VM) Register(modules ...*Module) {
	v.options.Modules = slices.Concat(v.options.Modules, modules)
}

func (v *VM) builtin() []*Module { return append(slices.Clip(v.options.Modules), JSON) }

// Provide makes value what require returns for name.
func (v *VM) Provide(name string, value lua.LValue) { v.loaded.RawSetString(name, value) }

// Builtin is the module of that name, whatever a script has put into package.loaded, or nil.
func (v *VM) Builtin(name string) lua.LValue {
	for _, m := range v.builtin() {
		if m.Name == name {
			return m.Table(v.L)
		}
	}
	return lua.LNil
}

func baseRequire(L *lua.LState) int {
	v, name := Of(L), checkString(L, 1)
	if value := v.loaded.RawGetString(name); lua.LVAsBool(value) {
		return push(L, value)
	}
	if module := v.Builtin(name); module != lua.LNil {
		return push(L, module)
	}
	if v.loading[name] {
		Raise(L, fault.New(fault.Script, "module '%s' requires itself", name).WithFix("move what the modules share into another one"))
	}
	v.loading[name] = true
	defer delete(v.loading, name)
	if value := call1(L, v.findModule(L, name), lua.LString(name)); value != lua.LNil {
		v.loaded.RawSetString(name, value)
	} else if v.loaded.RawGetString(name) == lua.LNil {
		v.loaded.RawSetString(name, lua.LTrue)
	}
	return push(L, v.loaded.RawGetString(name))
}

// folders yields those in which require looks. The further ones may be costly to find.
func (v *VM) folders(yield func(string) bool) {
	if yield(v.options.Root) && yield(v.scriptDir) {
		for _, find := range v.further {
			if slices.ContainsFunc(find(), func(dir string) bool { return !yield(dir) }) {
				return
			}
		}
	}
}

// AddFolders makes require look in more folders, after all others.
func (v *VM) AddFolders(more func() []string) { v.further = append(v.further, more) }

func (v *VM) findModule(L *lua.LState, name string) lua.LValue {
	if loader := L.GetField(v.pkg.RawGetString("preload"), name); loader != lua.LNil {
		return loader
	}
	Check(L, decode.CheckPath(name))
	var tried []string
	for dir := range v.folders {
		for template := range strings.SplitSeq(lua.LVAsString(v.pkg.RawGetString("path")), ";") {
			path := decode.Path(strings.ReplaceAll(template, "?", strings.ReplaceAll(name, ".", "/"))).In(dir)
			if path == "" || slices.Contains(tried, ChunkName(path)) {
				continue
			}
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				fn, err := v.loadFile(path)
				Check(L, err)
				return fn
			}
			tried = append(tried, ChunkName(path))
		}
	}
	var builtin []string
	for _, m := range v.builtin() {
		builtin = append(builtin, m.Name)
	}
	fix := "create one of those files, or add the module's folder to lua_path in vtlua.lua"
	if nearest := fault.Nearest(name, builtin); nearest != "" {
		fix = "did you mean " + nearest + "? If not, " + fix
	} else if strings.HasPrefix(name, "vt.") {
		fix = fault.Choices(name, builtin)
	}
	missing := fault.New(fault.Script, "module '%s' not found: tried %s", name, strings.Join(tried[:min(len(tried), 12)], ", ")).WithFix("%s", fix)
	missing.Mistake = strings.HasPrefix(name, "vt.") // any other may be optional
	Raise(L, missing)
	return nil
}

// CheckSyntax parses each file, and runs none.
func CheckSyntax(files ...string) error {
	v := New(Options{})
	defer v.Close()
	var problems []error
	for _, file := range files {
		_, err := v.Load(file)
		problems = append(problems, err)
	}
	return errors.Join(problems...)
}
