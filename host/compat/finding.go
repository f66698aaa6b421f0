package compat

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Kind says what sort of thing a finding is about.
type Kind string

// The kinds of finding.
const (
	MissingType    Kind = "missing-type"
	MissingField   Kind = "missing-field"
	MissingMethod  Kind = "missing-method"
	Unimplemented  Kind = "unimplemented"
	PatchTarget    Kind = "patch-target"
	PatchAmbiguous Kind = "patch-ambiguous"
	PatchParameter Kind = "patch-parameter"
	Lookup         Kind = "lookup"
	Access         Kind = "access"
	ChangedBody    Kind = "changed-body"
)

// Severity is Error for what throws whenever it is reached.
type Severity string

// The two severities.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// Finding is one thing in a mod that does not fit the game.
type Finding struct {
	Kind     Kind     `json:"kind"`
	Severity Severity `json:"severity"`
	Target   string   `json:"target"`  // Namespace.Outer/Inner::Member, or only the type
	UsedBy   []string `json:"usedBy"`  // the mod's methods and classes, in that form
	Instead  []string `json:"instead"` // what the game has, as C# declares it
	Message  string   `json:"message"`
	Advice   string   `json:"advice,omitempty"` // Instead as a sentence, or else the fix
	Reason   string   `json:"reason,omitempty"` // why the project ignores it

	namesUser bool // Message says who uses it
	users     map[string]bool
	// logged has the words of each message in which Mono or HarmonyX reports it.
	logged [][]string
}

// Explains reports whether a record of a game's log is this finding's exception.
func (f *Finding) Explains(record string) bool {
	return slices.ContainsFunc(f.logged, func(words []string) bool {
		return !slices.ContainsFunc(words, func(word string) bool { return !containsWord(record, word) })
	})
}

// containsWord is strings.Contains, but Door.Open is not in TrapDoor.Open or Door.Opened.
func containsWord(text, word string) bool {
	inName := func(r rune, _ int) bool { return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) }
	for from := 0; word != ""; from++ {
		at := strings.Index(text[from:], word)
		if at < 0 {
			break
		}
		from += at
		if !inName(utf8.DecodeLastRuneInString(text[:from])) && !inName(utf8.DecodeRuneInString(text[from+len(word):])) {
			return true
		}
	}
	return false
}

func (f *Finding) usedBy(user string) {
	if !f.users[user] {
		f.users[user], f.UsedBy = true, append(f.UsedBy, user)
	}
}
