package runner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"vtlua/host/base/fault"
	"vtlua/lua/vm/pattern"
)

func tags(name string) []string {
	var found []string
	for _, text := range strings.Split(name, "#")[1:] {
		rest := strings.TrimLeftFunc(text, func(r rune) bool {
			return unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("_-.:", r)
		})
		if tag := strings.TrimRight(text[:len(text)-len(rest)], ".:"); tag != "" {
			found = include(found, tag)
		}
	}
	return found
}

func (o Options) narrows() bool {
	return len(o.Filters)+len(o.Tags)+len(o.ExcludeTags) > 0 || o.Session != ""
}

// splitTags also takes "a, b" and "a b", since no tag holds a comma or a space.
func splitTags(given []string) []string {
	return strings.FieldsFunc(strings.Join(given, ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) })
}

func hasTag(name, tag string) bool { return slices.Contains(tags(name), strings.TrimPrefix(tag, "#")) }

func matchesFilter(ctx context.Context, name, filter string) bool {
	m := pattern.Matcher{Text: name, Pattern: filter, Stop: ctx.Err}
	found, _ := m.Find(0) // what is no pattern can still be a plain text
	return found || strings.Contains(name, filter)
}

// selects judges by the full name. A describe is kept unless it is excluded,
// since its tests may match where it does not.
func (o Options) selects(ctx context.Context, name string, isTest bool) bool {
	tagged := func(tag string) bool { return hasTag(name, tag) }
	named := func(filter string) bool { return matchesFilter(ctx, name, filter) }
	if excluded := slices.ContainsFunc(splitTags(o.ExcludeTags), tagged); excluded || !isTest {
		return !excluded
	}
	return (len(o.Tags) == 0 || slices.ContainsFunc(splitTags(o.Tags), tagged)) && (len(o.Filters) == 0 || slices.ContainsFunc(o.Filters, named))
}

// CheckSelection fails each tag and filter that selected no test of the files.
// It says nothing if one of them stopped early, since its tests are then unknown
// and the run has failed already.
func (o Options) CheckSelection(ctx context.Context, files []File) error {
	if o.SomeFiles || len(files) == 0 || len(o.Tags)+len(o.Filters) == 0 {
		return nil
	}
	var names []string
	for _, file := range files {
		if !file.Declared {
			return nil
		}
		names = append(names, file.Tests...)
	}
	return SelectsNothing(o.Unmatched(ctx, names))
}

// UnknownExclusions warns of each excluded tag that nothing in the files has. That is no
// failure: it leaves no test out, and a CI job may exclude #wip while no test has it.
func (r *Runner) UnknownExclusions(files []File) error {
	if r.options.SomeFiles || len(files) == 0 || slices.ContainsFunc(files, func(file File) bool { return !file.Declared }) {
		return nil
	}
	var unknown []error
	for _, tag := range splitTags(r.options.ExcludeTags) {
		if name := strings.TrimPrefix(tag, "#"); !r.seenTags[name] {
			unknown = append(unknown, fault.New(fault.Invalid, "--exclude-tags %q left out no test", tag).
				WithFix("%s", fault.Suggest(name, slices.Collect(maps.Keys(r.seenTags)))))
		}
	}
	return errors.Join(unknown...)
}

// SelectsNothing is the failure of what Unmatched gave, and nil if that is nothing.
func SelectsNothing(unmatched []string) error {
	var problems []error
	for _, one := range unmatched {
		problems = append(problems, fault.New(fault.Failed, "%s selects no test", one).
			WithFix("correct it, or leave it out; vtlua test --list shows the names and their #tags"))
	}
	return errors.Join(problems...)
}

// Unmatched lists the tags and filters that select none of the tests of these names, as they are typed.
func (o Options) Unmatched(ctx context.Context, names []string) (unmatched []string) {
	check := func(flag, value string, selects func(name string) bool) {
		if !slices.ContainsFunc(names, selects) {
			unmatched = append(unmatched, fmt.Sprintf("%s %q", flag, value))
		}
	}
	for _, tag := range splitTags(o.Tags) {
		check("--tags", tag, func(name string) bool { return hasTag(name, tag) })
	}
	for _, filter := range o.Filters {
		check("--filter", filter, func(name string) bool { return matchesFilter(ctx, name, filter) })
	}
	return unmatched
}
