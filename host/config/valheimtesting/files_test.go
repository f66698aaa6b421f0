package valheimtesting

import (
	"context"
	"crypto/md5"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strconv"
	"testing"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/session"
	"vtlua/host/session/computer"
	"vtlua/internal/fixture"
)

type tree = fixture.Files

// host is a system on which a client can start, unless broken.
type host struct {
	broken bool
	games  []machine.Game
}

func (h host) fail(what string) error {
	if !h.broken {
		return nil
	}
	return fault.New(fault.Refused, "%s", what).WithFix("mend it")
}

func (h host) Desktop(context.Context) error                 { return h.fail("no desktop") }
func (h host) SteamRunning(context.Context) error            { return h.fail("no Steam") }
func (h host) Admit(context.Context, string) error           { return h.fail("not admitted") }
func (h host) Games(context.Context) ([]machine.Game, error) { return h.games, nil }

func newMachine(t *testing.T, system machine.OS) *machine.Machine {
	return &machine.Machine{OS: system, Architecture: machine.ARM64, Data: fixture.Dir(t), UserData: fixture.Dir(t), Host: host{}}
}

// bundle is what setup stores.
func bundle(t *testing.T) tree {
	return tree{"cli/valheimCLI.dll": fixture.CLI, "cli/cli-manifest.json": fmt.Sprintf(
		`{"schema":1,"build":"b","files":[{"file":"valheimCLI.dll","sha256":"%x","plugins":["valheimCLI.valheimCLI"],"extensions":{"valheim.session":{"state":1}}}]}`,
		sha256.Sum256(fixture.Bytes(t, fixture.CLI)))}
}

func ownedClient(dir string) *spec.Game {
	c := spec.NewClient()
	c.Mode, c.Install.Source, c.Port, c.Character = spec.Owned, decode.Path(dir), 5689, "tester"
	return c
}

func preflight(t *testing.T, m *machine.Machine, plan *spec.Game, capabilities ...string) error {
	g := plan.Copy()
	g.Need(capabilities...)
	problems, _ := session.Check(t.Context(), m, spec.Of(g), false)
	return problems
}

// ready fills in a plan, and asks the running system about it.
func ready(t *testing.T, m *machine.Machine, plan *spec.Game, output string) error {
	local, g := &computer.Local{Machine: func() (*machine.Machine, error) { return m, nil }}, plan.Copy()
	fixture.Must(t, local.Fill(t.Context(), g, nil))
	return local.Ready(t.Context(), g, true, output)
}

// listening holds a TCP port until the test ends.
func listening(t *testing.T) int {
	listener, err := net.Listen("tcp4", "127.0.0.1:0")
	fixture.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().(*net.TCPAddr).Port
}

const cliConfig = "BepInEx/config/" + install.CLIConfigFile

func TestALaunchIsRefusedInTheRequiredOrder(t *testing.T) {
	m := newMachine(t, machine.Windows)
	fixture.Write(t, m.Data, bundle(t))
	dir := fixture.Dir(t, fixture.Game("windows client"), fixture.Loader(), tree{"BepInEx/plugins/valheimCLI.dll": fixture.CLI, cliConfig: "[Server]\nPort = 5689"})
	pins, err := install.Pins(dir)
	fixture.Must(t, err)
	c := ownedClient(dir)
	c.InPlace, c.InstallPins, c.Pins = true, &pins, spec.Pins{install.CLIGUID: fmt.Sprintf("%x", md5.Sum(fixture.Bytes(t, fixture.CLI)))}
	fixture.Problems(t, c.Validate())
	fixture.Problems(t, preflight(t, m, c, "valheim.session/unknown")) // in place there is no manifest to ask

	m.Host = host{broken: true}
	fixture.Write(t, dir, tree{"doorstop_config.ini": fixture.Ini + "enabled=false", "BepInEx/scripts/P.dll": fixture.Plain, cliConfig: "[Expectations]\nFile = gone.txt"})
	c.Pins["test.plain"], c.Pins["other"] = fmt.Sprintf("%x", md5.Sum(fixture.Bytes(t, fixture.Plain))), md5Text
	c.Port, c.Join, c.PasswordVariable = listening(t), "a:1", "VT_TEST_UNSET"
	c.CLIManifest, c.Capabilities = decode.Path(filepath.Join(m.Data, "cli/cli-manifest.json")), []string{"cli.a/b"}
	fixture.Problems(t, errors.Join(preflight(t, m, c, "cli.c/d"), ready(t, m, c, "")),
		"the loader differs", "not admitted", "does not enable Doorstop", "pins: other", "it is not pinned", "LoadOnStart", "lacks cli.a/b", "lacks cli.c/d",
		"lacks valheim.session/join", "lacks valheim.session/leave",
		"gone.txt is missing", "listen on port 5555", "AllowOnServerClients", "no desktop", "is not free", "no Steam", "VT_TEST_UNSET is not set")
}

func TestADisposableCopyIsJudgedWithWhatSetupStored(t *testing.T) {
	m := newMachine(t, machine.Linux)
	c := ownedClient(fixture.Dir(t, fixture.Game("linux client")))
	fixture.Problems(t, preflight(t, m, c), "no complete BepInEx loader ... vtlua setup --loader", "has no ValheimCLI ... vtlua setup --cli")

	fixture.Write(t, m.Data, bundle(t))
	fixture.Write(t, filepath.Join(m.Data, "loader"), fixture.Loader())
	fixture.Write(t, string(c.Install.Source), tree{"BepInEx/plugins/old/valheimCLI.dll": "an older build"})
	fixture.Problems(t, preflight(t, m, c, "valheim.session/state", "my.mod/count"))
	fixture.Problems(t, preflight(t, m, c, "x"), "is not owner/command")
	fixture.Problems(t, preflight(t, m, c, "valheim.session/join"), "lacks valheim.session/join")

	// Observed pins are checked as planned ones are.
	fixture.Write(t, string(c.Install.Source), tree{"BepInEx/plugins/a.dll": fixture.Plain, "BepInEx/plugins/b.dll": fixture.Plain})
	fixture.Problems(t, preflight(t, m, c), "test.plain: is installed 2 times")

	c.Install.Source += "/gone"
	fixture.Problems(t, preflight(t, m, c), "install: ... is not a folder")
	fixture.Problems(t, preflight(t, m, client(t, attached, ``)))
}

func TestAPlanNeedsItsMacSlice(t *testing.T) {
	m := newMachine(t, machine.MacOS)
	mac := "'install':" + strconv.Quote(fixture.Dir(t, fixture.Game("macos client"), fixture.Loader()))
	read := func(more string) error {
		_, err := ReadClient(t.Context(), m, value(t, owned, more), ClientOptions{})
		return err
	}
	fixture.Problems(t, read(mac), "architecture: ... no Doorstop library with an arm64 slice", "arm64 needs its version 25")
	fixture.Problems(t, read(mac+", 'architecture':'x64'"))
	fixture.Write(t, filepath.Join(m.Data, "loader"), tree{"libdoorstop.dylib": fixture.ARM64, "BepInEx/core/MonoMod.RuntimeDetour.dll": "@host/sim/stubs/MonoMod.RuntimeDetour.dll"})
	fixture.Problems(t, read(mac))
	fixture.Problems(t, read("'architecture':'arm64', 'install':"+strconv.Quote(fixture.Dir(t, fixture.Game("linux client")))), "a Linux client is x64 only")
}

func TestAHostedFixtureMustBeThePinnedWorld(t *testing.T) {
	m, root := newMachine(t, machine.Windows), fixture.Dir(t)
	_, err := saves.WriteSeeded(root, "Meadow", "Seed1", -7)
	fixture.Must(t, err)
	c := client(t, attached, ``)
	c.HostWorld = spec.NewHostWorld()
	h := c.HostWorld
	h.World.Source, h.WorldUID, h.SaveDirectory = decode.Path(root), "-7", decode.Path(m.UserData)
	h.World.SHA256, err = h.World.Verify(t.Context())
	fixture.Must(t, err)
	fixture.Problems(t, preflight(t, m, c))

	h.WorldUID, h.World.SHA256["Meadow/_main.0.fwl2"], h.SaveDirectory = "8", sha256Text, decode.Path(root)
	fixture.Problems(t, preflight(t, m, c), "world_uid", "changed")
	m.OS = machine.MacOS // where no operator can give the game another save folder
	fixture.Problems(t, preflight(t, m, c), "host_world: world_uid: ... has the UID -7, not 8", "host_world: world: ... changed", "save_directory: the game reads its worlds from")
}

func TestAServersFiles(t *testing.T) {
	m, save := newMachine(t, machine.Linux), fixture.Dir(t)
	_, err := saves.WriteSeeded(filepath.Join(save, "worlds_local"), "Meadow", "Seed1", 7)
	fixture.Must(t, err)
	dir := fixture.Dir(t, fixture.Game("linux server"), fixture.Loader(), tree{"BepInEx/plugins/valheimCLI.dll": fixture.CLI})
	const other = `'arguments':['-batchmode','-nographics','-savedir','{world}','-world','Other']`
	base := fmt.Sprintf(`'runtime':{'source':%q}, 'world':{'source':%q}, 'arguments':['-batchmode','-nographics','-savedir','{world}','-world','Meadow']`, dir, save)
	for more, want := range map[string][]string{
		`'executable':'valheim_server.x86_64', 'pins':{'world':'meadow','worlduid':'7'}`: nil,
		`'executable':'valheim_server.exe', 'pins':{'world':'Other','worlduid':'8'}`:     {"has the UID 7, not 8", "the server loads Meadow, not Other", "executable: is valheim_server.exe"},
		other:                              {"no world Other is here"},
		other + `, 'pins':{'world':'any'}`: nil,
		`'runtimePins':{'game':'$SHA','loader':'$SHA','patchers':'$SHA'}`: {"the game build differs", "the loader differs", "patchers differs"},
		fmt.Sprintf(`'runtime':{'source':%q,'sha256':{'a':'$SHA'}}`, dir): {"runtime: ... not the pinned ones"},
	} {
		s, err := ReadServer(value(t, base, more))
		fixture.Must(t, err)
		fixture.Problems(t, preflight(t, m, s), want...)
	}

	socket, err := net.ListenPacket("udp4", ":0")
	fixture.Must(t, err)
	defer socket.Close()
	s, err := ReadServer(value(t, base, fmt.Sprintf("'port':%d", listening(t))))
	fixture.Must(t, err)
	s.Arguments = append(s.Arguments, "-port", strconv.Itoa(socket.LocalAddr().(*net.UDPAddr).Port))
	fixture.Problems(t, fault.Split(ready(t, m, s, filepath.Join(save, "out")))[0], "world: holds the output folder")
	// The UDP ports after ours may be anyone's.
	got := fault.Split(ready(t, m, s, save+"-out"))
	if len(got) < 2 {
		t.Fatal(got)
	}
	fixture.Problems(t, got[0], "ValheimCLI's port")
	fixture.Problems(t, got[1], fmt.Sprintf("UDP port %d,", s.GamePort()))
}

func TestARunningGameIsRefusedByName(t *testing.T) {
	m, dir := newMachine(t, machine.Linux), fixture.Dir(t)
	m.Host = host{games: []machine.Game{
		{PID: 1, Role: machine.Client, Executable: dir + "-other/valheim.x86_64"},
		{PID: 2, Role: machine.Server, Executable: filepath.Join(dir, "valheim_server.x86_64")},
	}}
	fixture.Problems(t, install.CheckRunning(t.Context(), m, true, dir), "a Valheim client is already running (PID 1", "dedicated server (PID 2) already runs from this folder")
	fixture.Problems(t, install.CheckRunning(t.Context(), m, false, ""))
	fixture.Problems(t, install.CheckRunning(t.Context(), m, true, dir, 1, 2))
}
