package gameplay

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vtlua/host/compat"
	"vtlua/internal/fixture"
	"vtlua/stdlib"
)

func TestTheMembersResolveInTheRealGame(t *testing.T) {
	against := []string{fixture.RealManaged(t)}
	mismatches, unchecked := compat.CheckMembers(t.Context(), against, Members())
	for _, m := range mismatches {
		t.Error(m.Problem)
	}
	for _, m := range unchecked {
		if m.Assembly != "BepInEx" { // which is no part of the game
			t.Errorf("%s: the folder lacks %s.dll", m, m.Assembly)
		}
	}
}

func TestTheMembersResolveInTheRealLoader(t *testing.T) {
	loaders := slices.DeleteFunc(slices.Clone(Members()), func(m compat.Member) bool { return m.Assembly != "BepInEx" })
	if mismatches, unchecked := compat.CheckMembers(t.Context(), []string{fixture.RealLoader(t)}, loaders); mismatches != nil || unchecked != nil {
		t.Errorf("changed: %v; unchecked: %v", mismatches, unchecked)
	}
}

// wordsIn gives what a pattern captures in the Lua files of a folder.
func wordsIn(folder fs.FS, pattern string) map[string]bool {
	words := map[string]bool{}
	names, _ := fs.Glob(folder, "*.lua")
	for _, name := range names {
		source, _ := fs.ReadFile(folder, name)
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(source), -1) {
			words[strings.Join(match[1:], "")] = true
		}
	}
	return words
}

func TestTheListHasEveryMemberThatTheLuaUses(t *testing.T) {
	listed := map[string]bool{}
	for _, m := range Members() {
		listed[m.Word()], listed[m.ClassWord()] = true, true
		for _, parameter := range m.Parameters {
			_, name, _ := strings.Cut(parameter, " ")
			listed[name] = true
		}
	}
	const declared = `(?m)^function \w+[.:](\w+)|@field (\w+)|[{,] (\w+)\??: `
	ours, defined := wordsIn(files, declared+`|\b([a-z_]+) = `), wordsIn(stdlib.Definitions(), declared)
	builtIn := strings.Fields("abs ceil concat floor format gsub match max min sort sqrt ContainsKey")
	text, use := regexp.MustCompile(`"[^"]*"|'[^']*'`), regexp.MustCompile(`(?:[^.]\.|:)([A-Za-z_]\w*)|\b(m_\w+)`)
	for function, body := range bodies() {
		for _, match := range use.FindAllStringSubmatch(text.ReplaceAllString(body, `""`), -1) {
			name := match[1] + match[2]
			isLuas := (ours[name] || defined[name] || slices.Contains(builtIn, name)) && !strings.HasPrefix(name, "m_")
			if !listed[name] && !isLuas {
				t.Errorf("%s uses %s, which members.txt lacks", function, name)
			}
		}
	}
	for name := range wordsIn(files, `(?:G|\))\["[\w.]*?(\w+)"]|clr\.spy\(\w+, "\w+\.(\w+)"`) {
		if !listed[name] {
			t.Errorf("%s is used by its name, and members.txt lacks it", name)
		}
	}
}

func TestEveryUseOfASharedNameBelongsToAMember(t *testing.T) {
	signed, shared := map[string]bool{}, map[string]bool{}
	for _, m := range Members() {
		shared[m.Word()] = shared[m.Word()] || m.Note != ""
		for _, sign := range signs(m) {
			signed[sign] = true
		}
	}
	for function, body := range bodies() {
		for _, access := range accesses(body) {
			if _, name, _ := strings.Cut(access, "."); shared[name] && !signed[access] {
				t.Errorf("%s has %s, and members.txt does not say whose %s that is", function, access, name)
			}
		}
	}
}

func TestEveryMemberHasAUser(t *testing.T) {
	for _, m := range Members() {
		if Users(m) == nil {
			t.Errorf("no call uses %s", m)
		}
	}
}

func TestEveryFunctionIsFound(t *testing.T) {
	for name, call := range Calls {
		for _, function := range call.Functions {
			if bodies()[function] == "" {
				t.Errorf("%s: there is no function %s", name, function)
			}
		}
	}
	// Code outside a function would escape the other tests.
	names, _ := fs.Glob(files, "*.lua")
	for _, name := range slices.DeleteFunc(names, func(name string) bool { return name == "host.lua" }) {
		source, _ := files.ReadFile(name)
		rest := function.ReplaceAllString(comment.ReplaceAllString(string(source), ""), "")
		if rest = regexp.MustCompile(`(?m)^(local \w+ = (require "[\w.]+"|\{})|return \w+)$`).ReplaceAllString(rest, ""); strings.TrimSpace(rest) != "" {
			t.Errorf("%s has code outside its functions: %s", name, strings.TrimSpace(rest))
		}
	}
}

func TestAMemberDisablesOnlyTheCallsThatUseIt(t *testing.T) {
	for member, want := range map[string][]string{
		"InventoryGui.OnCraftPressed()": {"player.craft"},
		"InventoryGui.instance":         {"player.craft", "player.interact"},
		"CraftingStation.GetLevel()":    {"player.craft"},
		"ZNet.SendNetTime()":            {"world.skip_time"},
		"HitData.m_hitType":             {"player.die", "world.damage"},
	} {
		i := slices.IndexFunc(Members(), func(m compat.Member) bool { return m.String() == member })
		if got := Users(Members()[i]); !slices.Equal(got, want) {
			t.Errorf("%s disables %q, want %q", member, got, want)
		}
	}
}
