package player

import (
	"crypto/sha256"
	_ "embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"vtlua/host/base/files"
	"vtlua/internal/fixture"
)

//go:embed build.sh
var recipe string

// monoLibraries is where Debian keeps the class libraries.
const monoLibraries = "/usr/lib/mono/4.5"

// ErrUnavailable says that this machine cannot build the player.
var ErrUnavailable = errors.New("the player needs Linux on x64, with Debian's gcc, mono-devel and libmonoboehm-2.0-1")

// Sources is the folder testdata/player.
func Sources() string { return filepath.Join(fixture.Repository(), "testdata", "player") }

func available() bool {
	_, gcc := exec.LookPath("gcc")
	_, mcs := exec.LookPath("mcs")
	_, mono := os.Stat("/usr/lib/libmonoboehm-2.0.so.1")
	return runtime.GOOS == "linux" && runtime.GOARCH == "amd64" && errors.Join(gcc, mcs, mono) == nil && files.IsDir(monoLibraries)
}

// built is the folder that build.sh has filled.
var built = sync.OnceValues(func() (string, error) {
	if !available() {
		return "", ErrUnavailable
	}
	corlib, err := os.Stat(monoLibraries + "/mscorlib.dll")
	if err != nil {
		return "", err
	}
	key := fmt.Appendln(nil, recipe, corlib.ModTime().Unix())
	sources := os.DirFS(Sources())
	err = fs.WalkDir(sources, ".", func(name string, entry fs.DirEntry, err error) error {
		if name == "mods" { // Compile builds those, one at a time
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(sources, name)
		key = fmt.Appendln(key, name, string(text))
		return err
	})
	if err != nil {
		return "", err
	}
	return cached(key, func(dir string) error { return run(Sources(), "bash", "-c", recipe, "build.sh", dir, monoLibraries) })
})

// cached returns the folder for key, which fill makes if no run has yet. Test
// processes may race: each fills a folder of its own, and the first rename wins.
func cached(key []byte, fill func(dir string) error) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "vtlua-player", fmt.Sprintf("%.12x", sha256.Sum256(key)))
	if files.IsDir(dir) {
		return dir, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return "", err
	}
	fresh, err := os.MkdirTemp(filepath.Dir(dir), "building-")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(fresh)
	if err := fill(fresh); err != nil {
		return "", err
	}
	if err := os.Rename(fresh, dir); err != nil && !files.IsDir(dir) {
		return "", err
	}
	return dir, nil
}

func run(dir, program string, arguments ...string) error {
	cmd := exec.Command(program, arguments...)
	cmd.Dir = dir
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", program, err, output)
	}
	return nil
}

// Compile builds a mod against the player's Unity, game and stub loader, with
// warnings as errors. The arguments are mcs's: sources, -d:SYMBOL, -r:other.dll.
// Their paths, and output, start at dir. The result is cached by their content.
func Compile(dir, output string, arguments ...string) error {
	player, err := built()
	if err != nil {
		return err
	}
	inDir := func(path string) string {
		if filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	name := filepath.Base(output)
	key := fmt.Appendln(nil, player, name)
	for _, argument := range arguments {
		input := []byte(argument)
		if path := strings.TrimPrefix(argument, "-r:"); !strings.HasPrefix(path, "-") {
			if input, err = os.ReadFile(inDir(path)); err != nil {
				return err
			}
		}
		key = fmt.Appendln(key, len(input), string(input))
	}
	compiled, err := cached(key, func(to string) error {
		flags := []string{"-target:library", "-warnaserror", "-codepage:utf8", "-out:" + filepath.Join(to, name),
			"-lib:" + filepath.Join(player, "game", Managed), "-lib:" + filepath.Join(player, "doorstop4/BepInEx/core"),
			"-r:UnityEngine.CoreModule.dll,assembly_valheim.dll,BepInEx.dll,0Harmony.dll"}
		return run(dir, "mcs", append(flags, arguments...)...)
	})
	if err != nil {
		return err
	}
	return copyFile(filepath.Join(compiled, name), inDir(output))
}

func copyFile(source, target string) error {
	content, err := os.ReadFile(source)
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(target), 0o755)); err != nil {
		return err
	}
	return os.WriteFile(target, content, 0o644)
}
