package install

import (
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/internal/fixture"
)

type tree = fixture.Files

func open(t *testing.T, build string, more ...tree) *Install {
	t.Helper()
	game, err := Open(fixture.Dir(t, append([]tree{fixture.Game(build)}, more...)...))
	fixture.Must(t, err)
	return game
}

func TestTheFilesDecideRoleAndSystem(t *testing.T) {
	for build, process := range map[string]string{
		"windows client": "valheim", "linux client": "valheim", "macos client": "valheim",
		"windows server": "valheim_server", "linux server": "valheim_server", "macos server": "valheim",
	} {
		game := open(t, build, fixture.Loader())
		if got := fmt.Sprint(game.OS, " ", game.Role); got != build || game.Process() != process || !files.IsFile(game.Executable) || !files.IsDir(game.Managed) {
			t.Errorf("%s opened as %+v, process %s", build, game, game.Process())
		}
		fixture.Problems(t, game.Require(game.Role, game.OS))
		fixture.Problems(t, Loader(game.Dir).Check(game, machine.X64))
		_, err := GamePin(game.Dir)
		fixture.Must(t, err)
	}
}

func TestOpenRefusesWhatIsNotOneInstall(t *testing.T) {
	mac := fixture.Dir(t, fixture.Game("macos client"))
	for dir, want := range map[string]string{
		filepath.Join(mac, "nowhere"):     "is not a folder",
		filepath.Join(mac, "valheim.app"): "is the application bundle ... name its parent, " + mac,
		fixture.Dir(t, fixture.Loader()):  "holds no Valheim executable",
		"C:\\Games\tValheim":              "a single backslash",
		fixture.Dir(t, fixture.Game("windows client"), fixture.Game("linux server")): "several builds of the game: valheim.exe, valheim_server.x86_64",
	} {
		_, err := Open(dir)
		fixture.Problems(t, err, want)
	}
}

func TestRequireRefusesAnotherRoleOrSystem(t *testing.T) {
	server := open(t, "linux server")
	fixture.Problems(t, server.Require(machine.Client, machine.Linux), "is a dedicated server install, and a client is needed ... --game")
	fixture.Problems(t, open(t, "windows client").Require(machine.Client, machine.Linux), "is the Windows build, and this machine runs Linux ... Proton")
	if runtime.GOOS != "windows" {
		fixture.Must(t, os.Chmod(server.Executable, 0o655))
		fixture.Problems(t, server.Require(machine.Server, machine.Linux), "is not executable ... chmod")
	}
}

func TestNetworkVersionsMustAgree(t *testing.T) {
	const assembly = "valheim_server_Data/Managed/assembly_valheim.dll"
	client := open(t, "linux client")
	fixture.Problems(t, CheckNetworkVersions(client, open(t, "linux server")))
	fixture.Problems(t, CheckNetworkVersions(client, open(t, "linux server", tree{assembly: "@testdata/dll/old/assembly_valheim.dll"})),
		"has network version 39, and the client in ... has 42")
	fixture.Problems(t, CheckNetworkVersions(client, open(t, "linux server", tree{assembly: "cut"})), "network version cannot be read")
}

func TestPinsEqualUpstreams(t *testing.T) {
	const empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
	game := open(t, "linux client", fixture.Loader())
	pins, err := Pins(game.Dir)
	if err != nil || pins.Patchers != empty {
		t.Fatal(pins, err)
	}
	// A walk would put a/b.dll before a.dll, and a sort without case B.dll last.
	fixture.Write(t, game.Dir+"/BepInEx/patchers", tree{"B.dll": "3", "a.dll": "2", "a/b.dll": "1", ".DS_Store": "x", "a/._b.dll": "x"})
	if pins, _ = Pins(game.Dir); pins.Patchers != "0440d9b9147ba091ec01c47eea36a796dba11bafd8465a82c8844740b2bfd3cc" {
		t.Error(pins.Patchers)
	}
}

func TestEachPinCoversItsOwnFiles(t *testing.T) {
	game, loader := open(t, "linux client").Dir, fixture.Dir(t, fixture.Loader())
	for _, c := range []struct{ dir, file, want string }{
		{game, "valheim_Data/Managed/assembly_utils.dll", "the game build differs"},
		{game, "valheim_Data/Managed/Assembly_other.dll", ""},
		{game, "valheim_Data/Managed/assembly_dir/assembly_x.dll", ""},
		{loader, "winhttp.dll", "the loader differs"},
		{loader, "libdoorstop.dylib", "the loader differs"},
		{loader, "doorstop_libs/deep/x", "the loader differs"},
		{loader, "BepInEx/core/0Harmony.xml", "the loader differs"},
		{loader, "BepInEx/config/BepInEx.cfg", ""},
		{loader, "BepInEx/plugins/A.dll", ""},
		{loader, "BepInEx/patchers/A.dll", "the set of patchers differs"},
	} {
		before, err := PinsOf(game, loader)
		fixture.Must(t, err)
		before.Game = strings.ToUpper(before.Game)
		fixture.Write(t, c.dir, tree{c.file: "new"})
		if err = CheckPins(before, game, loader); c.want == "" {
			fixture.Problems(t, err)
		} else if fixture.Problems(t, err, c.want); !fault.Is(err, fault.Refused) {
			t.Error(fault.KindOf(err))
		}
	}
}

func TestPinsNeedOneManagedFolderAndACore(t *testing.T) {
	_, err := Pins(fixture.Dir(t))
	fixture.Problems(t, err, "has no Managed folder", "has no BepInEx/core ... vtlua setup --loader ... thunderstore.io")
	_, err = GamePin(fixture.Dir(t, fixture.Game("linux client"), fixture.Game("macos server")))
	fixture.Problems(t, err, "has several Managed folders")
}

func TestAnotherRunsPortIsNotEvenTried(t *testing.T) {
	var tried []int
	port, err := freePort(2456, 10, gamePortSpan, func(port int) bool { return port != 2456 }, func(port int) error {
		tried = append(tried, port)
		return nil
	})
	if err != nil || port != 2466 || len(tried) != 1 {
		t.Errorf("got %d and %v after trying %v; want only 2466", port, err, tried)
	}
}

func TestAFreeGamePortIsFound(t *testing.T) {
	if port, err := FreeGamePort(42486, nil); err != nil || port%10 != 6 {
		t.Error(port, err)
	}
}

func TestABusyGamePortIsRefused(t *testing.T) {
	socket, err := net.ListenPacket("udp4", ":0")
	if errors.Is(err, syscall.Errno(10045)) {
		t.Skip("Wine refuses the options that package net sets on a UDP socket")
	}
	fixture.Must(t, err)
	defer socket.Close()
	udp := socket.LocalAddr().(*net.UDPAddr).Port
	if err := CheckGamePort(udp - 2); err == nil || !strings.Contains(err.Error(), fmt.Sprintf("UDP port %d,", udp)) {
		t.Error(err)
	}
}

func TestBusyPortsAreRefusedAndPassedOver(t *testing.T) {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	fixture.Must(t, err)
	defer listener.Close()
	tcp := listener.Addr().(*net.TCPAddr).Port
	fixture.Problems(t, CheckCLIPort(tcp), fmt.Sprintf("ValheimCLI's port %d is not free", tcp))

	busy := func(port int) error {
		if port == 5000 {
			return os.ErrExist
		}
		return nil
	}
	if port, err := freePort(5000, 1, 1, func(port int) bool { return port != 5001 }, busy); port != 5002 {
		t.Error(port, err)
	}
	if port, err := freePort(5000, 10, 3, func(port int) bool { return port != 5010 }, busy); port != 5020 {
		t.Error(port, err)
	}
	_, err = FreeCLIPort(65535, func(int) bool { return false })
	fixture.Problems(t, err, "found no free port from 65535")
	_, err = FreeGamePort(65534, nil)
	fixture.Problems(t, err, "found no free port from 65534")
}
