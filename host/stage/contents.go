package stage

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// The folders of a profile that hold what a run chose to load.
const (
	Plugins  = "BepInEx/plugins"
	Patchers = "BepInEx/patchers"
	Configs  = "BepInEx/config"
	scripts  = "BepInEx/scripts"
)

// The roles of the files that staging adds by itself. Callers name the others.
const (
	RoleLoader  = "loader"
	RoleCLI     = "cli-core"
	RoleConfig  = "config"
	RoleInstall = "install" // from the install's own BepInEx folders
)

const (
	cliDLL       = Plugins + "/valheimCLI.dll"
	cliConfig    = Configs + "/" + install.CLIConfigFile
	loaderConfig = install.LoaderConfig
)

var modFolders = []string{Plugins, Patchers, Configs, scripts}

// ProfileSpec is what a profile holds besides the game.
type ProfileSpec struct {
	Install *install.Install
	Runtime string // the folder to make it in
	Name    string // its "/" path in Runtime, whose first part must be new; "": a short unique name

	Loader  string // the folder of a BepInEx pack; "": the install's own loader
	CLI     File   // Source is valheimCLI.dll
	CLIPort int    // for ValheimCLI's config, unless Files holds one

	Files       []File
	InstallMods bool // also the install's plugins, patchers, scripts and configs, minus ValheimCLI
}

// File is a file or a whole folder to copy, or with no Source a file to generate.
type File struct {
	Role    string // such as "mod" or "probe"
	Source  string
	Content []byte
	Target  string // from the profile, with "/": Plugins + "/Doors.dll"
	SHA256  string // of a single file; "" accepts any
}

// Contents lists each single file that would be copied, or every reason why
// they cannot be. It writes nothing.
func (spec ProfileSpec) Contents() ([]File, error) {
	c := &contents{targets: map[string]File{}}
	loader := spec.Loader
	if loader == "" {
		loader = spec.Install.Dir
	}
	parts := []string{"BepInEx/core", "doorstop_libs", "libdoorstop.dylib", "winhttp.dll", "doorstop_config.ini"}
	if spec.Install.OS == machine.Linux {
		parts = parts[:3]
	}
	for _, part := range parts {
		c.addIfPresent(RoleLoader, loader, part, nil)
	}
	cli := spec.CLI
	cli.Role, cli.Target = RoleCLI, cliDLL
	c.add(cli, nil)
	for _, file := range spec.Files {
		if !under(path.Dir(path.Clean(file.Target)), modFolders...) && !slices.Contains(modFolders, file.Target) {
			c.refuse(fault.Refuse(file.Source, "cannot be staged as %q, outside BepInEx's plugins, patchers, scripts and config", file.Target))
			continue
		}
		c.add(file, nil)
	}
	if spec.InstallMods {
		for _, folder := range modFolders {
			c.addIfPresent(RoleInstall, spec.Install.Dir, folder, func(f File) bool {
				return c.has(f.Target) || under(f.Target, cliConfig, loaderConfig) || isCLI(f.Source)
			})
		}
	}
	// BepInEx's own defaults differ from the pack's, so some BepInEx.cfg has to come along.
	taken := func(f File) bool { return c.has(f.Target) }
	c.addIfPresent(RoleConfig, loader, loaderConfig, taken)
	if spec.Install.OS == machine.MacOS {
		c.addIfPresent(RoleConfig, spec.Install.Dir, loaderConfig, taken)
	}
	return c.files, errors.Join(c.problems...)
}

func isCLI(file string) bool {
	if !strings.EqualFold(filepath.Ext(file), ".dll") {
		return false
	}
	read, err := bepinex.Read(file)
	return strings.EqualFold(filepath.Base(file), path.Base(cliDLL)) || err == nil &&
		slices.ContainsFunc(read.Plugins, func(p bepinex.Plugin) bool { return strings.HasPrefix(p.GUID, "valheimCLI.") })
}

type contents struct {
	files    []File
	targets  map[string]File // by folded target
	problems []error
}

func (c *contents) refuse(err error) { c.problems = append(c.problems, err) }

func (c *contents) has(target string) bool {
	_, taken := c.targets[files.Fold(target)]
	return taken
}

func (c *contents) addIfPresent(role, dir, name string, skip func(File) bool) {
	if source := filepath.Join(dir, name); files.Taken(source) {
		c.add(File{Role: role, Source: source, Target: name}, skip)
	}
}

// add follows a link that names the source itself, and refuses those inside a folder.
func (c *contents) add(file File, skip func(File) bool) {
	if file.Source == "" && file.Content != nil {
		c.addOne(file)
		return
	}
	if _, err := os.Stat(file.Source); err != nil {
		c.refuse(fault.Refuse(file.Source, "cannot be staged as %s: %w", file.Target, errors.Unwrap(err)).WithFix("build it, or correct the path"))
		return
	}
	err := walk(files.Resolved(file.Source), func(name string, info fs.FileInfo) error {
		one := file
		one.Source, one.Target = filepath.Join(file.Source, name), path.Join(file.Target, name)
		switch {
		case info.IsDir() || name != "." && files.IsMacMetadata(name) || skip != nil && skip(one):
		case !info.Mode().IsRegular():
			c.refuse(notPlain(one.Source))
		default:
			c.addOne(one)
		}
		return nil
	})
	if err != nil {
		c.refuse(fault.From(err))
	}
}

func notPlain(path string) error {
	return fault.Refuse(path, "is a link or a device, and only plain files are staged").WithFix("replace it with a copy of the file")
}

func (c *contents) addOne(file File) {
	unportable := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`<>:"\|?*`, r) }
	switch other, taken := c.targets[files.Fold(file.Target)]; {
	case strings.ContainsFunc(file.Target, unportable):
		c.refuse(fault.Refuse(file.Source, "cannot be staged as %q, which is no file name on Windows", file.Target).WithFix("rename it"))
	case taken:
		c.refuse(fault.Refuse(file.Source, "would be staged as %s, and so would %s", file.Target, other.Source).
			WithFix("leave one out, or rename it; case does not tell names apart"))
	default:
		c.targets[files.Fold(file.Target)] = file
		c.files = append(c.files, file)
	}
}

// Besides its executable and its data folder, each build links these. What a
// mod manager drops beside them, such as version.dll, would load too. The other
// builds run the install's executable, with Doorstop pointed at the profile.
func linkedNames(game *install.Install) []string {
	executable := filepath.Base(game.Executable)
	own := []string{executable, strings.TrimSuffix(executable, filepath.Ext(executable)) + "_Data"}
	switch {
	case game.OS == machine.Windows:
		return append(own, "MonoBleedingEdge", "D3D12", "UnityCrashHandler64.exe", "UnityPlayer.dll",
			"steam_api64.dll", "steamclient64.dll", "steamwebrtc64.dll", "tier0_s64.dll", "vstdlib_s64.dll")
	case game.OS == machine.Linux && game.Role == machine.Server:
		return append(own, "linux64", "UnityPlayer.so", "libparty.so")
	}
	return nil
}

// Copy copies an input, a file or a folder, to a new place. It hashes nothing:
// the pins come from the profile's copy of this one.
func Copy(ctx context.Context, source, target string) error {
	return walk(files.Resolved(source), func(name string, info fs.FileInfo) (err error) {
		if info.IsDir() {
			err = os.MkdirAll(filepath.Join(target, name), 0o777)
		} else if info.Mode().IsRegular() {
			err = files.Copy(filepath.Join(source, name), filepath.Join(target, name), info.Mode().Perm()|0o600)
		}
		return errors.Join(fault.Ended(ctx), err)
	})
}
