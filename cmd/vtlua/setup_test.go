package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/run/evidence"
	"vtlua/internal/fixture"
)

func TestADownloadedBundleMakesAMachineReady(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	m, err := s.machine()
	if err != nil {
		t.Fatal(err)
	}
	stored := filepath.Join(m.Data, machine.CLIDir)
	var bundle bytes.Buffer
	archive := zip.NewWriter(&bundle)
	if err := archive.AddFS(os.DirFS(stored)); err != nil || archive.Close() != nil || os.RemoveAll(stored) != nil {
		t.Fatal("cannot move the stored ValheimCLI into a bundle:", err)
	}
	env, err := m.Environment(t.Context(), machine.Server)
	if err != nil || os.RemoveAll(filepath.Join(env.Install, "BepInEx", "plugins")) != nil {
		t.Fatal("cannot remove the install's own ValheimCLI:", err)
	}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/bundle.zip" {
			http.NotFound(w, r)
			return
		}
		http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(bundle.Bytes()))
	}))
	defer server.Close()

	plain := inRepo("testdata/dll/Plain.dll")
	for _, step := range []struct {
		args []string
		code int
		says string
	}{
		{[]string{"smoke", "--server", plain}, 3, "vtlua setup --cli"},
		{[]string{"setup", "--cli", server.URL + "/gone.zip"}, 3, "404"},
		{[]string{"setup", "--loader", server.URL + "/bundle.zip"}, 3, "must hold one BepInEx/core/BepInEx.Preloader.dll"},
		{[]string{"setup", "--cli", server.URL + "/bundle.zip"}, 0, "(100%)"},
		{[]string{"setup"}, 0, fmt.Sprintf("%x", sha256.Sum256(bundle.Bytes()))[:12]},
		{[]string{"smoke", "--server", plain}, 0, "PASSED"},
	} {
		if output, code := s.run(t, append(step.args, "--sim")...); code != step.code || !strings.Contains(output, step.says) {
			t.Fatalf("vtlua %v exited with %d; want %d and %q in:\n%s", step.args, code, step.code, step.says, output)
		}
	}
	if _, err := os.Stat(filepath.Join(stored, install.CLIFile)); err != nil {
		t.Error(err)
	}
}

func TestABundlesCommandPacksAreStagedWithIt(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	m, err := s.machine()
	fixture.Must(t, err)
	const name = "Valheim.Cli.Standard.dll"
	stored, pack := filepath.Join(m.Data, machine.CLIDir), fixture.Bytes(t, "@testdata/dll/"+name)
	manifest, err := install.ReadManifest(filepath.Join(stored, install.ManifestFile))
	fixture.Must(t, err)
	core := &manifest.Files[0]
	entry := install.ManifestEntry{File: name, SHA256: fmt.Sprintf("%x", sha256.Sum256(pack)), Plugins: []string{"valheimCLI.standard"}, Extensions: core.Extensions}
	core.Extensions = map[string]map[string]int{}
	manifest.Files = append(manifest.Files, entry)
	text, _ := json.Marshal(manifest)
	fixture.Write(t, stored, fixture.Files{name: string(pack), install.ManifestFile: string(text)})

	var bundle bytes.Buffer
	archive, file := zip.NewWriter(&bundle), filepath.Join(t.TempDir(), "bundle.zip")
	fixture.Must(t, errors.Join(archive.AddFS(os.DirFS(stored)), archive.Close(), os.RemoveAll(stored), os.WriteFile(file, bundle.Bytes(), 0o644)))
	out := filepath.Join(t.TempDir(), "out")
	for _, args := range [][]string{{"setup", "--cli", file}, {"smoke", inRepo("testdata/dll/Plain.dll"), "--output", out}} {
		if output, code := s.run(t, append(args, "--sim")...); code != 0 {
			t.Fatalf("vtlua %v exited with %d:\n%s", args, code, output)
		}
	}
	if result, err := evidence.Read(out); err != nil || result.Plugins["client"]["valheimCLI.standard"] == "" {
		t.Errorf("the game confirmed no pack: %v", err)
	}
}
