package setup

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"vtlua/host/base/archive"
	"vtlua/host/base/fault"
	"vtlua/host/machine/install"
)

func sum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// zipOf takes names and contents in turn. Two contents ask for odd entries.
func zipOf(files ...string) []byte {
	var raw bytes.Buffer
	w := zip.NewWriter(&raw)
	for file := range slices.Chunk(files, 2) {
		header, create := &zip.FileHeader{Name: file[0]}, w.CreateHeader
		switch file[1] {
		case "link":
			header.SetMode(fs.ModeSymlink | 0o777)
		case "huge":
			header.UncompressedSize64, create = archive.MaxUnpackedBytes+1, w.CreateRaw
		}
		entry, _ := create(header)
		_, _ = entry.Write([]byte(file[1]))
	}
	w.Close()
	return raw.Bytes()
}

func manifest(dll string) string {
	return `{"schema":1,"build":"build ` + dll + `","files":[{"file":"valheimCLI.dll","sha256":"` + sum([]byte(dll)) + `","plugins":["valheimCLI.valheimCLI"],"extensions":{}}]}`
}

func bundle(dll string, more ...string) []byte {
	return zipOf(append([]string{install.CLIFile, dll, "cli-manifest.json", manifest(dll), "LICENSE", "MIT"}, more...)...)
}

func saved(t *testing.T, raw []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "bundle é.zip")
	if err := os.WriteFile(path, raw, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func serve(t *testing.T, handler http.HandlerFunc) string {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return server.URL
}

func withCLI(t *testing.T) Store {
	t.Helper()
	s := Store{Data: filepath.Join(t.TempDir(), "data é")}
	if _, err := s.CLI(t.Context(), saved(t, bundle("one"))); err != nil {
		t.Fatal(err)
	}
	return s
}

// wantFiles compares everything in and beside the data folder, but for locks.
func wantFiles(t *testing.T, s Store, want ...string) {
	t.Helper()
	var got []string
	_ = fs.WalkDir(os.DirFS(filepath.Dir(s.Data)), ".", func(path string, entry fs.DirEntry, _ error) error {
		if !entry.IsDir() && filepath.Ext(path) != ".lock" {
			got = append(got, strings.TrimPrefix(path, filepath.Base(s.Data)+"/"))
		}
		return nil
	})
	if !slices.Equal(got, want) {
		t.Errorf("files:\n got %q\nwant %q", got, want)
	}
}

func wantCLI(t *testing.T, s Store, build string) {
	t.Helper()
	wantFiles(t, s, "cli/LICENSE", "cli/cli-manifest.json", "cli/valheimCLI.dll", "cli/"+recordFile)
	if p := s.Status()[0]; p.Problem != nil || p.Build != build {
		t.Errorf("stored: %v", p)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("want an error with %q, got %v", part, err)
		}
	}
}

func TestADownloadReplacesTheBundleAndRecordsItsHash(t *testing.T) {
	s, raw := withCLI(t), bundle("two")
	var last [2]int64
	s.Progress = func(done, total int64) { last = [2]int64{done, total} }
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/file" {
			http.Redirect(w, r, "/file", http.StatusFound)
			return
		}
		_, _ = w.Write(raw)
	})
	p, err := s.CLI(t.Context(), url+"/latest?token=hush")
	if size := int64(len(raw)); err != nil || p.SHA256 != sum(raw) || p.Source != url+"/latest" || last != [2]int64{size, size} || s.Status()[0] != p {
		t.Errorf("got %v, %v after %v", p, err, last)
	}
	wantCLI(t, s, "build two")
}

// The record is as the first release wrote it.
func TestWhatAnEarlierReleaseStoredStillOpens(t *testing.T) {
	s := withCLI(t)
	if err := os.WriteFile(filepath.Join(s.Status()[0].Dir, recordFile), []byte(`{
  "schema": 1,
  "build": "build one",
  "source": "/home/me/Downloads/bundle.zip",
  "sha256": "87a3239c0cd556c38effccef716f5237400358a370b407ace4d2ca183b5e3e80",
  "storedUtc": "2027-01-02T11:34:53Z"
}
`), 0o644); err != nil {
		t.Fatal(err)
	}
	want := Record{1, "build one", "/home/me/Downloads/bundle.zip", "87a3239c0cd556c38effccef716f5237400358a370b407ace4d2ca183b5e3e80", "2027-01-02T11:34:53Z"}
	if got := s.Status()[0]; got.Problem != nil || got.Record != want {
		t.Errorf("got %+v", got)
	}
}

func TestABadArchiveKeepsWhatWasStored(t *testing.T) {
	s := withCLI(t)
	refused := func(raw []byte, want string) {
		t.Helper()
		_, err := s.CLI(t.Context(), saved(t, raw))
		wantError(t, err, "bundle é.zip: ", want, "valheimCLI/releases")
		wantCLI(t, s, "build one")
	}
	for _, name := range []string{"../out", "a/../../out", `..\out`, filepath.Join(s.Data, "out"), "C:out", "a:stream", "NUL", "a/com1.txt", "dot.", "space /a", "a//b"} {
		refused(bundle("two", name, ""), "is not a plain path inside its folder")
	}
	var many []string
	for i := range archive.MaxEntries {
		many = append(many, fmt.Sprint(i), "")
	}
	for want, raw := range map[string][]byte{
		"is a link":                            bundle("two", "a", "link"),
		"twice":                                bundle("two", "VALHEIMCLI.DLL", ""),
		"unpacks to more than 256 MiB":         bundle("two", "a", "huge"),
		"more than 2000 entries":               bundle("two", many...),
		"no zip archive":                       bundle("two")[:200],
		"checksum error":                       bytes.Replace(bundle("two"), []byte("MIT"), []byte("GPL"), 1),
		"must hold one cli-manifest.json":      zipOf(install.CLIFile, "two"),
		"it has no valheimCLI.dll":             zipOf("cli-manifest.json", manifest("two")),
		"and its manifest says":                zipOf(install.CLIFile, "other", "cli-manifest.json", manifest("two")),
		"zip: cli-manifest.json: schema: must": zipOf("cli-manifest.json", `{"schema":2}`),
		"does not list valheimCLI.dll":         zipOf("cli-manifest.json", strings.Replace(manifest("two"), install.CLIFile, "Pack.dll", 1)),
		"holds Pack.dll, which":                bundle("two", "Pack.dll", ""),
	} {
		refused(raw, want)
	}
}

func TestABadSourceKeepsWhatWasStored(t *testing.T) {
	s := withCLI(t)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/short":
			w.Header().Set("Content-Length", "100")
		case "/large":
			w.Header().Set("Content-Length", fmt.Sprint(archive.MaxBytes+1))
		case "/loop":
			http.Redirect(w, r, r.URL.String(), http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	})
	for source, want := range map[string]string{
		url + "/gone?hush":                     "/gone: the server answered 404 Not Found",
		url + "/loop?hush":                     "redirects without end",
		url + "/short":                         "broke off after 0 bytes",
		url + "/large":                         "larger than 64 MiB",
		strings.Replace(url, "http", "ftp", 1): "neither a file's path nor an http or https URL",
		filepath.Join(s.Data, "gone.zip"):      "there is no such file",
		s.Data:                                 "not unpacked",
	} {
		_, err := s.CLI(t.Context(), source)
		if wantError(t, err, want); strings.Contains(fmt.Sprint(err), "hush") {
			t.Errorf("the query shows in %v", err)
		}
		wantCLI(t, s, "build one")
	}
	_, err := readAll(bytes.NewReader(make([]byte, archive.MaxBytes+1)), -1, func(int64) {})
	wantError(t, err, "larger than 64 MiB")
	secure := httptest.NewRequest(http.MethodGet, strings.Replace(url, "http", "https", 1), nil)
	wantError(t, checkRedirect(httptest.NewRequest(http.MethodGet, url, nil), []*http.Request{secure}), "from https to http")
}

func TestASilentServerEndsInATimeoutOrCtrlC(t *testing.T) {
	s := withCLI(t)
	url := serve(t, func(w http.ResponseWriter, r *http.Request) {
		_, _ = w.Write([]byte("PK"))
		w.(http.Flusher).Flush()
		<-r.Context().Done()
	})
	ctx, cancel := context.WithCancel(t.Context())
	s.Progress = func(int64, int64) { cancel() }
	if _, err := s.CLI(ctx, url); !fault.Is(err, fault.Interrupted) {
		t.Errorf("got %v", err)
	}
	s.Stall = 20 * time.Millisecond
	_, err := s.CLI(t.Context(), url)
	wantError(t, err, "the download stalled")
	wantCLI(t, s, "build one")
}

func TestACrashBetweenTheTwoRenamesLosesNothing(t *testing.T) {
	s := withCLI(t)
	dir := s.Status()[0].Dir
	if err := os.Rename(dir, dir+".old"); err != nil {
		t.Fatal(err)
	}
	_, err := s.CLI(t.Context(), saved(t, nil))
	wantError(t, err, "no zip archive")
	wantCLI(t, s, "build one")
}

func TestTwoSetupsAtOnce(t *testing.T) {
	s := withCLI(t)
	other := flock.New(s.Status()[0].Dir + ".lock")
	if err := other.Lock(); err != nil {
		t.Fatal(err)
	}
	defer other.Close()
	_, err := s.CLI(t.Context(), saved(t, bundle("two")))
	wantError(t, err, "another `vtlua setup`")
	wantCLI(t, s, "build one")
}

func TestStatusSaysWhatIsMissingOrDamaged(t *testing.T) {
	wantError(t, withCLI(t).Status()[1].Problem, "not stored", "thunderstore.io/package/download/denikson/BepInExPack_Valheim/5.4.2360/")
	for want, change := range map[string][2]string{
		"and its manifest says": {install.CLIFile, "other"}, "missing or damaged": {recordFile, "{"}, "a newer vtlua": {recordFile, `{"schema":2}`},
	} {
		s := withCLI(t)
		if err := os.WriteFile(filepath.Join(s.Status()[0].Dir, change[0]), []byte(change[1]), 0o644); err != nil {
			t.Fatal(err)
		}
		wantError(t, s.Status()[0].Problem, want, "vtlua setup --cli")
	}
}

func FuzzEntryName(f *testing.F) {
	f.Add(`a\..\b`)
	f.Add("BepInEx/core/0Harmony.dll")
	f.Fuzz(func(t *testing.T, name string) {
		if len(name) > 1000 {
			t.Skip()
		}
		files, _ := archive.Files(zipOf(name, ""))
		for name := range files {
			if !filepath.IsLocal(name) || strings.ContainsAny(name, `\:`) {
				t.Errorf("accepted %q", name)
			}
		}
	})
}
