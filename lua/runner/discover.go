package runner

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/lua/vm"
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
// path that names a file is taken whatever it is called. Beside the list it
// returns an error for whatever would leave tests out unnoticed.
func Discover(paths ...string) ([]string, error) {
	var files, others []string
	var problems []error
	seen := map[string]bool{}
	for _, path := range paths {
		tests, rest, err := discover(path)
		if err != nil {
			problems = append(problems, fault.New(fault.Usage, "cannot look for tests: %w", err).WithFix("name a test file or a folder that holds some"))
		} else if len(tests) == 0 && len(paths) > 1 {
			problems = append(problems, fault.At(path, fault.New(fault.Usage, "holds no test file").WithFix("leave it out, or name its tests *_spec.lua or *_test.lua")))
		}
		for _, file := range tests {
			if name := vm.ChunkName(file); !seen[name] {
				seen[name], files = true, append(files, file)
			}
		}
		others = append(others, rest...)
	}
	for _, path := range others {
		if nearlyATest().MatchString(filepath.Base(path)) && !seen[vm.ChunkName(path)] {
			problems = append(problems, checkPassedOver(path, files))
		} else if nearlyATest().MatchString(filepath.Base(filepath.Dir(path))) && !strings.Contains(filepath.Base(path), ".") {
			problems = append(problems, checkLink(path)) // as tests/shared, whose repository is not checked out
		}
	}
	return files, errors.Join(problems...)
}

func discover(root string) (tests, others []string, err error) {
	if info, err := os.Stat(root); err != nil {
		return nil, nil, err
	} else if !info.IsDir() {
		return []string{root}, nil, nil
	}
	all, err := files.Walk(root, IsSkipped)
	for _, path := range all {
		if IsTestFile(path) {
			tests = append(tests, path)
		} else {
			others = append(others, path)
		}
	}
	const separator = string(filepath.Separator)
	slices.SortFunc(tests, func(a, b string) int { return slices.Compare(strings.Split(a, separator), strings.Split(b, separator)) })
	return tests, others, err
}

// nearlyATest matches test_door.lua, DoorTests.lua, door.spec.lua, the
// door_spec.lua.txt that Notepad saves, and a folder of tests.
var nearlyATest = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:(?:spec|test)[^.]*|[^.].*(?:spec|test)s?)(?:\.lua)?(?:\.lua|\.txt)?$`)
})

var declaresTests = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)^(?:describe|context|insulate|it|test|spec)\s*\(\s*["'].*\bfunction\s*\(`)
})

func checkLink(path string) error {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		return fault.At(path, fault.New(fault.Usage, "is a link to nothing, and its path suggests tests").WithFix("repair the link, or remove it"))
	}
	return nil
}

// checkPassedOver refuses a file that holds tests under a name that is nearly
// right, unless a test file names it and so may load it.
func checkPassedOver(path string, tests []string) error {
	if err := checkLink(path); err != nil {
		return err
	}
	text, _ := decode.TextFile(path) // what is no text holds no tests
	if !declaresTests().Match(text) {
		return nil
	}
	name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	mention := regexp.MustCompile(`["'./\\]` + regexp.QuoteMeta(name) + `(?:\.lua)?["']`)
	for _, test := range tests {
		if text, _ := decode.TextFile(test); bytes.Contains(text, []byte(name)) && mention.Match(text) { // the run reports an unreadable one
			return nil
		}
	}
	return fault.At(path, fault.New(fault.Usage, "holds tests, which would not run because of its name").
		WithFix(`end its name with _spec.lua or _test.lua; to leave it out, give it a name without "spec" and "test"`))
}
