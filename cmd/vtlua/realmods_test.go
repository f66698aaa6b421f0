package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/internal/fixture"
)

// The folder is taken as a profile's plugins. If it lies in a BepInEx folder, the
// patchers and configs there come along.
func TestPublishedModsAreAcceptedAndAllLoad(t *testing.T) {
	t.Parallel()
	mods, s, profile := fixture.RealMods(t), newSandbox(t), t.TempDir()
	fixture.Must(t, os.CopyFS(filepath.Join(profile, "BepInEx", "plugins"), os.DirFS(mods)))
	project := `return { mod = false, plugins = { "BepInEx/plugins" }`
	for field, name := range map[string]string{"patchers": "patchers", "configs": "config"} {
		beside := filepath.Join(filepath.Dir(mods), name)
		if _, err := os.Stat(beside); err == nil && filepath.Base(filepath.Dir(mods)) == "BepInEx" {
			fixture.Must(t, os.CopyFS(filepath.Join(profile, "BepInEx", name), os.DirFS(beside)))
			project += ", " + field + ` = { "BepInEx/` + name + `" }`
		}
	}
	fixture.Write(t, profile, fixture.Files{"vtlua.lua": project + " }"})
	if output, code := s.run(t, "check", "--sim", profile); code != 0 {
		t.Errorf("check exited with %d:\n%s", code, output)
	}

	output, code := s.run(t, "smoke", "--sim", "--profile", profile)
	if code != 0 {
		t.Fatalf("smoke exited with %d:\n%s", code, output)
	}
	listed, err := files.List(mods, ".")
	fixture.Must(t, err)
	found := 0
	for _, file := range listed {
		dll, err := bepinex.Read(filepath.Join(mods, file))
		if err != nil || !strings.EqualFold(filepath.Ext(file), ".dll") {
			continue
		}
		for _, p := range dll.Plugins {
			if found++; p.RunsIn("valheim") && !strings.Contains(output, "("+p.GUID+")\n") {
				t.Errorf("%s of %s was not loaded", p.GUID, file)
			}
		}
	}
	if found == 0 {
		t.Errorf("%s holds no plugin", mods)
	}
}
