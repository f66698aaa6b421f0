// Package compile turns Lua source into a function prototype. Between the
// library's parser and its compiler it rewrites the constructs that the library
// compiles or runs wrongly.
package compile

import (
	"errors"
	"fmt"
	"io"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"vtlua/host/base/fault"
)

// The operators that compiled code calls as functions. Each is compiled as a
// call of this string, and the constant is then swapped for the function, which
// so stays out of reach of scripts and of setfenv.
const (
	Concat = "\x00operator concat" // (...) joins its operands
	Length = "\x00operator length" // (value)
	Resume = "\x00operator resume" // (...) takes the results of a coroutine.resume that nothing else reads
	Pcall  = "\x00operator pcall"  // (...) likewise, of a pcall or an xpcall
	Extend = "\x00operator extend" // (table, n, ...) stores the values after index n and returns the table
)

// ErrUnfinished is the cause of a syntax error that more text could mend.
var ErrUnfinished = errors.New("the text ends too early")

// Chunk compiles source. Its error is a fault.Syntax at "name:line". The parser
// calls check as it goes, and gives up on its error.
func Chunk(name, source string, operators map[string]lua.LValue, check func() error) (proto *lua.FunctionProto, err error) {
	if err := checkEscapes(name, source); err != nil {
		return nil, err
	}
	if err := checkNesting(source); err != nil {
		return nil, syntaxError(name, source, err)
	}
	chunk, err := parse.Parse(checkedReader{strings.NewReader(source), check}, name)
	if err == nil {
		var r rewriter
		if chunk = r.block(chunk); r.err != nil {
			return nil, syntaxError(name, source, r.err)
		}
		proto, err = lua.Compile(chunk, name)
	}
	if err != nil {
		return nil, syntaxError(name, source, err)
	}
	link(proto, operators)
	return proto, nil
}

// checkNesting refuses a large source before the parser's stack takes gigabytes.
func checkNesting(source string) error {
	if len(source) < 1<<16 {
		return nil
	}
	scanner, depth := parse.NewScanner(strings.NewReader(source), ""), 0
	for lexer := new(parse.Lexer); ; {
		token, err := scanner.Scan(lexer)
		if err != nil || token.Type == parse.EOF {
			return nil //nolint:nilerr // the parser finds the same error
		}
		switch token.Type {
		case '(', '{', '[', parse.TDo, parse.TIf, parse.TFunction, parse.TRepeat:
			depth++
		case ')', '}', ']', parse.TEnd, parse.TUntil:
			depth--
		}
		if depth > maxNesting {
			return &lua.CompileError{Line: token.Pos.Line, Message: fmt.Sprintf(tooDeep, maxNesting)}
		}
	}
}

type checkedReader struct {
	io.Reader
	check func() error
}

func (r checkedReader) Read(p []byte) (int, error) {
	if err := r.check(); err != nil {
		panic(err) // the parser returns it; an error of Read it would take for text
	}
	return r.Reader.Read(p)
}

func link(proto *lua.FunctionProto, operators map[string]lua.LValue) {
	for i, constant := range proto.Constants {
		if text, ok := constant.(lua.LString); ok && operators[string(text)] != nil {
			proto.Constants[i] = operators[string(text)]
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		link(inner, operators)
	}
}

// foreign are the fixes for what other languages, C# above all, would accept.
var foreign = [][2]string{
	{"!=", "write ~= for 'not equal'"},
	{"&&", "write 'and'"},
	{"||", "write 'or'"},
	{"+=", "write x = x + 1"},
	{"++", "write x = x + 1"},
	{"//", "start a comment with --, and divide with math.floor(a / b)"},
	{"!", "write 'not'"},
	{"“", `write straight quotes: "`},
	{"‘", "write straight quotes: '"},
	{"\u00a0", "that is a no-break space, as copied from a web page; type a space"},
}

func syntaxError(name, source string, err error) error {
	var parsing *parse.Error
	var compiling *lua.CompileError
	lines := strings.Split(strings.TrimRight(source, "\r\n"), "\n")
	var line int
	var e *fault.Error
	switch {
	case errors.As(err, &compiling):
		line, e = compiling.Line, fault.New(fault.Syntax, "%s", compiling.Message).WithFix("correct or simplify that statement")
	case errors.As(err, &parsing) && parsing.Pos.Line == parse.EOF:
		line = len(lines)
		e = fault.New(fault.Syntax, "%s: %w", parsing.Message, ErrUnfinished).WithFix("add the missing end, bracket or quote")
	case errors.As(err, &parsing):
		line = parsing.Pos.Line
		if parsing.Message == "unterminated string" && parsing.Pos.Column == 0 {
			line-- // the scanner has passed the line's end
		}
		e = fault.New(fault.Syntax, "%s near %.40q", strings.ToLower(parsing.Message), parsing.Token).
			WithFix("correct that line or the one before it; the language is Lua 5.1")
		for _, f := range foreign {
			if line >= 1 && line <= len(lines) && strings.Contains(lines[line-1], f[0]) {
				e = e.WithFix("Lua has no %s: %s", f[0], f[1])
				break
			}
		}
	default:
		e = fault.New(fault.Syntax, "%s", fault.From(err).Message).WithFix("split the file")
	}
	e.Where = fmt.Sprintf("%s:%d", name, max(line, 1))
	return e
}
