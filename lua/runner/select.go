package runner

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	lua "github.com/yuin/gopher-lua"

	"vtlua/host/base/fault"
	"vtlua/lua/vm"
	"vtlua/lua/vm/pattern"
)

var skippedFolders = []string{".git", ".vtlua", "bin", "obj", "node_modules"}

// IsTestFile reports whether Discover takes a file of this name.
func IsTestFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	// Editors' lock files and macOS's "._" files start with a dot.
	return !strings.HasPrefix(name, ".") && (strings.HasSuffix(name, "_spec.lua") || strings.HasSuffix(name, "_test.lua"))
}

// IsSkipped reports whether Discover stays out of a folder of this name.
func IsSkipped(path string) bool {
	return slices.Contains(skippedFolders, strings.ToLower(filepath.Base(path)))
}

// Discover lists the test files under each path, sorted, and each only once. A
// path that names a file is taken whatever it is called.
func Discover(paths ...string) ([]string, error) {
	var files []string
	seen := map[string]bool{}
	for _, path := range paths {
		found, err := discover(path)
		if err != nil {
			return nil, fault.New(fault.Usage, "cannot look for tests: %w", err).WithFix("name a test file or a folder that holds some")
		}
		for _, file := range found {
			if name := vm.ChunkName(file); !seen[name] {
				seen[name], files = true, append(files, file)
			}
		}
	}
	return files, nil
}

func discover(root string) ([]string, error) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return []string{root}, err
	}
	var files []string
	// The separator makes the walk follow a root that is a link.
	start := root + string(filepath.Separator)
	err := filepath.WalkDir(start, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && path != start && IsSkipped(path):
			return fs.SkipDir
		case !entry.IsDir() && IsTestFile(path):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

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

// selects judges by the full name. A describe is kept unless it is excluded,
// since its tests may match where it does not.
func (o Options) selects(L *lua.LState, name string, isTest bool) bool {
	tagged := func(tag string) bool { return slices.Contains(tags(name), strings.TrimPrefix(tag, "#")) }
	named := func(filter string) bool {
		m := pattern.Matcher{Text: name, Pattern: filter, Stop: vm.Context(L).Err}
		found, _ := m.Find(0) // what is no pattern can still be a plain text
		return found || strings.Contains(name, filter)
	}
	if excluded := slices.ContainsFunc(o.ExcludeTags, tagged); excluded || !isTest {
		return !excluded
	}
	return (len(o.Tags) == 0 || slices.ContainsFunc(o.Tags, tagged)) && (len(o.Filters) == 0 || slices.ContainsFunc(o.Filters, named))
}
