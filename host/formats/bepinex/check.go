package bepinex

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

// File is a DLL, or a folder of DLLs and assets, that a person named.
type File struct {
	Label     string // the person's field, such as "plugins[2]"
	Shown     string // the path as they wrote it; Path by default
	Path      string
	InstallAs string // a DLL's file name once staged; its own by default
	Plugin    bool   // it must declare a plugin: the mod, the probe, ValheimCLI
}

// Set is what one game process would be given.
type Set struct {
	Plugins, Patchers []File
	Managed, Core     string   // the game's Managed folder and BepInEx/core; without both, references go unchecked
	Optional          []string // assembly names that nothing has to provide
	Process           string   // "valheim" or "valheim_server"
}

// DLL is one .NET assembly of a File; Path, Shown and InstallAs are the DLL's own.
type DLL struct {
	File
	*Assembly
}

// Check reads a set as BepInEx would. It returns the readable assemblies of
// Plugins, in order, and every problem, joined.
func Check(ctx context.Context, set Set) ([]DLL, error) {
	c := checker{Set: set}
	plugins, patchers := c.readAll(ctx, set.Plugins), c.readAll(ctx, set.Patchers)
	if err := fault.Ended(ctx); err != nil {
		return nil, err
	}
	c.index(append(patchers, plugins...))
	declares := map[string]bool{}
	for _, d := range plugins {
		d.findPlugins(c.findable)
		declares[d.Label] = declares[d.Label] || len(d.declarers) > 0
		for _, s := range d.Skipped {
			c.refuse(d.Label, s.Fix, "BepInEx would not load %s of %s: %s", word(s.Class), d.Shown, s.Reason)
		}
	}
	for _, f := range set.Plugins {
		if f.Plugin && !declares[f.Label] && !c.unreadable[f.Label] {
			c.refuse(f.Label, "name the DLL whose class has [BepInPlugin], or the folder that holds it",
				"%s declares no BepInEx plugin", cmp.Or(f.Shown, f.Path))
		}
	}
	c.checkPlugins(plugins)
	c.checkReferences(plugins)
	return plugins, errors.Join(c.problems...)
}

type checker struct {
	Set
	problems   []error
	unreadable map[string]bool      // labels
	findable   map[string]*Assembly // by folded name: those in a file of that name
	renamed    map[string]DLL       // by folded name: the others
}

func (c *checker) refuse(label, fix, format string, args ...any) {
	c.problems = append(c.problems, fault.At(label, fault.New(fault.Invalid, format, args...).WithFix("%s", fix)))
}

// refuseFile words an error of reading with the path that the person wrote.
func (c *checker) refuseFile(f File, err error) {
	e := *fault.From(err)
	e.Where = f.Shown
	c.problems = append(c.problems, fault.At(f.Label, &e))
	if c.unreadable == nil {
		c.unreadable = map[string]bool{}
	}
	c.unreadable[f.Label] = true
}

func (c *checker) readAll(ctx context.Context, files []File) (dlls []DLL) {
	read := func(f File, inFolder bool) {
		if ctx.Err() != nil {
			return
		}
		switch a, err := Read(f.Path); {
		case err == nil:
			f.InstallAs = cmp.Or(f.InstallAs, filepath.Base(f.Path))
			dlls = append(dlls, DLL{f, a})
		case !inFolder || !errors.Is(err, ErrNative):
			c.refuseFile(f, err)
		}
	}
	for _, f := range files {
		f.Shown = cmp.Or(f.Shown, f.Path)
		if info, err := os.Stat(f.Path); err != nil || !info.IsDir() {
			read(f, false)
			continue
		}
		names, err := dllsUnder(f.Path, true)
		if err != nil {
			c.refuseFile(f, err)
		}
		for _, name := range names {
			read(File{Label: f.Label, Shown: path.Join(f.Shown, name), Path: filepath.Join(f.Path, name), Plugin: f.Plugin}, true)
		}
	}
	return dlls
}

// dllsUnder lists a folder's DLLs as relative paths with "/".
func dllsUnder(dir string, deep bool) ([]string, error) {
	names, err := machine.Files(dir, ".")
	if err != nil {
		return nil, unreadable(dir, err)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !strings.EqualFold(path.Ext(name), ".dll") || !deep && strings.Contains(name, "/")
	}), nil
}

// stem is the folded assembly name under which the game finds a file.
func stem(name string) string { return strings.TrimSuffix(strings.ToLower(path.Base(name)), ".dll") }

func (c *checker) index(dlls []DLL) {
	c.findable, c.renamed = map[string]*Assembly{}, map[string]DLL{}
	for _, d := range dlls {
		if name := strings.ToLower(d.Name); name != stem(d.InstallAs) {
			c.renamed[name] = d
		} else if c.findable[name] == nil {
			c.findable[name] = d.Assembly
		}
	}
}

func (c *checker) checkReferences(dlls []DLL) {
	if c.Managed == "" || c.Core == "" {
		return
	}
	installed, optional := map[string]bool{}, map[string]bool{}
	for _, dir := range []string{c.Managed, c.Core} {
		names, err := dllsUnder(dir, dir == c.Core)
		if err != nil || len(names) == 0 { // every reference would seem missing
			c.refuse(dir, "repair the game's install and its BepInEx", "holds no DLL that can be read")
			return
		}
		for _, name := range names {
			installed[stem(name)] = true
		}
	}
	for _, name := range c.Optional {
		optional[strings.ToLower(name)] = true
	}
	for _, d := range dlls {
		bases := map[string]bool{}
		for _, p := range d.Plugins {
			bases[strings.ToLower(p.unseenBase)] = true
		}
		for _, reference := range d.References {
			name := strings.ToLower(reference)
			renamed, isRenamed := c.renamed[name]
			switch file := word(reference + ".dll"); {
			case installed[name] || c.findable[name] != nil:
			// BepInEx loads a plugin's DLL under any name, but seeks base classes before it loads any.
			case !bases[name] && (optional[name] || isRenamed && len(renamed.Plugins) > 0):
			case isRenamed:
				c.refuse(renamed.Label, "name the file "+file, "%s references the assembly %s, which the game seeks as %s, and it is staged as %s",
					d.Shown, word(reference), file, renamed.InstallAs)
			case bases[name]:
				c.refuse(d.Label, "add "+file+" to plugins", "BepInEx would not load %s: its plugin derives from a class of the assembly %s, which nothing provides",
					d.Shown, word(reference))
			default:
				c.refuse(d.Label, "add "+file+" to plugins, or "+word(reference)+" to optional_references if the mod runs without it",
					"%s references the assembly %s, which neither the game, BepInEx nor a staged DLL provides", d.Shown, word(reference))
			}
		}
	}
}
