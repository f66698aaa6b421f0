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
	"vtlua/host/base/files"
)

// File is a DLL, or a folder of DLLs and assets, that a person named.
type File struct {
	Label     string // the person's field, such as "plugins[2]"
	Shown     string // the path as they wrote it; Path by default
	Path      string
	InstallAs string // a DLL's file name once staged; its own by default
	Plugin    bool   // it must declare a plugin: the mod, the probe, ValheimCLI
	InFolder  bool   // it came with a folder, so it may be an asset or a native library
}

// Set is what one game process would be given.
type Set struct {
	Plugins, Patchers []File
	Managed, Core     string   // the game's Managed folder and BepInEx/core; without both, references go unchecked
	Optional          []string // assembly names that nothing has to provide
	Process           string   // "valheim" or "valheim_server"

	// Strict refuses all that is otherwise a warning, and takes only files as providers.
	Strict bool
	Warn   func(error) // gets what keeps nothing from loading; it may be nil
}

// DLL is one .NET assembly of a File; Path, Shown and InstallAs are the DLL's own.
type DLL struct {
	File
	*Assembly
	Loads []Plugin // those of Plugins that BepInEx loads from this file, in this process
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

// Missing is the cause of a problem that one more DLL among the plugins would mend.
type Missing string

func (m Missing) Error() string { return string(m) }

func (c *checker) refuse(label, fix, format string, args ...any) {
	c.problems = append(c.problems, fault.At(label, fault.New(fault.Invalid, format, args...).WithFix("%s", fix)))
}

// warnIf warns of what is harmless, and refuses what is not.
func (c *checker) warnIf(harmless bool, label, fix, format string, args ...any) {
	if !harmless || c.Strict {
		c.refuse(label, fix, format, args...)
	} else if c.Warn != nil {
		c.Warn(fault.At(label, fault.New(fault.Invalid, format, args...).WithFix("%s", fix)))
	}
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

func (c *checker) readAll(ctx context.Context, listed []File) (dlls []DLL) {
	read := func(f File) {
		if ctx.Err() != nil || c.isAsset(f) {
			return
		}
		switch a, err := Read(f.Path); {
		case err == nil:
			f.InstallAs = cmp.Or(f.InstallAs, filepath.Base(f.Path))
			dlls = append(dlls, DLL{File: f, Assembly: a})
		case !f.InFolder || !errors.Is(err, ErrNative):
			c.refuseFile(f, err)
		}
	}
	for _, f := range listed {
		f.Shown = cmp.Or(f.Shown, f.Path)
		if !files.IsDir(f.Path) {
			read(f)
			continue
		}
		names, err := dllsUnder(f.Path, true)
		if err != nil {
			c.refuseFile(f, err)
		}
		for _, name := range names {
			read(File{Label: f.Label, Shown: path.Join(f.Shown, name), Path: filepath.Join(f.Path, name), Plugin: f.Plugin, InFolder: true})
		}
	}
	return dlls
}

// isAsset reports a file that is staged for a mod to read. An archive that a
// person named is a package that was not unpacked.
func (c *checker) isAsset(f File) bool {
	if name := cmp.Or(f.InstallAs, f.Path); isDLL(name) || isDLL(f.Path) {
		return false
	}
	_, err := os.Stat(f.Path)
	return f.InFolder || err == nil && !f.Plugin && !c.Strict && !strings.EqualFold(path.Ext(f.Path), ".zip")
}

// dllsUnder lists a folder's DLLs as relative paths with "/".
func dllsUnder(dir string, deep bool) ([]string, error) {
	names, err := files.List(dir, ".")
	if err != nil {
		return nil, unreadable(dir, err)
	}
	return slices.DeleteFunc(names, func(name string) bool {
		return !isDLL(name) || !deep && strings.Contains(name, "/")
	}), nil
}

func isDLL(name string) bool { return strings.EqualFold(path.Ext(name), ".dll") }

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
