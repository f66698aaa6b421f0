package setup

import (
	"path/filepath"
	"slices"
	"testing"

	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/internal/fixture"
)

const bepInEx = "@host/sim/stubs/BepInEx.dll"

// pack is a Thunderstore zip of a loader for Linux, with more files in its root.
func pack(t *testing.T, core string, more ...string) []byte {
	const root = "BepInExPack_Valheim/"
	files := []string{"manifest.json", "\ufeff" + `{"name": "BepInExPack_Valheim", "version_number": "5.4.2360"}`,
		root, "", root + preloader, "", root + loaderCore, string(fixture.Bytes(t, core))}
	for _, name := range more {
		files = append(files, root+name, "")
	}
	return zipOf(files...)
}

func TestAnyWorkingPackIsStoredWithItsHash(t *testing.T) {
	s, raw := Store{Data: filepath.Join(t.TempDir(), "data"), OS: machine.Linux}, pack(t, bepInEx, `doorstop_libs\libdoorstop_x64.so`)
	p, err := s.Loader(t.Context(), saved(t, raw))
	if err != nil || s.Status()[1] != p || p.SHA256 != sum(raw) || p.Build != "BepInExPack_Valheim 5.4.2360, BepInEx 5.4.23.5" {
		t.Errorf("got %v, %v", p, err)
	}
	stored := []string{"loader/" + preloader, "loader/" + loaderCore, "loader/doorstop_libs/libdoorstop_x64.so", "loader/" + recordFile}
	wantFiles(t, s, stored...)

	for want, raw := range map[string][]byte{
		"it lacks doorstop_libs/libdoorstop_x64.so": pack(t, bepInEx),
		"and vtlua works with 5.4":                  pack(t, "@testdata/dll/Helper.dll"),
		"it is not BepInEx 5.4":                     pack(t, "text"),
	} {
		_, err := s.Loader(t.Context(), saved(t, raw))
		wantError(t, err, "bundle é.zip: ", want, "BepInExPack_Valheim/5.4.2360/")
		wantFiles(t, s, stored...)
	}
}

func TestAProfilesLoaderIsStoredWithoutItsMods(t *testing.T) {
	profile := fixture.Dir(t, fixture.Loader(), fixture.Files{loaderCore: bepInEx, loaderConfig: "", "BepInEx/plugins/Mod.dll": "", "BepInEx/config/mod.cfg": ""})
	s := Store{Data: t.TempDir(), OS: machine.Windows}
	p, err := s.Loader(t.Context(), profile)
	fixture.Must(t, err)
	pin, _ := install.LoaderPin(profile)
	listed, _ := files.List(p.Dir, "BepInEx/plugins", "BepInEx/config")
	if p.SHA256 != pin || p.Source != profile || s.Status()[1] != p || !slices.Equal(listed, []string{loaderConfig}) {
		t.Errorf("got %v with %v", p, listed)
	}
	_, err = s.Loader(t.Context(), t.TempDir())
	wantError(t, err, "it has no BepInEx/core")
}
