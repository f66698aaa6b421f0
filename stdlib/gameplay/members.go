package gameplay

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/base/fault"
	"vtlua/host/compat"
)

// Members are those of members.txt.
var Members = sync.OnceValue(func() []compat.Member {
	text, _ := files.ReadFile("members.txt") // it is embedded
	members, err := compat.ParseMembers(string(text))
	if err != nil {
		panic(err)
	}
	return members
})

var (
	comment   = regexp.MustCompile(`--\[\[.*?]]|--.*`)
	function  = regexp.MustCompile(`(?ms)^(?:local )?function ([\w.]+)\(.*?^end$`)
	word      = regexp.MustCompile(`[A-Za-z_]\w*`)
	chains    = regexp.MustCompile(`\w+(?:[.:]\w+)+`)
	arguments = regexp.MustCompile(`\([^()]*\)`)
)

// bodies holds each function's code under file.function. A function begins and ends at the start of a line.
var bodies = sync.OnceValue(func() map[string]string {
	all := map[string]string{}
	names, _ := fs.Glob(files, "*.lua") // the pattern is sound
	for _, name := range names {
		source, _ := files.ReadFile(name)
		file := strings.TrimSuffix(name, "lua")
		for _, match := range function.FindAllStringSubmatch(comment.ReplaceAllString(string(source), ""), -1) {
			all[file+strings.TrimPrefix(match[1], file)] = match[0]
		}
	}
	return all
})

// wordsOf gives every word and access in the functions, and in those that they call.
func wordsOf(functions []string) map[string]bool {
	words, seen := map[string]bool{}, map[string]bool{}
	for queue := slices.Clone(functions); len(queue) > 0; queue = queue[1:] {
		body := bodies()[queue[0]]
		if body == "" || seen[queue[0]] {
			continue
		}
		seen[queue[0]] = true
		file, _, _ := strings.Cut(queue[0], ".")
		for _, w := range word.FindAllString(body, -1) {
			words[w], queue = true, append(queue, file+"."+w)
		}
		for _, access := range accesses(body) {
			words[access], queue = true, append(queue, access)
		}
	}
	return words
}

// accesses gives each use of a member as object.member, where the object is the word before it: of
// game.player(client):GetSEMan() it gives game.player and player.GetSEMan.
func accesses(code string) (all []string) {
	for {
		for _, chain := range chains.FindAllString(code, -1) {
			words := word.FindAllString(chain, -1)
			for i := 1; i < len(words); i++ {
				all = append(all, words[i-1]+"."+words[i])
			}
		}
		if !arguments.MatchString(code) {
			return all
		}
		code = arguments.ReplaceAllString(code, "")
	}
}

// signs are the words and accesses, of which one shows that code uses the member.
func signs(m compat.Member) (all []string) {
	objects := strings.Fields(strings.TrimPrefix(m.Note, "on "))
	if len(objects) == 0 {
		return []string{m.Word()}
	}
	for _, object := range objects {
		all = append(all, object+"."+m.Word())
	}
	return all
}

// Users names the calls that use a member.
func Users(m compat.Member) (calls []string) {
	for _, name := range slices.Sorted(maps.Keys(Calls)) {
		if slices.ContainsFunc(signs(m), func(sign string) bool { return callWords()[name][sign] }) {
			calls = append(calls, name)
		}
	}
	return calls
}

var callWords = sync.OnceValue(func() map[string]map[string]bool {
	all := map[string]map[string]bool{}
	for name, call := range Calls {
		all[name] = wordsOf(call.Functions)
	}
	return all
})

// Break is a member that a game lacks, with the calls that cannot work without it.
type Break struct {
	compat.Mismatch
	Calls []string
}

const updateFix = "update vtlua; until then, do it with vt.clr"

// Warning names the breaks, and is nil without any.
func Warning(breaks []Break) error {
	const shown = 20
	if len(breaks) == 0 {
		return nil
	}
	var lines, rest []string
	for i, b := range breaks {
		if i < shown {
			lines = append(lines, b.Problem+", which disables "+strings.Join(b.Calls, "; "))
		} else {
			rest = append(rest, b.Calls...)
		}
	}
	if slices.Sort(rest); rest != nil {
		lines = append(lines, fmt.Sprint(len(breaks)-shown, " more, which disable ", strings.Join(slices.Compact(rest), "; ")))
	}
	return fault.New(fault.Refused, "the game has changed under vtlua's gameplay calls:\n  %s", strings.Join(lines, "\n  ")).WithFix(updateFix)
}

// Check holds the members against installs or folders of assemblies. Those of an assembly that is not among them pass.
func Check(ctx context.Context, against ...string) (breaks []Break) {
	mismatches, _ := compat.CheckMembers(ctx, against, Members())
	for _, m := range mismatches {
		breaks = append(breaks, Break{m, Users(m.Member)})
	}
	return breaks
}

// Disabled is why the breaks keep a call from working, or nil.
func Disabled(breaks []Break, call string) error {
	var problems []string
	for _, b := range breaks {
		if slices.Contains(b.Calls, call) {
			problems = append(problems, b.Problem)
		}
	}
	if problems == nil {
		return nil
	}
	return Unsupported(call, strings.Join(problems[:min(len(problems), 3)], "; "))
}

// Unsupported is the error of a call that an update of the game has broken.
func Unsupported(call, why string) error {
	return fault.New(fault.Invalid, "%s does not work on this version of the game: %s", call, why).WithFix(updateFix).WithData("code", "game_changed")
}
