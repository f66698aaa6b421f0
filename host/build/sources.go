package build

import (
	"encoding/xml"
	"html"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/project"
)

var (
	// settings are the files that tell a build what to do.
	settings = []string{".csproj", ".props", ".targets", ".user", ".sln", ".slnx"}
	code     = []string{".cs", ".resx"}

	embedded = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<EmbeddedResource\s+Include="([^"$]+)"`) })
	upwards  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?:\.\.[\\/]+)+`) })
)

func hasExtension(path string, extensions ...string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

// isOutput reports a folder that tools write, and that no build reads from an earlier one.
func isOutput(dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	return slices.Contains([]string{"bin", "obj", "node_modules", ".vtlua", ".vs", ".idea", ".git"}, name)
}

// Sources are the files that a mod is built from.
type Sources struct {
	roots []string // the project's folder, and that of the mod's .csproj
	own   string   // the latter, or else the former
	files []string
}

// ReadSources lists the files around a project and its mod.
func ReadSources(p *project.Project) Sources {
	mod, dir := files.Abs(decode.Path(*p.Mod).In(p.Dir)), files.Abs(p.Dir)
	s := Sources{roots: []string{dir}, own: dir}
	for at := filepath.Dir(mod); at != filepath.Dir(at); at = filepath.Dir(at) {
		if holdsProject(at) {
			if s.own = at; files.Inside(dir, at) {
				s.roots = []string{at}
			} else if !files.Inside(at, dir) {
				s.roots = append(s.roots, at)
			}
			break
		}
	}
	for _, root := range s.roots {
		found, _ := files.Walk(root, isOutput) // the build says what it cannot read
		s.files = append(s.files, found...)
	}
	slices.Sort(s.files)
	return s
}

func holdsProject(dir string) bool {
	entries, _ := os.ReadDir(dir)
	return slices.ContainsFunc(entries, func(e os.DirEntry) bool { return hasExtension(e.Name(), ".csproj") })
}

func (s Sources) with(extensions ...string) []string {
	return slices.DeleteFunc(slices.Clone(s.files), func(path string) bool { return !hasExtension(path, extensions...) })
}

// each gives what a pattern matches in the settings: its last group, or the whole.
func (s Sources) each(pattern *regexp.Regexp, visit func(file, match string)) {
	for _, file := range s.with(settings...) {
		text, _ := decode.TextFile(file)
		for _, match := range pattern.FindAllSubmatch(text, -1) {
			visit(file, strings.ReplaceAll(html.UnescapeString(string(match[len(match)-1])), `\`, "/"))
		}
	}
}

// Code lists the C# files.
func (s Sources) Code() []string { return s.with(code...) }

// Watched lists the files whose saving calls for a build.
func (s Sources) Watched() []string {
	paths := s.with(slices.Concat(settings, code)...)
	s.each(embedded(), func(file, pattern string) {
		folder, _, deep := strings.Cut(pattern, "**")
		found, _ := filepath.Glob(filepath.Join(filepath.Dir(file), pattern))
		if deep {
			found, _ = files.Walk(filepath.Join(filepath.Dir(file), folder), isOutput)
		}
		paths = append(paths, found...)
	})
	// Visual Studio rewrites its .user files as windows are moved.
	return slices.DeleteFunc(paths, func(path string) bool { return hasExtension(path, ".user") })
}

// reachOutside reports whether the build reads files by their place beside or above top.
func (s Sources) reachOutside(top string) (outside bool) {
	s.each(upwards(), func(file, up string) {
		outside = outside || !files.Inside(filepath.Join(filepath.Dir(file), up), top)
	})
	for dir := top; dir != filepath.Dir(dir); {
		dir = filepath.Dir(dir)
		outside = outside || slices.ContainsFunc([]string{"Directory.Build.props", "Directory.Build.targets", "Directory.Packages.props", "NuGet.Config", "nuget.config"},
			func(name string) bool { return files.Exists(filepath.Join(dir, name)) })
	}
	return outside
}

// AssemblyName is a .csproj's AssemblyName, which by default is the file's own.
func AssemblyName(file string) string {
	var project struct {
		Names []string `xml:"PropertyGroup>AssemblyName"`
	}
	text, _ := decode.TextFile(file) // whatever cannot be read has the default
	_, body, _ := strings.Cut(string(text), "<Project")
	_ = xml.Unmarshal([]byte("<Project"+body), &project) // without the declaration, whose encoding no longer holds
	if n := len(project.Names); n > 0 && !strings.Contains(project.Names[n-1], "$(") {
		return strings.TrimSpace(project.Names[n-1])
	}
	return stem(file)
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

// times says when files were last written.
type times map[string]time.Time

func timesOf(paths []string) times {
	all := times{}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			all[path] = info.ModTime()
		}
	}
	return all
}

// written is the times of the mod's file or, in its folder, of the DLLs.
func written(mod string) times {
	if !files.IsDir(mod) {
		return timesOf([]string{mod})
	}
	found, _ := files.Walk(mod, func(string) bool { return false })
	return timesOf(slices.DeleteFunc(found, func(path string) bool { return !hasExtension(path, ".dll") }))
}

// since lists the files that are new or rewritten.
func (t times) since(before times) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(t)), func(path string) bool { return t[path].Equal(before[path]) })
}

// outputs is the times of the mod, and of the files that have its name in other output folders.
func (s Sources) outputs(mod string) times {
	all, names := written(mod), []string{filepath.Base(mod)}
	for path := range all {
		names = append(names, filepath.Base(path))
	}
	found, _ := files.Walk(filepath.Join(s.own, "bin"), func(string) bool { return false })
	maps.Copy(all, timesOf(slices.DeleteFunc(found, func(path string) bool { return !slices.Contains(names, filepath.Base(path)) })))
	return all
}

const fixOutput = "make build write that file, for instance with -c Release, or set mod to the file that it writes"

// checkFresh refuses a mod that the build should have written and has not. One
// that was up to date already need not be written.
func (s Sources) checkFresh(shown, mod string, before times) error {
	now := written(mod)
	if len(now.since(before)) > 0 {
		return nil
	}
	refuse := func(format string, args ...any) error {
		return fault.Refuse(project.FileName+": mod", format, args...).WithFix(fixOutput)
	}
	if others := s.outputs(mod).since(before); len(others) > 0 {
		return refuse("the build wrote %s, and not %s", s.shown(others[0]), shown)
	}
	if len(now) == 0 {
		return refuse("the build did not write %s", shown)
	}
	built := slices.MaxFunc(slices.Collect(maps.Values(now)), time.Time.Compare)
	saved := timesOf(s.with(code...))
	for _, path := range slices.Sorted(maps.Keys(saved)) {
		if saved[path].After(built) && s.isOwn(path) {
			return fault.Refuse(project.FileName+": mod", "%s is stale: %s is newer, and the build did not write it", shown, s.shown(path)).
				WithFix("%s. If that source is no part of the mod, delete the DLL once", fixOutput)
		}
	}
	return nil
}

// isOwn is false for a source of another .csproj, such as that of the mod's unit tests.
func (s Sources) isOwn(path string) bool {
	if !holdsProject(s.own) {
		return true
	}
	dir := filepath.Dir(path)
	for dir != s.own && !holdsProject(dir) && dir != filepath.Dir(dir) {
		dir = filepath.Dir(dir)
	}
	return dir == s.own
}

func (s Sources) shown(path string) string {
	if relative, below := files.Below(path, s.roots[0]); below {
		return filepath.ToSlash(relative)
	}
	return path
}
