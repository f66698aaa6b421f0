// Package reference reads the LuaLS definitions, as far as this project writes
// them, and shows them as help at the prompt and as docs/api.md.
package reference

//go:generate go test . -run TestThePageIsCurrent -update

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/stdlib"
)

// Entry is a class, a module, an alias or a function.
type Entry struct {
	Name   string // as "vt.Actor", "placement.arrive", "actor:exec" or "describe"
	Member string // of a function, its name in its class
	Doc    string

	Type      string   // what an alias stands for, or a class extends
	Parts     []Part   // a class's fields, an alias's values or a function's parameters
	Functions []*Entry // of a class

	IsFunction bool
	Returns    []Part
	Aliases    []string // further member names of a function
}

// Part is a field, a parameter, a result or a value. An optional one's name ends in "?".
type Part struct{ Name, Type, Doc string }

// Reference is all that the definitions declare, in their order.
type Reference struct {
	Types   []*Entry
	Globals []*Entry // functions
}

// Read parses the embedded definitions when they are first needed.
var Read = sync.OnceValue(func() *Reference {
	r := new(Reference)
	names, _ := fs.Glob(stdlib.Definitions(), "*.lua") // embedded files can be read
	for _, name := range names {
		text, _ := fs.ReadFile(stdlib.Definitions(), name)
		r.parse(string(text))
	}
	return r
})

var syntax = sync.OnceValue(func() (s struct{ function, table, alias, typeName *regexp.Regexp }) {
	s.function = regexp.MustCompile(`^function (?:(\w+)([.:]))?(\w+)\(`)
	s.table = regexp.MustCompile(`^(?:local )?(\w+) = \{\}`)
	s.alias = regexp.MustCompile(`^(\w+)\.(\w+) = \w+\.(\w+)`)
	s.typeName = regexp.MustCompile(`\b(?:vt|sim)\.\w+`)
	return s
})

func (r *Reference) parse(source string) {
	tables := map[string]*Entry{} // the classes, by their variables in this file
	block := new(Entry)           // what the comments so far describe
	for line := range strings.Lines(source) {
		line = strings.TrimRight(line, "\r\n")
		if comment, ok := strings.CutPrefix(line, "---"); ok {
			block = r.annotate(block, comment)
			continue
		}
		if m := syntax().table.FindStringSubmatch(line); m != nil {
			tables[m[1]] = block
		} else if m := syntax().function.FindStringSubmatch(line); m != nil && block.Name == "" {
			block.Name, block.Member, block.IsFunction = strings.ToLower(m[1])+m[2]+m[3], m[3], true
			if class := tables[m[1]]; class != nil {
				class.Functions = append(class.Functions, block)
			} else {
				r.Globals = append(r.Globals, block)
			}
		} else if m := syntax().alias.FindStringSubmatch(line); m != nil && tables[m[1]] != nil {
			for _, function := range tables[m[1]].Functions {
				if function.Member == m[3] {
					function.Aliases = append(function.Aliases, m[2])
				}
			}
		}
		block = new(Entry)
	}
}

// annotate adds one comment line to block, and returns what the next belongs to.
func (r *Reference) annotate(block *Entry, comment string) *Entry {
	tag, rest, _ := strings.Cut(comment, " ")
	name, after, _ := strings.Cut(rest, " ")
	switch tag {
	case "@class", "@alias":
		if block.Name != "" {
			block = new(Entry)
		}
		block.Name, block.Type = strings.TrimSuffix(name, ":"), strings.TrimLeft(after, ": ")
		// A module may be declared in several files.
		if i := slices.IndexFunc(r.Types, func(e *Entry) bool { return e.Name == block.Name }); i >= 0 {
			r.Types[i].Doc += block.Doc
			return r.Types[i]
		}
		r.Types = append(r.Types, block)
	case "@field", "@param":
		block.Parts = append(block.Parts, typed(name, after))
	case "@return":
		block.Returns = append(block.Returns, typed("", rest))
	case "|":
		block.Parts = append(block.Parts, typed("", rest))
	default:
		if !strings.HasPrefix(tag, "@") {
			block.Doc = strings.TrimLeft(block.Doc+"\n"+comment, "\n")
		}
	}
	return block
}

// typed splits a type from its description, at the first space that is outside
// brackets and follows no ":" or ",".
func typed(name, text string) Part {
	depth := 0
	for i, c := range text {
		switch {
		case strings.ContainsRune("({<[", c):
			depth++
		case strings.ContainsRune(")}>]", c):
			depth--
		case c == ' ' && depth == 0 && i > 0 && text[i-1] != ':' && text[i-1] != ',':
			return Part{name, text[:i], strings.TrimLeft(text[i:], " #")}
		}
	}
	return Part{Name: name, Type: text}
}

// key lets "actor", "pinned_file" and "vt.PinnedFile" name alike.
func key(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", ":", ".").Replace(strings.TrimPrefix(name, "vt.")))
}

// Class is the type or module that the bindings know by this name, or nil. A
// module goes before a class of the same letters.
func (r *Reference) Class(name string) *Entry {
	for _, same := range []func(*Entry) bool{
		func(e *Entry) bool { return e.Name == name },
		func(e *Entry) bool { return key(e.Name) == key(name) && e.Name != strings.ToLower(e.Name) },
	} {
		if i := slices.IndexFunc(r.Types, same); i >= 0 {
			return r.Types[i]
		}
	}
	return nil
}

// Members lists a class's fields and functions, inherited ones and aliases too, sorted.
func (r *Reference) Members(class string) (names []string) {
	c := r.Class(class)
	if c == nil {
		return nil
	}
	if c.Type != "" {
		names = r.Members(c.Type)
	}
	for _, field := range c.Parts {
		if !strings.HasPrefix(field.Name, "[") {
			names = append(names, strings.TrimSuffix(field.Name, "?"))
		}
	}
	for _, function := range c.Functions {
		names = append(append(names, function.Member), function.Aliases...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (r *Reference) all() []*Entry {
	all := slices.Concat(r.Types, r.Globals)
	for _, class := range r.Types {
		all = append(all, class.Functions...)
	}
	return all
}

// Names lists every entry's name.
func (r *Reference) Names() (names []string) {
	for _, e := range r.all() {
		names = append(names, e.Name)
	}
	return names
}

// Find is the entries of this name or, failing that, the functions of its last word.
func (r *Reference) Find(name string) []*Entry {
	found := slices.DeleteFunc(r.all(), func(e *Entry) bool { return key(e.Name) != key(name) })
	if len(found) > 0 {
		return found
	}
	last := name[strings.LastIndexAny(name, ".:")+1:]
	return slices.DeleteFunc(r.all(), func(e *Entry) bool { return !e.IsFunction || e.Member != last && !slices.Contains(e.Aliases, last) })
}
