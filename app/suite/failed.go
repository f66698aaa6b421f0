package suite

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rogpeppe/go-internal/robustio"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/run/report"
	"vtlua/lua/runner"
)

// FailedFiles remembers, beside the project and wherever the evidence goes,
// which test files have failed and not passed since.
type FailedFiles struct {
	dir string // the project's
	// selection is "" for whole files. A part of a file that passes answers only
	// for a failure of that same part.
	selection string
	warned    bool
}

// failedList maps a file, named from the project's folder, to the selections under which it failed.
type failedList map[string][]string

// NewFailedFiles is the list beside a project file, for one selection of tests.
func NewFailedFiles(projectFile string, o runner.Options) *FailedFiles {
	f := new(FailedFiles)
	f.dir = files.Abs(filepath.Dir(projectFile))
	f.selection = selectionOf(o)
	return f
}

// selectionOf is "" for whole files.
func selectionOf(o runner.Options) string {
	if len(o.Filters)+len(o.Tags)+len(o.ExcludeTags)+len(o.Session) == 0 {
		return ""
	}
	return fmt.Sprintf("filter %q, tags %q, not %q, session %q", o.Filters, o.Tags, o.ExcludeTags, o.Session)
}

func (f *FailedFiles) path() string { return filepath.Join(f.dir, ".vtlua", "failed.json") }

// nameIn is a file's name from dir, the same on every system.
func nameIn(dir, file string) string {
	file = files.Abs(file)
	if relative, err := filepath.Rel(dir, file); err == nil {
		file = relative
	}
	return filepath.ToSlash(file)
}

func (f *FailedFiles) read() (failedList, error) {
	list := failedList{}
	if _, err := os.Stat(f.path()); errors.Is(err, fs.ErrNotExist) {
		return list, nil
	}
	text, err := decode.TextFile(f.path())
	if err == nil {
		err = json.Unmarshal(text, &list)
	}
	if err != nil || list == nil {
		return failedList{}, fault.At(f.path(), fault.New(fault.Invalid, "is no list of failed files").WithFix("run the tests once without --failed"))
	}
	return list, nil
}

// Among keeps the files that have failed.
func (f *FailedFiles) Among(files []string) ([]string, error) {
	list, err := f.read()
	return slices.DeleteFunc(files, func(file string) bool { return len(list[nameIn(f.dir, file)]) == 0 }), err
}

// Record notes outcomes. Files are recorded as unfinished before they run, so
// that a run which is killed leaves them listed.
func (f *FailedFiles) Record(files []runner.File) {
	list, _ := f.read() // a damaged list starts anew
	for _, file := range files {
		name := nameIn(f.dir, file.Path)
		list[name] = slices.DeleteFunc(list[name], func(s string) bool { return s == f.selection })
		if file.Failed || !file.Finished {
			list[name] = append(list[name], f.selection)
		} else if f.selection == "" || len(list[name]) == 0 {
			delete(list, name)
		}
	}
	if err := f.write(list); err != nil && !f.warned {
		f.warned = true
		fmt.Fprintln(os.Stderr, report.Sanitize("--failed will not know of this run: "+err.Error()))
	}
}

func (f *FailedFiles) write(list failedList) error {
	path := f.path()
	if len(list) == 0 {
		defer os.Remove(filepath.Dir(path)) // if it is empty, so a run with --output leaves nothing here
		return robustio.RemoveAll(path)
	}
	text, _ := json.MarshalIndent(list, "", "  ") // strings always encode
	return files.Replace(path, fmt.Sprint(path, ".", os.Getpid()), func(to io.Writer) error {
		_, err := to.Write(append(text, '\n'))
		return err
	})
}
