package main

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	luaExample = regexp.MustCompile("(?s)```lua\n(.*?)```")
	fileName   = regexp.MustCompile(`^-- (\S+\.lua)\n`)
	codeSpan   = regexp.MustCompile("(?s)```.*?```|`[^`\n]*`")
	link       = regexp.MustCompile(`\]\(([^)#\s]*)(?:#([^)]*))?\)`)
	heading    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInSlug  = regexp.MustCompile(`[^\w -]`)
)

// markdown is the text of each page of the repository, by its path there.
func markdown(t *testing.T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	repo := os.DirFS(inRepo("."))
	err := fs.WalkDir(exampleFiles{repo}, ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && path != "." && entry.Name()[0] == '.' {
			return fs.SkipDir
		}
		if err != nil || !strings.HasSuffix(path, ".md") {
			return err
		}
		text, err := fs.ReadFile(repo, path)
		pages[path] = strings.ReplaceAll(string(text), "\r\n", "\n")
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return pages
}

// A page's examples are saved one by one into a copy of examples/marker, as a reader would, and run.
func TestManualExamplesRun(t *testing.T) {
	t.Parallel()
	for page, text := range markdown(t) {
		examples := luaExample.FindAllStringSubmatch(text, -1)
		if len(examples) == 0 {
			continue
		}
		t.Run(page, func(t *testing.T) {
			t.Parallel()
			s := readersProject(t)
			for _, example := range examples {
				name := fileName.FindStringSubmatch(example[1])
				if name == nil {
					t.Fatalf("this example's first line does not name its file, as in `-- tests/door_spec.lua`:\n%s", example[1])
				}
				runExample(t, s, name[1], example[1])
			}
		})
	}
}

// readersProject is examples/marker, with its files also where the manual's projects name them.
func readersProject(t *testing.T) *sandbox {
	s := newSandbox(t)
	err := os.CopyFS(s.Dir, exampleFiles{os.DirFS(inRepo("examples/marker"))})
	for to, from := range map[string]string{
		"bin/Release/Marker.dll": "examples/marker/builds/candidate/Marker.dll",
		"libs/Jotunn.dll":        "testdata/dll/Library.dll",
	} {
		content, readErr := os.ReadFile(inRepo(from))
		to = filepath.Join(s.Dir, to)
		err = errors.Join(err, readErr, os.MkdirAll(filepath.Dir(to), 0o755), os.WriteFile(to, content, 0o644))
	}
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func runExample(t *testing.T, s *sandbox, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(s.Dir, name), []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	command := []string{"run", "--sim", name}
	switch {
	case strings.HasSuffix(name, "_spec.lua"):
		command[0] = "test"
	case name == "vtlua.lua":
		command = []string{"check", "--sim"}
	case name == "sim.lua":
		command = []string{"smoke", "--sim"}
	}
	if printed, code := s.run(t, command...); code != 0 {
		t.Errorf("%s: vtlua %s exits with %d:\n%s", name, command[0], code, printed)
	}
}

func TestManualLinksLeadSomewhere(t *testing.T) {
	pages := markdown(t)
	for page, text := range pages {
		for _, found := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(text, ""), -1) {
			target, anchor := page, found[2]
			if strings.Contains(found[1], "://") {
				continue
			} else if found[1] != "" {
				target = filepath.ToSlash(filepath.Join(filepath.Dir(page), found[1]))
			}
			if _, err := os.Stat(inRepo(target)); err != nil {
				t.Errorf("%s links to %s, which does not exist", page, target)
			} else if anchor != "" && !slices.Contains(anchors(pages[target]), anchor) {
				t.Errorf("%s links to #%s of %s, which has no such heading", page, anchor, target)
			}
		}
	}
}

// anchors are the names that GitHub gives a page's headings.
func anchors(page string) (names []string) {
	for _, found := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInSlug.ReplaceAllString(strings.ToLower(found[1]), ""), " ", "-"))
	}
	return names
}
