package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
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
		{[]string{"setup", "--loader", server.URL + "/bundle.zip"}, 3, fmt.Sprintf("%x", sha256.Sum256(bundle.Bytes()))},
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
