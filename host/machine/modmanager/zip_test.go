package modmanager

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"vtlua/host/base/archive"
	"vtlua/host/base/files"
	"vtlua/internal/fixture"
)

// zipOf writes an archive in which each file holds "content".
func zipOf(t *testing.T, names ...string) string {
	t.Helper()
	t.Setenv("VTLUA_HOME", t.TempDir())
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	for _, name := range names {
		entry, err := w.Create(name)
		fixture.Must(t, err)
		_, _ = entry.Write([]byte("content")) // a folder takes none
	}
	file := filepath.Join(t.TempDir(), "Me-Mod-1.0.0.zip")
	fixture.Must(t, w.Close())
	fixture.Must(t, os.WriteFile(file, packed.Bytes(), 0o666))
	return file
}

func wantPlugins(t *testing.T, file string, want ...string) (dir string) {
	t.Helper()
	z, err := Unpack(file)
	fixture.Must(t, err)
	if got, _ := files.List(z.Plugins, "."); !slices.Equal(got, want) {
		t.Fatalf("unpacked %q; want %q", got, want)
	}
	for _, name := range want {
		if got, _ := os.ReadFile(filepath.Join(z.Plugins, name)); string(got) != "content" {
			t.Fatalf("%s holds %q", name, got)
		}
	}
	return z.Plugins
}

func TestAZipThatTarMadeOfTheCurrentFolder(t *testing.T) {
	wantPlugins(t, zipOf(t, "./", "./plugins/", "./plugins/Mod.dll", `.\README.md`), "Mod.dll", "README.md")
}

func TestAZipThatExplorerMadeWithAnAccentInAName(t *testing.T) {
	wantPlugins(t, zipOf(t, "plugins/Fran\x87ais.json", "plugins/Español.json"), "Español.json", "Français.json")
}

func TestAZipWhoseFoldersAreMarkedOnlyByTheirAttribute(t *testing.T) {
	file := zipOf(t)
	var packed bytes.Buffer
	w, folder := zip.NewWriter(&packed), zip.FileHeader{Name: "plugins"}
	folder.SetMode(os.ModeDir)
	_, err := w.CreateHeader(&folder)
	fixture.Must(t, err)
	entry, err := w.Create(`plugins\Mod.dll`)
	fixture.Must(t, err)
	_, err = entry.Write([]byte("content"))
	fixture.Must(t, errors.Join(err, w.Close(), os.WriteFile(file, packed.Bytes(), 0o666)))
	wantPlugins(t, file, "Mod.dll")
}

func TestAnUnpackedZipThatHasChangedIsUnpackedAgain(t *testing.T) {
	for name, change := range map[string]func(dir string) error{
		"quarantined": func(dir string) error { return os.Remove(filepath.Join(dir, "Mod.dll")) },
		"edited":      func(dir string) error { return os.WriteFile(filepath.Join(dir, "Mod.dll"), []byte("CONTENT"), 0o666) },
		"added to":    func(dir string) error { return os.WriteFile(filepath.Join(dir, "Other.dll"), nil, 0o666) },
	} {
		t.Run(name, func(t *testing.T) {
			file := zipOf(t, "Mod.dll", "README.md")
			fixture.Must(t, change(wantPlugins(t, file, "Mod.dll", "README.md")))
			wantPlugins(t, file, "Mod.dll", "README.md")
		})
	}
}

func TestAZipWithMoreAssetsThanSetupWouldTake(t *testing.T) {
	names := []string{"Mod.dll"}
	for i := range archive.MaxEntries {
		names = append(names, fmt.Sprintf("%d/sound.ogg", i))
	}
	file := zipOf(t, names...)
	packed, err := os.ReadFile(file)
	fixture.Must(t, err)
	large, err := os.Create(file)
	fixture.Must(t, err)
	_, err = large.WriteAt(packed, archive.MaxBytes) // a zip is read from its end, so what precedes it only adds size
	fixture.Must(t, errors.Join(err, large.Close()))
	wantPlugins(t, file, "Mod.dll", "sound.ogg") // a manager drops the folders
}
