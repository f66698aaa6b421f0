package machine

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"vtlua/host/base/files"
	"vtlua/internal/fixture"
)

// onlyUnder admits the installs in one folder.
type onlyUnder struct {
	Host
	root string
}

func (h onlyUnder) Admit(_ context.Context, install string) error {
	if !files.Inside(install, h.root) {
		return errors.New("not ours")
	}
	return nil
}

func vdfQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(text) + `"`
}

// computer has the client in a second Steam library, and a leftover of it
// without the executable in the first. In inventory, ROOT is the computer's folder.
func computer(t *testing.T, inventory string) (m *Machine, client string) {
	root := fixture.Dir(t)
	const manifest = "\"AppState\"\r\n{\r\n\t\"name\"\t\"installdir\"\r\n\t\"installdir\"\t\t\"Valheim\"\r\n}"
	fixture.Write(t, root, tree{
		"steam/steamapps/libraryfolders.vdf": fmt.Sprintf(`"libraryfolders" { "0" { "path" %s } "1" { "path" "Q:\\unplugged" } "2" { "path" %s } }`,
			vdfQuote(filepath.Join(root, "steam")), vdfQuote(filepath.Join(root, "games"))),
		"steam/steamapps/appmanifest_892970.acf":     manifest,
		"steam/steamapps/common/Valheim/winhttp.dll": "",
		"games/steamapps/appmanifest_892970.acf":     manifest,
		"project/environments.json":                  strings.ReplaceAll(inventory, "ROOT", filepath.ToSlash(root)),
	})
	client = fixture.Write(t, filepath.Join(root, "games/steamapps/common/Valheim"), fixture.Game("windows client"))
	return &Machine{
		OS: Windows, Architecture: ARM64, Data: filepath.Join(root, "data"), UserData: filepath.Join(root, "user"), Steam: filepath.Join(root, "steam"),
		Host: onlyUnder{root: root}, Overrides: Overrides{EnvironmentsDir: filepath.Join(root, "project")}, local: true,
	}, client
}

func (m *Machine) path(relative string) string { return filepath.Join(filepath.Dir(m.Data), relative) }

func environment(t *testing.T, m *Machine, role Role) Environment {
	t.Helper()
	env, err := m.Environment(t.Context(), role)
	fixture.Must(t, err)
	return env
}

func TestSteamThenSetupThenFlags(t *testing.T) {
	m, client := computer(t, fixture.Gone)
	want := Environment{Name: "local-client", Role: Client, Install: client, Runtime: m.path("data/runs/local-client"), Architecture: X64}
	if got := environment(t, m, Client); got != want || files.IsDir(m.Data) {
		t.Errorf("%+v", got)
	}
	fixture.Write(t, m.Data, tree{"loader/BepInEx/core/BepInEx.dll": "", "cli/valheimCLI.dll": ""})
	m.OS, m.Overrides.Game = MacOS, m.path("mine")
	want.Install, want.Loader, want.CLI, want.Architecture = m.path("mine"), m.path("data/loader"), m.path("data/cli"), ARM64
	if got := environment(t, m, Client); got != want {
		t.Errorf("%+v", got)
	}
}

func TestAMissingGameSaysWhatWasSearched(t *testing.T) {
	m, client := computer(t, fixture.Gone)
	_, err := m.Environment(t.Context(), Server)
	fixture.Problems(t, err, "found no Valheim dedicated server: searched the Steam libraries "+m.Steam+", "+m.path("games")+"\n ... 896660 ... --server-install")
	fixture.Must(t, os.RemoveAll(client))
	_, err = m.Environment(t.Context(), Client)
	fixture.Problems(t, err, client+" has no executable ... --game")
	m.Steam = ""
	_, err = m.Environment(t.Context(), Client)
	fixture.Problems(t, err, `Steam is not installed ... HKCU\Software\Valve\Steam ... --game`)
}

const twoClients = `// mine
{ "hosts": {"pc": {"kind": "local", "shell": "powershell"}, "box": {"kind": "ssh", "platform": "linux", "address": "box"}}, "leaseHost": "pc",
  "environments": [
    {"name": "far", "roles": ["server"], "host": "box", "install": "/srv/vh", "localCliPort": 6000},
    {"name": "pc", "roles": ["client"], "host": "pc", "install": "ROOT/a", "runtime": "ROOT/runs", "cliPort": 5700,}, /* first */
    {"name": "second", "roles": ["client"], "cliPort": 5701},
    {"name": "beta", "roles": ["client"], "install": "ROOT/b", "cliPort": 5702},
  ]} // end`

func TestEnvironmentsFile(t *testing.T) {
	m, client := computer(t, twoClients)
	want := Environment{Name: "pc", Role: Client, Install: m.path("a"), Runtime: m.path("runs"), CLIPort: 5700, Architecture: X64}
	if got := environment(t, m, Client); got != want {
		t.Errorf("%+v", got)
	}
	if got, err := m.EnvironmentOf(t.Context(), Client, m.path("b")); got.Name != "beta" || got.CLIPort != 5702 {
		t.Error(got, err)
	}
	if got, err := m.EnvironmentOf(t.Context(), Client, client); got.Install != client || got.CLIPort != 5700 || got.Runtime != m.path("data/runs/pc") {
		t.Error(got, err)
	}
	m.Overrides.Environment = "second"
	if got := environment(t, m, Client); got.Install != client || got.CLIPort != 5701 {
		t.Errorf("%+v", got)
	}
	m.Overrides.Environment = "third"
	_, err := m.Environment(t.Context(), Client)
	fixture.Problems(t, err, "lists no client environment named third")
	_, err = m.Environment(t.Context(), Server)
	fixture.Problems(t, err, "lists no server environment named third")

	m.Overrides.Environment = ""
	_, err = m.Environment(t.Context(), Server)
	fixture.Problems(t, err, "far: is on the ssh host box, where only a project's sessions can run")
	m.Overrides.ServerInstall = m.path("server")
	if got := environment(t, m, Server); got.Install != m.path("server") {
		t.Errorf("%+v", got)
	}
}

func TestEnvironmentsFileAsPowerShellWritesIt(t *testing.T) {
	const text = "{\"Environments\": [{\"name\": \"pc\", \"roles\": [\"client\"], \"cliPort\": 5700}]}\r\n"
	m, _ := computer(t, "\xff\xfe"+strings.Join(strings.Split(text, ""), "\x00")+"\x00")
	if got := environment(t, m, Client); got.CLIPort != 5700 {
		t.Errorf("%+v", got)
	}
}

func TestEnvironmentsFileRefusals(t *testing.T) {
	one := func(fields string) string {
		return `{"environments": [{"name": "pc", "roles": ["client"]` + fields + `}]}`
	}
	for text, want := range map[string][]string{
		`{}`:                            {"lists no environment"},
		one(`, "instal": ""`):           {"environments[1].instal: unknown field ... install"},
		one(`, "install": "D:\Games"`):  {"line 1 ... double each backslash"},
		one(`, "install": "D:\\a\bin"`): {"a single backslash"},
		one(`, "host": "x", "install": "a", "runtime": "b", "cliPort": 80, "gamePort": 2486, "architecture": "arm"`): {
			"host: x is not a listed host", "install: must be a full path", "runtime: must be a full", "cliPort: must be 1024", "gamePort: is for a server", "neither x64 nor arm64"},
		one(`}, {"name": "PC", "roles": []}, {"name": "-", "roles": ["server"], "gamePort": 1, "architecture": "x64"`): {
			"PC is listed twice", "roles: must be", `"-" is not a name`, "gamePort: must be 1024", "architecture: is for a client"},
		`{"hosts": {"a b": {"kind": "local", "platform": "bsd", "user": 1}, "c": {"kind": "ftp", "shell": "zsh"}},` + one("")[1:]: {
			"is not a name", `"bsd" is not known`, "user: unknown field", `"ftp" is not known`, `"zsh" is not known`},
		`{"hosts": {"mac": {"kind": "local", "platform": "macos"}},` + one(`, "host": "mac", "architecture": "arm64"`)[1:]: {
			"mac is a macOS host, and this machine runs Windows", "a Windows client is x64 only"},
		one(`, "install": "ROOT/a", "runtime": "ROOT/a/runs"`):   {"lies inside or around the install"},
		one(`, "install": "ROOT/a/b", "runtime": "ROOT/a"`):      {"lies inside or around the install"},
		`{"environments": [{"name": "s", "roles": ["server"]}]}`: {"lists no client environment ... --game"},
	} {
		m, _ := computer(t, text)
		_, err := m.Environment(t.Context(), Client)
		fixture.Problems(t, err, want...)
	}
}

func TestDeepEnvironmentsFileIsRefused(t *testing.T) {
	m, _ := computer(t, strings.Repeat("[", 1<<20))
	if _, err := m.Environment(t.Context(), Client); err == nil || !strings.Contains(err.Error(), "nests deeper") {
		t.Error(err)
	}
}

func TestAnotherMachinePassesOverTheAuthorsInstalls(t *testing.T) {
	for _, install := range []string{`Q:\\Valheim`, "/opt/valheim"} {
		for _, role := range []Role{Client, Server} {
			m, client := computer(t, fmt.Sprintf(`{"environments": [{"name": "pc", "roles": [%q], "install": "%s", "loaderPackage": "gone.json"}]}`, role, install))
			m.local = false
			if got := environment(t, m, Client); got.Install != client || got.Name != "local-client" {
				t.Errorf("%+v", got)
			}
		}
	}
	m, _ := computer(t, twoClients)
	m.local = false
	if got := environment(t, m, Client); got.Name != "pc" {
		t.Errorf("%+v", got)
	}
}

func TestLoaderPackageIsVerified(t *testing.T) {
	hash := fmt.Sprintf("%X", sha256.Sum256([]byte("x")))
	manifest := func(more string) string {
		return `{"name": "pack", "version": "1", "root": "files", "files": {"BepInEx/core/a.dll": "` + hash + `"` + more + `}}`
	}
	for _, c := range []struct {
		change tree
		want   []string
	}{
		{tree{"pack.json": manifest(`, "BepInEx/config/BepInEx.cfg": "` + hash + `"`), "files/BepInEx/config/BepInEx.cfg": "x"}, nil},
		{tree{"files/BepInEx/core/a.dll": "y"}, []string{"pc: loaderPackage ... BepInEx/core/a.dll has changed"}},
		{tree{"files/winhttp.dll": "x"}, []string{"winhttp.dll is in the package and not listed"}},
		{tree{"pack.json": manifest(`, "../pack.json": "` + hash + `"`)}, []string{"../pack.json is missing, or is no loader file"}},
		{tree{"pack.json": `{"root": "gone"}`}, []string{"name: is required", "version: is required", "files: is required", "is not a folder"}},
		{tree{"pack.json": fixture.Gone}, []string{"cannot be read"}},
	} {
		m, _ := computer(t, `{"environments": [{"name": "pc", "roles": ["client"], "loaderPackage": "..\\packs\\pack.json"}]}`)
		fixture.Write(t, m.path("data/loader"), fixture.Loader())
		fixture.Write(t, m.path("packs"), tree{"pack.json": manifest(""), "files/BepInEx/core/a.dll": "x"}, c.change)
		env, err := m.Environment(t.Context(), Client)
		if fixture.Problems(t, err, c.want...); err == nil && env.Loader != m.path("packs/files") {
			t.Error(env.Loader)
		}
	}
}

func TestProfilesStayOnTheInstallsVolume(t *testing.T) {
	m, client := computer(t, fixture.Gone)
	beside := files.Resolved(m.path("games/vtlua-runs/local-client"))
	library := m.path("games")

	m.Data = filepath.Join(client, "data")
	if got := environment(t, m, Client).Runtime; got != beside {
		t.Error("with the data folder in the install:", got)
	}
	// /dev is a volume of its own wherever it exists.
	if m.Data = "/dev/vtlua"; LocalOS() == Windows {
		return
	}
	if got := environment(t, m, Client).Runtime; got != beside || files.IsDir(filepath.Join(library, "vtlua-runs")) {
		t.Error("with the data folder on another volume:", got)
	}
	m.OS = MacOS
	if got := environment(t, m, Client).Runtime; got != "/dev/vtlua/runs/local-client" {
		t.Error("without hard links:", got)
	}
}

func TestAWindowsProfileAvoidsAnAccentInTheUsersName(t *testing.T) {
	root := files.Resolved(t.TempDir())
	if !isASCII(root) {
		t.Skip("the temporary folder has an accent itself")
	}
	client := fixture.Write(t, filepath.Join(root, "steamapps/common/Valheim"), fixture.Game("windows client"))
	m := &Machine{OS: Windows, Data: filepath.Join(root, "Zoë"), Overrides: Overrides{Game: client}}
	if got := environment(t, m, Client).Runtime; got != filepath.Join(root, "vtlua-runs/local-client") {
		t.Error(got)
	}
}

func TestCloudFolders(t *testing.T) {
	m, _ := computer(t, fixture.Gone)
	if m.SteamUserData() != "" || len(m.CloudCharacters()) != 0 {
		t.Error(m.CloudCharacters())
	}
	fixture.Write(t, m.path(""), tree{"user/characters/a.fch": "", "steam/userdata/1/892970/remote/characters/b.fch": "", "steam/userdata/2/892970/remote/worlds/w.fwl": ""})
	if got := m.CloudCharacters(); !slices.Equal(got, []string{m.path("user/characters"), m.path("steam/userdata/1/892970/remote/characters")}) {
		t.Error(got)
	}
	if got := m.CloudWorlds(); !slices.Equal(got, []string{m.path("steam/userdata/2/892970/remote/worlds")}) {
		t.Error(got)
	}
}

func TestOnlyASignOutDuringTheRunExplainsAnExit(t *testing.T) {
	m, _ := computer(t, fixture.Gone)
	at := time.Date(2026, 10, 1, 9, 0, 1, 0, time.Local)
	fixture.Write(t, m.Steam, tree{"logs/connection_log.txt": strings.Repeat("older\r\n", 50000) +
		"[2026-10-01 09:00:01] [Logged On, 4, 7] RecvMsgClientLoggedOff('Logged In Elsewhere')\r\n[2026-10-01 09:05:00] Connect()\r\n"})
	if got := m.ExplainExit(at.Add(time.Millisecond)); !strings.Contains(got, "at 2026-10-01 09:00:01") {
		t.Error(got)
	}
	if got := m.ExplainExit(at.Add(time.Second)); got != "" {
		t.Error(got)
	}
}

func FuzzInventory(f *testing.F) {
	f.Add([]byte(`{"hosts": {"a": {"kind": "local"}}, "environments": [{"name": "pc", "roles": ["client"], "host": "a", "cliPort": 5700},]} // end`))
	file := filepath.Join(f.TempDir(), "environments.json")
	f.Fuzz(func(t *testing.T, text []byte) {
		if err := os.WriteFile(file, text, 0o666); err != nil {
			t.Fatal(err)
		}
		if _, err := readInventory(file); err != nil && !strings.HasPrefix(err.Error(), file) {
			t.Errorf("the file is not named: %v", err)
		}
	})
}

func FuzzVDF(f *testing.F) {
	f.Add(`"a" { "path" "x" // "path" "y"`, `D:\Steam "é" {//}`)
	f.Fuzz(func(t *testing.T, before, path string) {
		vdfValues(before, "path")
		if got := vdfValues(`"label" "path" "0" { "path" `+vdfQuote(path)+" }", "path"); !slices.Equal(got, []string{path}) {
			t.Errorf("%q read as %q", path, got)
		}
	})
}
