package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/run/evidence"
)

// unaffected stands for a test that the parent's defects do not concern.
const unaffected = ""

// parentFailures is what each test of each example says about builds/parent.
var parentFailures = map[string]map[string]string{
	"beacon": {
		"a beacon is seen by a player without the mod": "the client lacks a prefab",
	},
	"camp": {
		"a camp keeps its name over a logout":  "the name after the logout\nexpected \"Ravenrock\", got \"Nowhere\"",
		"a camp survives a reload of its zone": "beds after the reload\nexpected 1, got 0",
	},
	"everburn": {
		"the everburning torch is registered on the client and on the server": "no item on the server",
	},
	"ironhide": {
		"an ironhide has 80 health a level, and resists piercing": "from a spear\nexpected 10, got 20",
		"an ironhide drops two iron":                              "iron on the ground\nexpected 2, got 0",
		"an ironhide hurts a player":                              unaffected,
	},
	"larder": {
		"crafting draws on a chest nearby":           "the craft button is disabled",
		"crafting leaves a chest out of range alone": unaffected,
		"a chest nearby pays for a wall":             "the woodwall needs 2 Wood",
		"a chest nearby fuels a smelter":             "You don't have any coal",
	},
	"longday": {
		"the length of a day is the server's while a player is joined": "the joined client's setting\nexpected \"90\", got \"45\"",
		"a server refuses a player with another version of the mod":    "the join succeeded, and should have been refused with ErrorVersion",
	},
	"marker": {
		"a marker stands where it was placed":            "expected 1, got 0",
		"a marker is placed once and survives a restart": "expected 1, got 0",
		"a marker needs a position":                      unaffected,
	},
	"packmule": {
		"Packmule loads with its patches applied": `["Vagon::SetMass(System.Single)"]: expected "prefix", got nil`,
		"Packmule adds its bonus to Ironback's":   "expected 550, got 450",
	},
	"stash": {
		"what one player stashes, another sees in the chest":   "the chest, as alice sees it",
		"the range is not changed by a player who is no admin": "the server's setting\nexpected \"10\", got \"50\"",
		"the range is changed for everyone by an admin":        unaffected,
	},
	"trophies": {
		"the tally counts each boss once": "bosses in the private list\nexpected 2, got 3",
	},
}

func TestExamplesPassAndCatchTheirParents(t *testing.T) {
	t.Parallel()
	projects, _ := filepath.Glob(inRepo("examples/*/vtlua.lua"))
	if len(projects) != len(parentFailures) {
		t.Fatalf("the examples are %v, and the table has %d", projects, len(parentFailures))
	}
	for name, failures := range parentFailures {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			if err := os.CopyFS(s.Dir, exampleFiles{os.DirFS(inRepo("examples/" + name))}); err != nil {
				t.Fatal(err)
			}
			tests := exampleTests(t, s, "candidate-run", 0)
			if got, want := slices.Sorted(maps.Keys(tests)), slices.Sorted(maps.Keys(failures)); !slices.Equal(got, want) {
				t.Fatalf("ran %q, and the table has %q", got, want)
			}

			candidate, parent := filepath.Join(s.Dir, "builds", "candidate"), filepath.Join(s.Dir, "builds", "parent")
			if err := errors.Join(os.RemoveAll(candidate), os.CopyFS(candidate, os.DirFS(parent))); err != nil {
				t.Fatal(err)
			}
			tests = exampleTests(t, s, "parent-run", 1)
			for test, want := range failures {
				got := tests[test]
				if got.Passed != (want == unaffected) || !got.Passed && got.Kind != fault.Assertion && got.Kind != fault.Refused || !strings.Contains(got.Error, want) {
					t.Errorf("%s on the parent: got %s %q, want %q", test, got.Kind, got.Error, want)
				}
			}
		})
	}
}

// exampleFiles hides the evidence of runs that were made in the checkout.
type exampleFiles struct{ fs.FS }

func (e exampleFiles) ReadDir(name string) ([]fs.DirEntry, error) {
	entries, err := fs.ReadDir(e.FS, name)
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".vtlua" }), err
}

// exampleTests runs the sandbox's project, and gives its tests by name.
func exampleTests(t *testing.T, s *sandbox, output string, exit int) map[string]evidence.StepResult {
	t.Helper()
	if printed, code := s.run(t, "test", "--sim", "--output", output); code != exit {
		t.Fatalf("%s: exit %d, want %d:\n%s", output, code, exit, printed)
	}
	var result evidence.Result
	text, err := os.ReadFile(filepath.Join(s.Dir, output, "result.json"))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	if err != nil {
		t.Fatal(err)
	}
	tests := map[string]evidence.StepResult{}
	for _, step := range result.Steps {
		if step.Test && !step.Skipped {
			tests[step.Name] = step
		}
	}
	return tests
}

func TestExampleTestsAreShort(t *testing.T) {
	for name := range parentFailures {
		tests := os.DirFS(inRepo("examples/" + name + "/tests"))
		files, _ := fs.Glob(tests, "*.lua")
		if len(files) == 0 {
			t.Errorf("%s has no tests", name)
		}
		for _, file := range files {
			text, err := fs.ReadFile(tests, file)
			if lines := bytes.Count(text, []byte("\n")); err != nil || lines > 25 {
				t.Errorf("%s of %s has %d lines, and may have 25 (%v)", file, name, lines, err)
			}
		}
	}
}
