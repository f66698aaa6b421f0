package machine

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"vtlua/host/base/files"
	"vtlua/internal/fixture"
)

type tree = fixture.Files

func TestUsualFolders(t *testing.T) {
	home, elsewhere := t.TempDir(), t.TempDir()
	in := func(path string) string { return filepath.Join(home, path) }
	unset := func(string) string { return "" }
	for system, want := range map[OS]folders{
		Windows: {in("AppData/Local/vtlua"), in("AppData/LocalLow/IronGate/Valheim"), "", in("AppData/Roaming")},
		Linux:   {in(".local/share/vtlua"), in(".config/unity3d/IronGate/Valheim"), in(".steam/steam"), home},
		MacOS:   {in("Library/Application Support/vtlua"), in("Library/Application Support/IronGate/Valheim"), in("Library/Application Support/Steam"), home},
	} {
		if got := usualFolders(system, home, unset); got != want {
			t.Errorf("%s: %+v", system, got)
		}
		if got := usualFolders(system, home, func(string) string { return elsewhere }); system != MacOS && got.data != filepath.Join(elsewhere, "vtlua") {
			t.Errorf("%s: %+v", system, got)
		}
	}
}

func TestLocalFollowsVTLUAHomeAndCreatesNothing(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "data")
	t.Setenv("VTLUA_HOME", dir)
	m, err := Local()
	if err != nil || m.Data != dir || files.IsDir(dir) || m.FirstCLIPort != 5688 || m.FirstGamePort != 2486 {
		t.Error(m, err)
	}
}

func TestWindowsAndLinuxDesktops(t *testing.T) {
	fixture.Problems(t, windowsDesktop(1, false))
	fixture.Problems(t, windowsDesktop(0, false), "Windows session 0")
	fixture.Problems(t, windowsDesktop(1, true), "MSIX")
	for _, set := range []string{"DISPLAY", "WAYLAND_DISPLAY"} {
		fixture.Problems(t, linuxDesktop(func(name string) string { return map[string]string{set: ":0"}[name] }))
	}
	fixture.Problems(t, linuxDesktop(func(string) string { return "" }), "neither DISPLAY nor WAYLAND_DISPLAY")
}

// tools answers for macOS's programs by name; an output that starts with ! fails.
func tools(outputs map[string]string) tool {
	return func(_ context.Context, name string, _ ...string) (string, error) {
		output, fails := strings.CutPrefix(outputs[filepath.Base(name)], "!")
		if fails {
			return output, errors.New("exit status 1")
		}
		return output + "\n", nil
	}
}

func TestMacDesktop(t *testing.T) {
	const mine = `"kCGSSessionOnConsoleKey"=Yes,"kCGSSessionUserNameKey"="me","kCGSessionLoginDoneKey"=Yes`
	const locked = `,"CGSSessionScreenIsLocked"=Yes`
	for _, c := range []struct {
		manager, console, sessions string
		want                       []string
	}{
		{"Aqua", "me", `{"kCGSSessionUserNameKey"="guest"` + locked + "},{" + mine + "}", nil},
		{"Background", "me", "", []string{"not run in a graphical session"}},
		{"!", "me", "", []string{"/bin/launchctl: exit status 1"}},
		{"Aqua", "root", "", []string{"me is not the user at the screen"}},
		{"Aqua", "me", "{" + mine + locked + "}", []string{"the screen is locked"}},
		{"Aqua", "me", `{"kCGSSessionUserNameKey"="me"},{` + strings.Replace(mine, `"me"`, `"guest"`, 1) + "}", []string{"is not logged in"}},
	} {
		run := tools(map[string]string{"launchctl": c.manager, "stat": c.console, "ioreg": `{ "IOConsoleUsers" = (` + c.sessions + ") }"})
		fixture.Problems(t, macDesktop(t.Context(), "me", run), c.want...)
	}
}

func TestMacBundleAssessment(t *testing.T) {
	const sealed = "!--prepared:/a\n--validated:/a\n/x/Valheim.app: a sealed resource is missing or invalid\n"
	client := fixture.Dir(t, fixture.Game("macos client"))
	for _, c := range []struct {
		codesign, spctl string
		want            []string
	}{
		{"valid on disk", "accepted", nil},
		{sealed + "file added: /x/preloader.log", "!rejected", nil},
		{sealed + "file added: /x/a\nfile modified: /x/b", "", []string{"changed or missing signed files ... file modified: /x/b ... in Steam"}},
		{sealed, "", []string{"changed or missing signed files"}},
		{"valid on disk", "!rejected", []string{"is rejected by Gatekeeper"}},
	} {
		fixture.Problems(t, macAdmit(t.Context(), client, tools(map[string]string{"codesign": c.codesign, "spctl": c.spctl})), c.want...)
	}
	fixture.Problems(t, macAdmit(t.Context(), fixture.Dir(t, fixture.Game("macos server")), tools(map[string]string{"codesign": "!"})))
}

func TestGamesAreKnownByTheirExecutable(t *testing.T) {
	for _, c := range []struct {
		system OS
		path   string
		want   Role
	}{
		{Windows, "D:/Steam/Valheim/Valheim.EXE", Client},
		{Windows, "D:/Steam/notvalheim.exe", ""},
		{Linux, "/srv/valheim_server.x86_64", Server},
		{MacOS, "/x/valheim.app/Contents/MacOS/Valheim", Client},
		{MacOS, "/x/valheim_server/Valheim", Server},
		{MacOS, "/x/Valheim", ""},
	} {
		if got := roleOf(c.system, c.path); got != c.want {
			t.Errorf("%s: %q", c.path, got)
		}
	}
}

// TestMain lets a copy of the test binary stand in for a game until its input ends.
func TestMain(m *testing.M) {
	if os.Getenv("STAND_IN") != "" {
		os.Stdout.WriteString("\n")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func TestLocalHostSeesARunningServer(t *testing.T) {
	self, err := os.Executable()
	fixture.Must(t, err)
	program, err := os.ReadFile(self)
	fixture.Must(t, err)
	name := layouts[slices.IndexFunc(layouts[:], func(l Layout) bool { return l.OS == LocalOS() && l.Role == Server })].Executable
	dir := fixture.Dir(t, tree{name: string(program)})

	server := exec.Command(filepath.Join(dir, name))
	server.Env = append(os.Environ(), "STAND_IN=1", "GORACE=atexit_sleep_ms=0")
	input, _ := server.StdinPipe()
	output, _ := server.StdoutPipe()
	fixture.Must(t, server.Start())
	defer server.Wait() //nolint:errcheck // only its end matters
	defer input.Close()
	_, err = output.Read(make([]byte, 1))
	fixture.Must(t, err)

	games, err := localHost{}.Games(t.Context())
	if !slices.ContainsFunc(games, func(g Game) bool {
		return g.PID == server.Process.Pid && g.Role == Server && files.Inside(g.Executable, dir)
	}) {
		t.Error(games, err)
	}
	// A developer's Steam may well be running.
	if err := (localHost{}).SteamRunning(t.Context()); err != nil {
		fixture.Problems(t, err, "Steam is not running ... sign in")
	}
}
