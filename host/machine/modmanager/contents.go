package modmanager

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// Contents is all that a profile gives the game: the files and folders directly
// in each of BepInEx's folders, whether a manager or a person put them there.
type Contents struct {
	Plugins, Patchers, Configs []string
	Unstaged                   []string // packages in BepInEx/core or BepInEx/monomod
}

// Contents lists the profile, without what the manager has disabled.
func (p *Profile) Contents() (c Contents, err error) {
	for kind, list := range map[string]*[]string{"plugins": &c.Plugins, "patchers": &c.Patchers, "config": &c.Configs} {
		if *list, err = enabledIn(descend(p.Dir, "BepInEx", kind)); err != nil {
			return Contents{}, fault.At(p.Dir, err)
		}
	}
	for _, kind := range unstaged {
		dir := descend(p.Dir, "BepInEx", kind)
		for _, name := range folders(dir) {
			c.Unstaged = append(c.Unstaged, filepath.Join(dir, name))
		}
	}
	return c, nil
}

func enabledIn(dir string) (paths []string, err error) {
	if dir == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		path, files := filepath.Join(dir, e.Name()), []string{strings.ToLower(e.Name())}
		if e.IsDir() {
			if files, err = filesIn(path); err != nil {
				return nil, err
			}
		}
		if slices.ContainsFunc(files, func(file string) bool { return !strings.HasSuffix(file, ".old") && !strings.HasPrefix(file, ".") }) {
			paths = append(paths, path)
		}
	}
	return paths, err
}
