package modmanager

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

func tree(t *testing.T, files ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "Zoë [1] Doe")
	for _, file := range files {
		path := filepath.Join(root, file)
		_ = os.MkdirAll(filepath.Dir(path), 0o755)
		if err := os.WriteFile(path, []byte("\ufeff"+`{"version_number": "2.20.1"}`), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func wantInvalid(t *testing.T, err error, want string) {
	t.Helper()
	if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), want) {
		t.Errorf("want %q, got %v", want, err)
	}
}

func TestEachManagersProfileIsFoundByName(t *testing.T) {
	for profiles, system := range map[string]machine.OS{
		"r2modmanPlus-local/Valheim/profiles":                                         machine.Windows,
		"Thunderstore Mod Manager/DataFolder/Valheim/profiles":                        machine.Windows,
		"com.kesomannen.gale/valheim/profiles":                                        machine.Windows,
		".config/r2modmanPlus-local/Valheim/profiles":                                 machine.Linux,
		".var/app/io.github.ebkr.r2modman/config/r2modmanPlus-local/Valheim/profiles": machine.Linux,
		".local/share/com.kesomannen.gale/valheim/profiles":                           machine.Linux,
	} {
		root := tree(t, profiles+"/My Dev/BepInEx/a", profiles+"/Default/BepInEx/a")
		p, err := Find(&machine.Machine{OS: system, ModManagers: root}, "my dev")
		if err != nil || p.Dir != filepath.Join(root, profiles, "My Dev") || p.Name != "My Dev" {
			t.Errorf("%s: got %+v, %v", profiles, p, err)
		}
	}
}

func TestProfilesByFolderAndRefusals(t *testing.T) {
	const r2, gale = "r2modmanPlus-local/Valheim/profiles/", "com.kesomannen.gale/valheim/profiles/"
	root := tree(t, r2+"Default/BepInEx/a", gale+"Default/BepInEx/a", gale+"Testing/BepInEx/a", r2+"New/mods.yml", "moved/BepInEx/a")
	m := &machine.Machine{OS: machine.Windows, ModManagers: root}
	t.Chdir(root)
	for _, dir := range []string{"moved", gale + "Default", filepath.Join(root, "moved")} {
		if p, err := Find(m, dir); err != nil || p.Name != filepath.Base(dir) || !filepath.IsAbs(p.Dir) {
			t.Errorf("%s: got %+v, %v", dir, p, err)
		}
	}
	for value, want := range map[string]string{
		"Default":       filepath.Join(root, gale, "Default") + " (Gale)\n  fix: give the folder",
		"Tseting":       "--profile: no mod manager has a Valheim profile named Tseting\n  fix: did you mean Testing?",
		"New":           "the r2modman profile New has no mods",
		"./gone":        "gone is no folder",
		"moved/BepInEx": "holds no BepInEx folder",
	} {
		_, err := Find(m, value)
		wantInvalid(t, err, want)
	}
	_, err := Find(&machine.Machine{OS: machine.Linux, ModManagers: root}, "Default")
	wantInvalid(t, err, "found no Valheim profile")
}

func TestPackages(t *testing.T) {
	const plugins, patchers = "BepInEx/plugins/", "BepInEx/patchers/"
	root := tree(t,
		plugins+"ValheimModding-Jotunn/Jotunn.dll", plugins+"ValheimModding-Jotunn/Jotunn.dll.old", plugins+"ValheimModding-Jotunn/manifest.json",
		plugins+"A-Hooks/README.md", plugins+"A-Hooks/icon.png", patchers+"A-Hooks/Hooks.dll",
		plugins+"A-Both/deep/Both.DLL", patchers+"A-Both/Patch.dll", plugins+"A-Sounds/door.ogg",
		plugins+"A-Off/Off.dll.old", plugins+"A-Off/manifest.json.old", plugins+"A-Off/written-at-run-time.json",
		plugins+"A-Pack/manifest.json", "BepInEx/monomod/A-Mono/A.mm.dll", plugins+"A-Jotun/a.dll")
	p, err := Find(&machine.Machine{}, root)
	if err != nil {
		t.Fatal(err)
	}
	in := func(kind, name string) string { return filepath.Join(root, kind, name) }
	jotunn := Package{Name: "ValheimModding-Jotunn", Plugins: in(plugins, "ValheimModding-Jotunn")}
	for name, want := range map[string]Package{
		"valheimmodding-jotunn":        jotunn,
		"ValheimModding-Jotunn-2.20.1": jotunn,
		"ValheimModding-Jotunn-2.9.0":  jotunn,
		"A-Hooks":                      {"A-Hooks", "", in(patchers, "A-Hooks")},
		"A-Both":                       {"A-Both", in(plugins, "A-Both"), in(patchers, "A-Both")},
		"A-Sounds":                     {"A-Sounds", in(plugins, "A-Sounds"), ""},
	} {
		if got, err := p.Package(name); got != want || err != nil || !IsPackageName(name) {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for name, want := range map[string]string{
		"A-Off":                        "A-Off is disabled in the profile",
		"A-Pack":                       "holds no plugin or patcher",
		"A-Mono":                       "installs into BepInEx/monomod",
		"A-Hoks":                       "did you mean A-Hooks?",
		"B-Jotunn":                     "did you mean ValheimModding-Jotunn?",
		"..":                           "has no package ..",
		"ValheimModding-Jotunn-2.21.0": "holds ValheimModding-Jotunn 2.20.1, and 2.21.0 or newer is needed",
		"A-Both-1.0.0":                 "no manifest.json says which version",
		"denikson-BepInExPack_Valheim": "is the loader",
	} {
		_, err := p.Package(name)
		wantInvalid(t, err, want)
	}
	for _, path := range []string{"libs/A-B", "A-B.dll", "Jotunn", `libs\A-B`} {
		if IsPackageName(path) {
			t.Errorf("%s is taken for a package", path)
		}
	}
}
