package install

import (
	"context"
	"errors"
	"maps"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
)

// CLIFile is the name of ValheimCLI's DLL.
const CLIFile = "valheimCLI.dll"

// DLL is a file that BepInEx or ScriptEngine may load.
type DLL struct {
	Path     string
	Relative string // to the loader folder, with "/"
	MD5      string
	Plugins  []bepinex.Plugin // none in a library, or a file that is no assembly
}

// isCLI reports whether d is ValheimCLI or one of its older command packs,
// which a profile replaces with its own ValheimCLI.
func (d DLL) isCLI() bool {
	return d.named(CLIFile) || slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return IsCLIGUID(p.GUID) })
}

// IsCLIGUID reports whether guid is ValheimCLI's or a command pack's.
func IsCLIGUID(guid string) bool { return strings.HasPrefix(guid, "valheimCLI.") }

func (d DLL) named(name string) bool { return strings.EqualFold(path.Base(d.Relative), name) }

func (d DLL) isScript() bool { return strings.HasPrefix(d.Relative, scriptsDir+"/") }

// Plugins is the DLLs under a loader folder's plugins and scripts, read once for
// all the checks.
type Plugins struct {
	Loader Loader
	DLLs   []DLL
}

// Plugins reads and hashes the installed DLLs.
func (l Loader) Plugins(ctx context.Context) (*Plugins, error) { return l.plugins(ctx, hashFile) }

// StagedPlugins is Plugins for a folder whose files were hashed as they were
// copied. It hashes only a DLL that md5s, by path from the folder, lacks.
func (l Loader) StagedPlugins(ctx context.Context, md5s map[string]string) (*Plugins, error) {
	return l.plugins(ctx, func(d DLL) (string, error) {
		if known := md5s[d.Relative]; known != "" {
			return known, nil
		}
		return hashFile(d)
	})
}

// CLIPath finds the folder's own ValheimCLI, without hashing the mods beside it.
func (l Loader) CLIPath(ctx context.Context) (string, error) {
	plugins, err := l.plugins(ctx, func(DLL) (string, error) { return "", nil })
	if err != nil {
		return "", err
	}
	own, err := plugins.CLI()
	return own.Path, err
}

func hashFile(d DLL) (string, error) { return digest.MD5(d.Path) }

func (l Loader) plugins(ctx context.Context, md5 func(DLL) (string, error)) (*Plugins, error) {
	listed, err := files.List(string(l), pluginsDir, scriptsDir)
	if err != nil {
		return nil, err
	}
	p := &Plugins{Loader: l}
	for _, name := range listed {
		if strings.EqualFold(path.Ext(name), ".dll") {
			p.DLLs = append(p.DLLs, DLL{Path: l.path(name), Relative: name})
		}
	}
	return p, readDLLs(ctx, p.DLLs, md5)
}

func readDLLs(ctx context.Context, dlls []DLL, md5 func(DLL) (string, error)) error {
	assemblies := make([]*bepinex.Assembly, len(dlls))
	var group errgroup.Group
	group.SetLimit(runtime.NumCPU())
	for i := range dlls {
		group.Go(func() (err error) {
			if ctx.Err() != nil {
				return fault.Ended(ctx)
			}
			// BepInEx passes over what it cannot read as an assembly.
			if read, err := bepinex.Read(dlls[i].Path); err == nil {
				assemblies[i] = read
			}
			dlls[i].MD5, err = md5(dlls[i])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	bepinex.Link(slices.DeleteFunc(slices.Clone(assemblies), func(a *bepinex.Assembly) bool { return a == nil }))
	for i, a := range assemblies {
		if a != nil {
			dlls[i].Plugins = a.Plugins
		}
	}
	return nil
}

// WithCLI is what a profile would hold: these plugins, with the DLL at file and
// its packs as the only ValheimCLI.
func (p *Plugins) WithCLI(ctx context.Context, file string) (*Plugins, error) {
	cli := []DLL{{Path: file, Relative: pluginsDir + "/" + CLIFile}}
	for _, pack := range CLIPacks(file) {
		cli = append(cli, DLL{Path: pack, Relative: pluginsDir + "/" + filepath.Base(pack)})
	}
	err := readDLLs(ctx, cli, hashFile)
	return &Plugins{p.Loader, append(slices.DeleteFunc(slices.Clone(p.DLLs), DLL.isCLI), cli...)}, err
}

// CLIPacks finds the command packs beside ValheimCLI's DLL, by their names or in
// a manifest there. Earlier builds keep most of their commands in those.
func CLIPacks(core string) (packs []string) {
	dir := filepath.Dir(core)
	entries, _ := os.ReadDir(dir) // whoever reads the DLL reports its folder
	manifest, _ := ReadManifest(filepath.Join(dir, ManifestFile))
	for _, e := range entries {
		named, _ := path.Match("valheim.cli.*.dll", strings.ToLower(e.Name()))
		listed := manifest != nil && slices.ContainsFunc(manifest.Files, func(f ManifestEntry) bool { return f.File == e.Name() })
		if (named || listed) && e.Name() != filepath.Base(core) {
			packs = append(packs, filepath.Join(dir, e.Name()))
		}
	}
	return packs
}

// CLI finds the folder's own ValheimCLI, under whatever name.
func (p *Plugins) CLI() (DLL, error) {
	found := slices.DeleteFunc(slices.Clone(p.DLLs), func(d DLL) bool {
		return !d.named(CLIFile) && !slices.ContainsFunc(d.Plugins, func(p bepinex.Plugin) bool { return p.GUID == CLIGUID })
	})
	switch len(found) {
	case 0:
		return DLL{}, fault.Refuse(string(p.Loader), "%w: no DLL in %s or %s is %s or declares %s", errNoCLI, pluginsDir, scriptsDir, CLIFile, CLIGUID).WithFix(GetCLI)
	case 1:
		return found[0], nil
	}
	return DLL{}, fault.Refuse(string(p.Loader), "has ValheimCLI %d times: %s", len(found), names(found)).WithFix("keep one")
}

var errNoCLI = errors.New("has no ValheimCLI")

func names(dlls []DLL) string {
	list := make([]string, len(dlls))
	for i, d := range dlls {
		list[i] = d.Relative
	}
	return strings.Join(list, ", ")
}

// CheckInPlace refuses an install that cannot run as it is, with nothing staged.
func (p *Plugins) CheckInPlace() error {
	const fix = "install it there, or drop in_place and --in-place; for a disposable copy, %s"
	var problems []error
	if !files.IsFile(p.Loader.path(preloader)) {
		problems = append(problems, fault.Refuse(string(p.Loader), "runs in place and has no BepInEx (%s)", preloader).WithFix(fix, GetLoader))
	}
	_, err := p.CLI()
	if errors.Is(err, errNoCLI) {
		err = fault.From(err).WithFix(fix, GetCLI)
	}
	return errors.Join(append(problems, err)...)
}

// CheckPins refuses a pinned build that is not installed exactly once.
func (p *Plugins) CheckPins(pins map[string]string) error {
	byHash := map[string][]DLL{}
	byName := map[string]DLL{}
	for _, dll := range p.DLLs {
		byHash[dll.MD5] = append(byHash[dll.MD5], dll)
		for _, plugin := range dll.Plugins {
			byName[foldName(plugin.GUID)], byName[foldName(plugin.Name)] = dll, dll
		}
	}
	var problems []error
	for _, key := range slices.Sorted(maps.Keys(pins)) {
		hash := strings.ToLower(pins[key])
		other, known := byName[foldName(key)]
		switch found := byHash[hash]; {
		case IsWorldKey(key) || hash == pinAbsent:
		case len(found) == 0 && known:
			problems = append(problems, fault.Refuse("pins: "+key, "the pinned build %s is not installed: %s is %s", hash, other.Relative, other.MD5).
				WithFix("install the pinned build, or pin the installed one"))
		case len(found) == 0:
			problems = append(problems, fault.Refuse("pins: "+key, "the pinned build %s is not installed in %s or %s of %s", hash, pluginsDir, scriptsDir, p.Loader).
				WithFix("install it, or remove the pin"))
		case len(found) > 1:
			problems = append(problems, fault.Refuse("pins: "+key, "is installed %d times (%s), and BepInEx skips all but one", len(found), names(found)).WithFix("keep one"))
		}
	}
	return errors.Join(problems...)
}

const scriptEngine = "com.bepis.bepinex.scriptengine"

// CheckScripts refuses a pinned plugin in BepInEx/scripts that ScriptEngine will
// not load at the start.
func (p *Plugins) CheckScripts(pins map[string]string) error {
	pinned := map[string]bool{}
	var engine string
	for key, hash := range pins {
		pinned[strings.ToLower(hash)] = true
		if strings.EqualFold(key, scriptEngine) {
			engine = strings.ToLower(hash)
		}
	}
	scripts := slices.DeleteFunc(slices.Clone(p.DLLs), func(d DLL) bool { return !d.isScript() || !pinned[d.MD5] })
	if len(scripts) == 0 {
		return nil
	}
	const file = configDir + "/" + scriptEngine + ".cfg"
	settings, err := readConfig(p.Loader.path(file))
	problems := []error{err}
	unloaded := func(why, fix string) {
		problems = append(problems, fault.Refuse(string(p.Loader), "only ScriptEngine loads %s, and %s", names(scripts), why).WithFix("%s; or move the plugin to %s", fix, pluginsDir))
	}
	if engine == "" || engine == pinAbsent {
		unloaded("it is not pinned", "install and pin "+scriptEngine)
	} else if !slices.ContainsFunc(p.DLLs, func(d DLL) bool { return d.MD5 == engine && !d.isScript() }) {
		unloaded("it is not in "+pluginsDir, "install it there")
	}
	if err == nil && !settings.is("General", "LoadOnStart", "true") {
		unloaded("it does not load scripts at the start", "set [General] LoadOnStart = true in "+filepath.FromSlash(file))
	}
	return errors.Join(problems...)
}
