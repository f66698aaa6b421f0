package logs

import (
	"bytes"
	"regexp"
	"slices"
	"strings"
)

const (
	// traceBytes reach well past the 20 lines that patterns see: Harmony alone
	// puts more frames than that above the mod's.
	traceBytes = 32 << 10
	maxDetails = 5
)

// trace is what follows a finding's line and belongs to it.
type trace struct {
	details []string // further lines of the message
	frames  []frame
	lines   int // how many lines of the log it takes
}

// frame is one line of a stack, in Mono's form or in either of Unity's.
type frame struct {
	text    string
	method  string // as in "Doors.Plugin+Patch.Prefix"
	module  string // the id of its DLL's build, or ""
	wrapper bool   // the runtime or Harmony generated it
}

var (
	frameStart = regexp.MustCompile(`^(?:at )?(?:(\(wrapper [\w-]+\)) |([^\s(]+[.:][^\s(:]+) ?\()|^at ([^\s(]+\.[^\s(]+)$`)
	typeArgs   = regexp.MustCompile(`\[[^\[\]]*\]`)
)

func parseFrame(line []byte) (f frame, ok bool) {
	text := string(bytes.TrimSpace(line))
	m := frameStart.FindStringSubmatch(text)
	if m == nil {
		return f, false
	}
	f = frame{text: quote(line), method: m[2] + m[3], wrapper: m[1] != ""}
	if end := strings.LastIndex(text, ">:"); end > 0 && !f.wrapper {
		f.module = text[strings.LastIndexByte(text[:end], '<')+1 : end]
	}
	return f, true
}

func (f frame) bare() string { return bareFrame(f.text) }

func bareFrame(text string) string { return strings.TrimPrefix(strings.TrimSpace(text), "at ") }

// outerType is the frame's class, or the one that this is nested in.
func (f frame) outerType() string {
	name := strings.NewReplacer("..ctor", ".ctor", "..cctor", ".cctor").Replace(typeArgs.ReplaceAllString(f.method, ""))
	end := strings.IndexAny(name, "+/:<")
	if end < 0 {
		end = max(0, strings.LastIndexByte(name, '.'))
	}
	return strings.TrimSuffix(name[:end], ".")
}

// readTrace takes the trace of a line from the text after it. Inside a Warning
// or Error record every line belongs to the message; elsewhere the next line may
// be anyone's, and only frames show that it is not.
func readTrace(after []byte, inRecord, exception bool) (t trace) {
	if len(after) > traceBytes {
		after = after[:bytes.LastIndexByte(after[:traceBytes], '\n')+1]
	}
	message := messageLines(after)
	for n := 1; len(after) > 0; n++ {
		var line []byte
		line, after = cutLine(after)
		if parseHeader(line).level != noLevel || endsRecord(line) && !hasPrefix(after, "Stack trace:") || !inRecord && isException(line) {
			break
		}
		f, isFrame := parseFrame(line)
		switch text := string(bytes.TrimSpace(line)); {
		case isFrame && n > message:
			t.frames, t.lines = append(t.frames, f), n
		case text == "" || text == "Stack trace:" || strings.HasPrefix(text, "---") || strings.HasPrefix(text, "Rethrow as "):
		case len(t.frames) > 0 && !inRecord:
			return t
		case !inRecord && (!exception || len(t.details) == maxDetails):
			return trace{}
		case len(t.frames) == 0 && len(t.details) < maxDetails:
			t.details, t.lines = append(t.details, quote(line)), n
		}
	}
	if !inRecord && len(t.frames) == 0 {
		return trace{}
	}
	return t
}

// messageLines counts the lines before a stack whose start is certain, or else is 0. They
// are the message, even one such as "doors.yml (line 3)" that has the form of Unity's frames.
func messageLines(after []byte) int {
	for n := 0; n <= maxDetails && len(after) > 0; n++ {
		var line []byte
		line, after = cutLine(after)
		switch text := bytes.TrimSpace(line); {
		case hasPrefix(text, "at "), string(text) == "Stack trace:":
			return n
		case len(text) == 0 && !hasPrefix(after, "Stack trace:"), parseHeader(line).level != noLevel, isException(line):
			return 0
		}
	}
	return 0
}

// firstOwn is the first frame outside the runtime, or nil.
func (t trace) firstOwn() *frame {
	if i := slices.IndexFunc(t.frames, func(f frame) bool { return !isRuntimeFrame(f.text) }); i >= 0 {
		return &t.frames[i]
	}
	return nil
}

// Member is a type, or a method, field or property of one.
type Member struct {
	Type string `json:"type"`           // Namespace.Outer/Inner; Mono leaves out the outer class in some messages
	Name string `json:"name,omitempty"` // "" for the type itself
}

// String has the form of a target in `vtlua compat`: "Type::Name".
func (m Member) String() string { return strings.TrimSuffix(m.Type+"::"+m.Name, "::") }

// missingForms are how Mono and HarmonyX name a type, and then a member, that is not there.
var missingForms = func() (forms []*regexp.Regexp) {
	for _, form := range []string{
		`Method not found: '?(?:[^(]* )?\.?([^\s(]+?)\.(\.?[^\s(.<]+)(?:<[^(]*>)?\(`,
		`Method '([^\s']+?)\.(\.?[^\s'.]+)' not found`,
		`Field '([^\s']+)\.([^\s'.]+)' not found`,
		`Field not found: '?(?:\S+ )??\.?([^\s']+)\.([^\s'.]+)(?:'|$| Due to)`,
		`Could not find \w+ for type (\S+) and name (\S+)`,
		`Could not find type named (\S+)()`,
		`expected class '([^']+)'()`,
		`\(from typeref, class/assembly ([^,]+),()`,
		`Could not load type '([^']+)'()`,
	} {
		forms = append(forms, regexp.MustCompile(form))
	}
	return forms
}()

func missingIn(line string) *Member {
	for _, form := range missingForms {
		if m := form.FindStringSubmatch(line); m != nil {
			return &Member{Type: strings.ReplaceAll(m[1], "+", "/"), Name: m[2]}
		}
	}
	return nil
}
