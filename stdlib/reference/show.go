package reference

import (
	"fmt"
	"slices"
	"strings"
)

func (e *Entry) signature() string {
	if !e.IsFunction {
		return strings.TrimSuffix(e.Name+": "+e.Type, ": ")
	}
	var parameters, results []string
	for _, p := range e.Parts {
		parameters = append(parameters, p.Name)
	}
	for _, r := range e.Returns {
		results = append(results, r.Type)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s(%s) -> %s", e.Name, strings.Join(parameters, ", "), strings.Join(results, ", ")), " -> ")
}

// parts are the entry's own, and the results of which there is something to say.
func (e *Entry) parts() []Part {
	parts := slices.Clone(e.Parts)
	for _, r := range e.Returns {
		if r.Doc != "" {
			parts = append(parts, Part{"returns", r.Type, r.Doc})
		}
	}
	return parts
}

func (p Part) text() string {
	return strings.TrimSuffix(strings.TrimPrefix(p.Name+": "+p.Type, ": ")+" - "+p.Doc, " - ")
}

// Text is the entry for a terminal. A table of options is spelt out.
func (e *Entry) Text() string {
	lines := []string{e.signature()}
	if e.Doc != "" {
		lines = append(lines, "  "+strings.ReplaceAll(e.Doc, "\n", "\n  "))
	}
	for _, p := range e.parts() {
		lines = append(lines, "    "+p.text())
		for options := Read().Class(p.Type); options != nil && strings.HasSuffix(options.Name, "Options"); options = Read().Class(options.Type) {
			for _, field := range options.Parts {
				lines = append(lines, "      "+field.text())
			}
		}
	}
	for _, function := range e.Functions {
		lines = append(lines, "    "+function.signature())
	}
	return strings.Join(lines, "\n")
}

// Markdown is the whole reference as one page: the modules, the objects, the
// test vocabulary, and the tables that they take and give.
func (r *Reference) Markdown() string {
	var contents, page strings.Builder
	var plain []*Entry
	section := func(title string) {
		fmt.Fprintf(&contents, "- [%s](#%s)\n", title, anchor(title))
		fmt.Fprintf(&page, "\n## %s\n", title)
	}
	types := slices.Clone(r.Types)
	rank := func(e *Entry) int {
		if strings.HasPrefix(e.Name, "sim.") {
			return 2
		} else if e.Name != strings.ToLower(e.Name) {
			return 1
		}
		return 0
	}
	slices.SortFunc(types, func(a, b *Entry) int {
		return strings.Compare(fmt.Sprint(rank(a), a.Name), fmt.Sprint(rank(b), b.Name))
	})
	for _, class := range types {
		if len(class.Functions) == 0 {
			plain = append(plain, class)
			continue
		}
		section(class.Name)
		r.describe(&page, class)
		r.list(&page, class.Functions)
	}
	section("Tests")
	r.list(&page, r.Globals)
	section("Tables and types")
	r.list(&page, plain)
	return "<!-- Generated from stdlib/definitions by `go generate ./stdlib/...`. -->\n# Lua reference\n\n" +
		"Durations are seconds, and a name with `?` is optional. `help` shows the same entries at [the prompt](watch.md#the-prompt).\n\n" + contents.String() + page.String()
}

func (r *Reference) list(page *strings.Builder, entries []*Entry) {
	for _, e := range entries {
		fmt.Fprintf(page, "\n### %s\n", e.Name)
		r.describe(page, e)
	}
}

func (r *Reference) describe(page *strings.Builder, e *Entry) {
	if signature := e.signature(); signature != e.Name {
		fmt.Fprintf(page, "\n`%s`\n", signature)
	}
	if e.Doc != "" {
		fmt.Fprintf(page, "\n%s\n", e.Doc)
	}
	if len(e.Aliases) > 0 {
		fmt.Fprintf(page, "\nAlso `%s`.\n", strings.Join(e.Aliases, "`, `"))
	}
	for i, p := range e.parts() {
		if i == 0 {
			page.WriteString("\n")
		}
		line := "`" + p.Type + "`"
		if named := syntax().typeName.FindString(p.Type); named != "" && r.Class(named) != nil {
			line = fmt.Sprintf("[%s](#%s)", line, anchor(named))
		}
		if p.Name != "" {
			line = "`" + p.Name + "` " + line
		}
		fmt.Fprintf(page, "- %s\n", strings.TrimSuffix(line+": "+p.Doc, ": "))
	}
}

func anchor(title string) string {
	return strings.NewReplacer(".", "", " ", "-").Replace(strings.ToLower(title))
}
