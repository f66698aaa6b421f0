package stage

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"slices"
	"strings"

	"vtlua/host/base/files"
)

// stamp is what shows that a file changed, without reading it.
type stamp struct {
	Size   int64 `json:",omitempty"`
	Time   int64 `json:",omitempty"` // Unix nanoseconds
	Folder bool  `json:",omitempty"`
}

// stampOf is zero for a missing file.
func stampOf(path string) stamp {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}
	}
	return stampFrom(info)
}

func stampFrom(info fs.FileInfo) stamp {
	if info.IsDir() {
		return stamp{Folder: true}
	}
	return stamp{Size: info.Size(), Time: info.ModTime().UnixNano()}
}

// listing is a folder's contents by "/" path, with the folder itself as ".".
type listing map[string]stamp

// list leaves out Finder's files, and what skip names with all that it holds.
// A missing root is empty.
func list(root string, skip func(name string) bool) (listing, error) {
	all := listing{}
	err := walk(root, func(name string, info fs.FileInfo) error {
		switch {
		case name == "." || !skip(name) && !files.IsMacMetadata(name):
			all[name] = stampFrom(info)
		case info.IsDir():
			return fs.SkipDir
		}
		return nil
	})
	if errors.Is(err, fs.ErrNotExist) && len(all) == 0 {
		return all, nil
	}
	return all, err
}

// changes is how the files of a folder differ from before.
type changes struct {
	Added   []string `json:"added"`
	Changed []string `json:"changed"`
	Removed []string `json:"removed"`
}

func compare(before, now listing) changes {
	c := changes{[]string{}, []string{}, []string{}}
	for _, name := range slices.Sorted(maps.Keys(now)) {
		if was, existed := before[name]; !existed && !now[name].Folder {
			c.Added = append(c.Added, name)
		} else if existed && was != now[name] {
			c.Changed = append(c.Changed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, still := now[name]; !still && !before[name].Folder {
			c.Removed = append(c.Removed, name)
		}
	}
	return c
}

// String names the first few of each kind.
func (c changes) String() string {
	var parts []string
	for i, names := range [][]string{c.Changed, c.Removed, c.Added} {
		if len(names) > 5 {
			names = append(names[:5:5], "...")
		}
		if len(names) > 0 {
			parts = append(parts, []string{"changed ", "missing ", "added "}[i]+strings.Join(names, ", "))
		}
	}
	return strings.Join(parts, "; ")
}

// under reports whether a "/" path is one of the folders or lies in one, in any case.
func under(name string, folders ...string) bool {
	return slices.ContainsFunc(folders, func(folder string) bool {
		n := len(folder)
		return len(name) >= n && strings.EqualFold(name[:n], folder) && (len(name) == n || name[n] == '/')
	})
}
