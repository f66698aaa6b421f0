package repl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/parse"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
)

// chunkName is how errors name an input of several lines.
const chunkName = "input"

// draft is the lines of an input so far.
type draft struct {
	text  strings.Builder
	lines int
	depth int // of blocks and brackets, as far as single lines show it
}

func (d *draft) prompt() string {
	if d.lines == 0 {
		return "> "
	}
	return ">> "
}

// add reports whether the input may be complete. Compiling a long one anew for
// each of its lines would take quadratic time.
func (d *draft) add(line string) bool {
	const short = 50
	if d.lines++; d.lines > 1 {
		d.text.WriteByte('\n')
	}
	d.text.WriteString(line)
	for _, t := range tokens(line) {
		d.depth += nesting[t.kind]
	}
	return d.lines <= short || d.depth <= 0
}

var nesting = map[int]int{
	'(': 1, '{': 1, '[': 1, parse.TDo: 1, parse.TIf: 1, parse.TFunction: 1, parse.TRepeat: 1,
	')': -1, '}': -1, ']': -1, parse.TEnd: -1, parse.TUntil: -1,
}

type token struct {
	kind   int
	text   string
	offset int
}

// tokens reads source, whose lines end in LF, up to its first fault.
func tokens(source string) (all []token) {
	starts := []int{0}
	for line := range strings.Lines(source) {
		starts = append(starts, starts[len(starts)-1]+len(line))
	}
	scanner := parse.NewScanner(strings.NewReader(source), "")
	for lexer := new(parse.Lexer); ; {
		t, err := scanner.Scan(lexer)
		if err != nil || t.Type == parse.EOF {
			return all
		}
		// A token's position is exact only for words, which are all that is cut at it.
		all = append(all, token{t.Type, t.Str, starts[min(max(t.Pos.Line, 1), len(starts))-1] + t.Pos.Column - 1})
	}
}

// tidy leaves LF as the only line end, and nothing that only a file may start with.
func tidy(text string) string {
	text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(strings.TrimLeft(text, "\uFEFF \t\r\n"))
	if strings.HasPrefix(text, "#!") {
		text = "--" + text
	}
	return strings.TrimRight(text, " \t\n")
}

// input is Lua that compiles.
type input struct {
	source     string
	expression bool
	chunk      *lua.LFunction
}

func (p *prompt) compile(text string) (in input, err error) {
	in.source = text
	if command, ok := strings.CutPrefix(in.source, "/"); ok {
		if in.source, err = p.consoleCall(command); err != nil {
			return in, err
		}
	} else if in.source == "help" {
		in.source = "help()"
	}
	var asExpression error
	if in.chunk, asExpression = p.vm.LoadString(chunkName, "return "+in.source); asExpression == nil {
		in.expression = true
		return in, nil
	}
	if _, err = p.vm.LoadString(chunkName, in.source); err != nil {
		if errors.Is(asExpression, vm.ErrUnfinished) {
			err = asExpression
		}
		return in, err
	}
	in.chunk, err = p.vm.LoadString(chunkName, globalise(in.source, func([]string) bool { return true }))
	return in, err
}

// locate takes "input:1" off the error of a single line, where it says nothing.
func (in input) locate(err error) error {
	problems := fault.Split(err)
	for i, problem := range problems {
		e := *fault.From(problem)
		if rest, ok := strings.CutPrefix(e.Where+": ", chunkName+":1: "); ok && !strings.Contains(in.source, "\n") {
			e.Where = strings.TrimSuffix(rest, ": ")
			problems[i] = &e
		}
	}
	if len(problems) == 1 {
		return problems[0]
	}
	return errors.Join(problems...)
}

// consoleCall is the Lua for `/command`, the server's `//command`, or one client's `/@name command`.
func (p *prompt) consoleCall(command string) (string, error) {
	role, command := p.addressee(command)
	words := strings.FieldsFunc(command, func(r rune) bool { return r == ' ' })
	switch {
	case p.game() == nil:
		return "", fault.New(fault.Invalid, "there is no game to send a command to")
	case len(words) == 0:
		return "", fault.New(fault.Invalid, "the command is missing").WithFix("write it after the slash, as in /cli_world; Tab lists them")
	}
	method := "exec"
	if strings.Contains(words[0], "/") {
		method = "invoke"
	}
	for i, word := range words {
		words[i] = quote(word)
	}
	if name, named := strings.CutPrefix(role, "clients."); named {
		role = "clients[" + quote(name) + "]" // a name need not be one that Lua takes after a dot
	}
	return fmt.Sprintf("game.%s:%s(%s)", role, method, strings.Join(words, ", ")), nil
}

// addressee is the way from `game` to whom a command is for: "client", "server" or "clients.bob".
func (p *prompt) addressee(command string) (path, rest string) {
	if named, is := strings.CutPrefix(command, "@"); is {
		name, rest, _ := strings.Cut(named, " ")
		return "clients." + name, rest
	}
	if rest, second := strings.CutPrefix(command, "/"); second || p.game() != nil && len(p.game().Clients()) == 0 {
		return "server", rest
	}
	return "client", command
}

// quote spells any text as a Lua string, in full.
func quote(text string) string {
	out := []byte{'"'}
	for _, c := range []byte(text) {
		switch {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c < ' ' || c == 0x7f:
			out = fmt.Appendf(out, `\%03d`, c)
		default:
			out = append(out, c)
		}
	}
	return string(out) + `"`
}

// globalise turns each top-level `local` statement, if chosen by its names, into
// an assignment. The source must parse.
func globalise(source string, chosen func(names []string) bool) string {
	var out strings.Builder
	all, depth, copied := append(tokens(source), token{}, token{}), 0, 0
	for i, t := range all {
		if depth += nesting[t.kind]; t.kind != parse.TLocal || depth != 0 {
			continue
		}
		last := i + 1
		if all[last].kind == parse.TFunction {
			last++
		}
		names := []string{all[last].text}
		for all[last+1].kind == ',' {
			last += 2
			names = append(names, all[last].text)
		}
		if !chosen(names) {
			continue
		}
		out.WriteString(source[copied:t.offset])
		copied = len(source) - len(strings.TrimLeft(source[t.offset+len("local"):], " \t"))
		if all[i+1].kind != parse.TFunction && all[last+1].kind != '=' {
			end := all[last].offset + len(all[last].text)
			out.WriteString(source[copied:end] + " = nil")
			copied = end
		}
	}
	return out.String() + source[copied:]
}

// returns reports whether source has a `return` outside any function.
func returns(source string) bool {
	var open []int
	for _, t := range tokens(source) {
		switch {
		case nesting[t.kind] > 0:
			open = append(open, t.kind)
		case nesting[t.kind] < 0:
			open = open[:len(open)-1]
		case t.kind == parse.TReturn && !slices.Contains(open, parse.TFunction):
			return true
		}
	}
	return false
}
