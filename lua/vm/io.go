package vm

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// file is open for reading or for writing. Standard output has no closer.
type file struct {
	source *os.File
	reader *bufio.Reader
	writer io.Writer
	closer io.Closer
	closed bool
}

func (v *VM) openIO() {
	class := &Class[*file]{Name: "file", Methods: map[string]func(*lua.LState, *file) int{
		"close":   whileOpen(fileClose),
		"flush":   whileOpen(fileFlush),
		"lines":   whileOpen(func(L *lua.LState, f *file) int { return push(L, lines(L, f, false)) }),
		"read":    whileOpen(fileRead),
		"seek":    whileOpen(fileSeek),
		"setvbuf": whileOpen(fileFlush),
		"write":   whileOpen(fileWrite),
	}}
	stdout := &file{writer: v.options.Stdout}
	const noInput = "scripts have no standard input; read vt.args, os.getenv or a file"
	table := v.library("io", map[string]lua.LGFunction{
		"open": func(L *lua.LState) int {
			f, err := v.open(checkString(L, 1), optString(L, 2, "r"))
			if err != nil {
				return ioResult(L, err)
			}
			return push(L, class.New(L, f))
		},
		"lines": func(L *lua.LState) int {
			f, err := v.open(checkString(L, 1), "r")
			Check(L, err)
			return push(L, lines(L, f, true))
		},
		"close": func(L *lua.LState) int { return class.method("close")(L) },
		"flush": func(L *lua.LState) int { return fileFlush(L, stdout) },
		"write": func(L *lua.LState) int { return fileWrite(L, stdout) },
		"type": func(L *lua.LState) int {
			if f, ok := class.Is(L.CheckAny(1)); !ok {
				return push(L, lua.LNil)
			} else if f.closed {
				return push(L, lua.LString("closed file"))
			}
			return push(L, lua.LString("file"))
		},
		"input":   refusal("io.input", noInput),
		"read":    refusal("io.read", noInput),
		"output":  refusal("io.output", noChanges),
		"tmpfile": refusal("io.tmpfile", noChanges),
		"popen":   refusal("io.popen", noPrograms),
	})
	table.RawSetString("stdout", class.New(v.L, stdout))
	table.RawSetString("stderr", class.New(v.L, stdout))
}

func (v *VM) open(name, mode string) (*file, error) {
	var f file
	switch mode = strings.TrimRight(mode, "bt"); {
	case mode == "r":
		if err := checkReadable(name); err != nil {
			return nil, err
		}
		source, err := os.Open(name)
		var failed *fs.PathError
		if errors.As(err, &failed) {
			return nil, fault.New(fault.Invalid, "%s: %w", name, failed.Err)
		}
		f = file{source: source, reader: bufio.NewReader(source), closer: source}
	case mode == "w" && v.options.Create != nil:
		if err := decode.CheckPath(name); err != nil {
			return nil, err
		}
		sink, err := v.options.Create(name)
		if err != nil {
			return nil, err
		}
		f = file{writer: sink, closer: sink}
	default:
		return nil, fault.New(fault.Refused, "%s cannot be opened with mode %q", name, mode).WithFix(noChanges)
	}
	v.files[&f] = true
	return &f, nil
}

// CloseFiles closes the files that scripts left open, so that the evidence is complete.
func (v *VM) CloseFiles() error {
	var errs []error
	for f := range v.files {
		errs = append(errs, v.closeFile(f))
	}
	return errors.Join(errs...)
}

func (v *VM) closeFile(f *file) error {
	if f.closer == nil {
		return errors.New("cannot close standard file")
	}
	delete(v.files, f)
	f.closed = true
	return f.closer.Close()
}

// ioResult is Lua's convention: true, or nil and the message.
func ioResult(L *lua.LState, err error) int {
	if err != nil {
		return push(L, lua.LNil, lua.LString(err.Error()))
	}
	return push(L, lua.LTrue)
}

func whileOpen(method func(*lua.LState, *file) int) func(*lua.LState, *file) int {
	return func(L *lua.LState, f *file) int {
		if f.closed {
			L.RaiseError("attempt to use a closed file")
		}
		return method(L, f)
	}
}

func fileClose(L *lua.LState, f *file) int { return ioResult(L, Of(L).closeFile(f)) }

// fileFlush has nothing to do: writes are not buffered.
func fileFlush(L *lua.LState, _ *file) int { return ioResult(L, nil) }

func fileWrite(L *lua.LState, f *file) int {
	if f.writer == nil {
		return ioResult(L, errors.New("the file is open for reading"))
	}
	out := buffer{L: L}
	for i := range L.GetTop() {
		out.add(checkString(L, i+1))
	}
	put(L, f, out.bytes)
	return ioResult(L, nil)
}

func fileSeek(L *lua.LState, f *file) int {
	whence, ok := map[string]int{"set": io.SeekStart, "cur": io.SeekCurrent, "end": io.SeekEnd}[optString(L, 1, "cur")]
	if !ok || f.reader == nil {
		return ioResult(L, errors.New(`only a file that is read can seek, from "set", "cur" or "end"`))
	}
	distance := optInt(L, 2, 0)
	if whence == io.SeekCurrent {
		distance -= f.reader.Buffered()
	}
	position, err := f.source.Seek(int64(distance), whence)
	if err != nil {
		return ioResult(L, err)
	}
	f.reader.Reset(f.source)
	return push(L, lua.LNumber(position))
}

func lines(L *lua.LState, f *file, closeAtEnd bool) lua.LValue {
	return L.NewFunction(func(L *lua.LState) int {
		L.SetTop(0)
		results := whileOpen(fileRead)(L, f)
		if closeAtEnd && L.Get(-1) == lua.LNil {
			Check(L, Of(L).closeFile(f))
		}
		return results
	})
}

func fileRead(L *lua.LState, f *file) int {
	if f.reader == nil {
		return ioResult(L, errors.New("the file is open for writing"))
	}
	if L.GetTop() == 0 {
		L.Push(lua.LString("*l"))
	}
	formats := L.GetTop()
	for i := 1; i <= formats && L.Get(-1) != lua.LNil; i++ {
		L.Push(f.read(L, i))
	}
	return L.GetTop() - formats
}

func (f *file) read(L *lua.LState, arg int) lua.LValue {
	_, atEnd := f.reader.Peek(1)
	format := strings.TrimPrefix(checkString(L, arg), "*")
	switch {
	case strings.HasPrefix(format, "a"):
		return f.readBytes(L, math.MaxInt)
	case atEnd != nil:
		return lua.LNil
	case L.Get(arg).Type() == lua.LTNumber:
		return f.readBytes(L, checkInt(L, arg))
	case strings.HasPrefix(format, "l"):
		return f.readLine(L)
	case strings.HasPrefix(format, "n"):
		var n float64
		if _, err := fmt.Fscan(f.reader, &n); err != nil {
			return lua.LNil
		}
		return lua.LNumber(n)
	}
	L.ArgError(arg, "invalid format")
	return nil
}

func (f *file) readBytes(L *lua.LState, count int) lua.LValue {
	out := buffer{L: L}
	_, err := io.Copy(&out, io.LimitReader(f.reader, int64(count)))
	Check(L, err)
	return out.value()
}

// readLine drops CRLF too, so that a script reads alike on every system.
func (f *file) readLine(L *lua.LState) lua.LValue {
	out := buffer{L: L}
	for more := true; more; {
		piece, isPrefix, err := f.reader.ReadLine()
		if !errors.Is(err, io.EOF) {
			Check(L, err)
		}
		out.add(string(piece))
		more = isPrefix
	}
	return out.value()
}
