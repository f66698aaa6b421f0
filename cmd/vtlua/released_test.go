package main

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"vtlua/host/base/files"
	"vtlua/host/run/evidence"
	"vtlua/internal/fixture"
)

func released(name string) string { return inRepo("testdata/released/" + name) }

func contentOf(path string) []byte { return must(os.ReadFile(path)) }

// releasedProject is a sandbox that holds the project as the release left it.
func releasedProject(t *testing.T) *sandbox {
	t.Parallel()
	s := newSandbox(t)
	if err := os.CopyFS(s.Dir, os.DirFS(released("project"))); err != nil {
		t.Fatal(err)
	}
	fixture.Write(t, s.Dir, fixture.Files{
		"Plain.dll":                string(contentOf(inRepo("testdata/dll/Plain.dll"))),
		".vtlua/failed.json":       string(contentOf(released("project/failed.json"))),
		".vtlua/definitions/stamp": string(contentOf(released("project/stamp"))),
	})
	return s
}

func (s *sandbox) prints(t *testing.T, want string, wantCode int, args ...string) {
	t.Helper()
	if output, code := s.run(t, args...); code != wantCode || !strings.Contains(output, want) {
		t.Errorf("vtlua %s exited with %d; want %d and %q:\n%s", args, code, wantCode, want, output)
	}
}

func TestAReleasedProjectRuns(t *testing.T) {
	s := releasedProject(t)
	s.prints(t, "no problem in vtlua.lua", 0, "check", "--sim")
	s.prints(t, "1 test passed", 0, "test", "--sim", "tests/mod_spec.lua")
}

func TestAReleasedListOfFailedFilesSelectsThem(t *testing.T) {
	s := releasedProject(t)
	s.prints(t, "1 test passed, 1 failed, 1 skipped", 1, "test", "--sim", "--failed")
}

func TestAReleasedFixtureIsPlayedAsItIs(t *testing.T) {
	s := releasedProject(t)
	s.Env = append(s.Env, "VTLUA_SIM_FAULTS=slow-worldgen=600")
	fixture.Write(t, s.Dir, fixture.Files{
		"vtlua.lua":      `return { mod = "Plain.dll", world = { fixture = "fixture" }, sessions = { default = { server = {} } } }`,
		"world_spec.lua": `local game = require("vt.session").use() it("is baked", function() assert.equal("1784354243", game.world_uid) end)`,
	})
	s.prints(t, "1 test passed", 0, "test", "--sim", "world_spec.lua")
}

func TestAReleasedSetupRecordIsRead(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	if err := os.CopyFS(filepath.Join(s.Dir, ".home"), os.DirFS(released("setup"))); err != nil {
		t.Fatal(err)
	}
	output, _ := s.run(t, "setup") // it fails for the loader, which is not stored
	for _, want := range []string{"ValheimCLI: build one", "from /ROOT/bundle.zip", "SHA256 f919cd80a237"} {
		if !strings.Contains(output, want) {
			t.Errorf("want %q in:\n%s", want, output)
		}
	}
}

func TestReleasedEvidenceOpensWhole(t *testing.T) {
	t.Parallel()
	reread := valuesOf(must(json.Marshal(must(evidence.Read(released("evidence"))))))
	for path, want := range valuesOf(contentOf(released("evidence/result.json"))) {
		if !reflect.DeepEqual(reread[path], want) {
			t.Errorf("%s was %v, and is read as %v", path, want, reread[path])
		}
	}
	s := newSandbox(t)
	s.prints(t, "Meadows1", 0, "inspect", released("evidence/host-world"))
	s.prints(t, "NullReferenceException: no door", 0, "inspect", released("evidence/client-boot.game-0.log"))
}

func TestEvidenceKeepsTheReleasedNames(t *testing.T) {
	s := releasedProject(t)
	s.Env = append(s.Env, "VTLUA_SIM_FAULTS=log=[Error:Plain] NullReferenceException: no door,on=cli_world")
	s.prints(t, "2 tests passed, 1 failed, 1 skipped", 1, "test", "--sim", "--output", "out")
	out := filepath.Join(s.Dir, "out")

	generated := regexp.MustCompile(`vtlua[a-z]{10}`)
	for name := range strings.Lines(generated.ReplaceAllString(string(contentOf(released("evidence-names.txt"))), "*")) {
		if strings.HasPrefix(name, "user-files/") {
			continue // the server lists hold the user's addresses, and are kept in the data folder
		}
		if found, _ := fs.Glob(os.DirFS(out), strings.TrimSpace(name)); found == nil {
			t.Errorf("the evidence no longer has %s", name)
		}
	}
	for _, name := range must(files.List(released("evidence"), ".")) {
		namesIn := map[string]func([]byte) []string{".json": jsonNames, ".jsonl": jsonNames, ".xml": xmlNames}[filepath.Ext(name)]
		if namesIn == nil {
			continue
		}
		today := namesIn(contentOf(filepath.Join(out, name)))
		for _, field := range namesIn(contentOf(released("evidence/" + name))) {
			if !slices.Contains(today, field) && !generated.MatchString(field) {
				t.Errorf("%s no longer has %s", name, field)
			}
		}
	}
}

// valuesOf maps each path in JSON documents, such as ".Steps.Name", to the values there, in order.
func valuesOf(text []byte) map[string][]any {
	values := map[string][]any{}
	var visit func(path string, value any)
	visit = func(path string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, member := range value {
				visit(path+"."+key, member)
			}
		case []any:
			for _, item := range value {
				visit(path, item)
			}
		default:
			values[path] = append(values[path], value)
		}
	}
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document any
		if decoder.Decode(&document) != nil {
			return values
		}
		visit("", document)
	}
}

func jsonNames(text []byte) []string { return slices.Collect(maps.Keys(valuesOf(text))) }

func xmlNames(text []byte) (names []string) {
	decoder := xml.NewDecoder(bytes.NewReader(text))
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if element, ok := token.(xml.StartElement); ok {
			names = append(names, element.Name.Local)
			for _, attribute := range element.Attr {
				names = append(names, element.Name.Local+" "+attribute.Name.Local)
			}
		}
	}
	return names
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
