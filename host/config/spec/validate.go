package spec

import (
	"fmt"
	"maps"
	"net"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Validate reports every problem of a complete game that shows without its files.
func (g *Game) Validate() error { return g.validate(true) }

// ValidateGiven is Validate for a game whose install and port are still to be filled in.
func (g *Game) ValidateGiven() error { return g.validate(false) }

func (g *Game) validate(complete bool) error {
	var found fault.Problems
	switch g.Mode {
	case Owned:
		g.checkLaunch(&found, complete)
	case Attach:
		g.checkAttached(&found)
	default:
		found.Refuse(true, "mode", g.Spelled("Client", "Server")+" mode is owned or attach.",
			g.Spelled(`set "owned" to have the run launch the game, or "attach" to connect to yours`, "leave it out to have the run launch the server"))
	}
	found.Refuse(g.Host == "" || splits(g.Host), "host", "must be one host name or address", "leave it out for "+Loopback)
	found.Refuse(complete && (g.Port < 1024 || g.Port > 65535), "port", "must be ValheimCLI's port, 1024 to 65535",
		"give [Server] Port of BepInEx/config/valheimCLI.valheimCLI.cfg")
	if g.IsServer() {
		g.checkServer(&found)
	} else {
		g.checkClient(&found)
	}
	return found.Err()
}

// given is a field's name and whether its author set it.
type given struct {
	field string
	set   bool
}

// exclude refuses each of fields that is set.
func exclude(found *fault.Problems, why string, fields ...given) {
	for _, f := range fields {
		found.Refuse(f.set, f.field, why, "leave out "+f.field)
	}
}

func (g *Game) checkAttached(found *fault.Problems) {
	exclude(found, "belongs to the operator who launches an attached "+string(g.Role),
		given{g.Spelled("install", "runtime"), isSet(g.Install)}, given{g.Spelled("install_pins", "runtime_pins"), g.InstallPins != nil},
		given{"world", isSet(g.SaveFolder)}, given{"executable", g.Executable != ""},
		given{g.Spelled("launch_arguments", "arguments"), len(g.Arguments) > 0}, given{"architecture", g.Architecture != ""},
		given{"in_place", g.InPlace}, given{"environment", len(g.Variables) > 0 || g.EnvironmentName != ""}, given{"cli_manifest", g.CLIManifest != ""})
	found.Refuse(g.IsServer() && g.Pins.Get(WorldUIDKey) == "", "pins", "an attached server must pin its world", "add worlduid, which cli_world prints as uid")
}

func (g *Game) checkLaunch(found *fault.Problems, complete bool) {
	if g.IsServer() {
		found.Add("runtime", checkPinnedDirectory(g.Install))
	} else {
		found.Refuse(complete && !machine.IsFullPath(string(g.Install.Source)), "install", "an owned client needs the full path of its install", "give the game's folder from the drive or root")
	}
	found.Refuse(!isLocal(g.Host), "host", "an owned "+string(g.Role)+" runs on this machine", "leave it out for "+Loopback)
	found.Add("architecture", machine.CheckArchitecture(g.Architecture))
	if g.Architecture == machine.ARM64 {
		system := g.System()
		found.Refuse(system != "" && system != machine.MacOS, "architecture", "a "+system.Title()+" client is x64 only", "leave out architecture")
	}
	if g.InstallPins != nil {
		found.Add(g.Spelled("install_pins", "runtime_pins"), g.InstallPins.Validate())
	}
	if g.IsServer() {
		g.checkServerLaunch(found)
	} else {
		found.Add("launch_arguments", checkArguments(g.Role, g.Arguments))
	}
	found.Add("environment", checkVariables(g.Role, g.Variables))
	found.Refuse(g.CLIManifest != "" && !machine.IsFullPath(string(g.CLIManifest)), "cli_manifest", "must be a full path", "give the manifest's path from the drive or root")
	found.Refuse(g.InPlace && g.InstallPins == nil, "install_pins", "a client that runs in place must pin its game build, loader and patchers",
		"session.install_pins(dir) and `vtlua inspect DIR` compute them")
}

// System is that of the game's install, where its files or its path show it.
func (g *Game) System() machine.OS {
	if game, err := install.Open(string(g.Install.Source)); err == nil {
		return game.OS
	}
	if machine.IsWindowsPath(string(g.Install.Source)) {
		return machine.Windows
	}
	return ""
}

func (g *Game) checkServerLaunch(found *fault.Problems) {
	if g.FromPlan() || isSet(g.SaveFolder) { // else it serves the session's world
		found.Add("world", checkPinnedDirectory(g.SaveFolder))
	}
	for _, flag := range []string{"-batchmode", "-nographics"} {
		found.Refuse(g.after(flag) == nil, "arguments", "a dedicated server needs "+flag, "add it")
	}
	found.Refuse(!slices.Equal(g.after("-savedir"), []string{"{world}"}), "arguments", "need exactly one -savedir {world}, or the server would write to your own saves",
		`give "-savedir", "{world}" once`)
	found.Add("arguments", checkArguments(g.Role, g.Arguments))
	ports := g.after("-port")
	port, _ := strconv.Atoi(g.Argument("-port"))
	found.Refuse(len(ports) > 0 && (port < 1 || port > 65535), "arguments", "-port needs a port number after it", `give, say, "-port", "2486"`)
	found.Refuse(g.Crossplay && (len(ports) != 1 || port == playersPort), "crossplay", "needs exactly one -port among the arguments, and not 2456, whose lobby may be a real server's",
		`give, say, "-port", "2486"`)
	for _, key := range slices.Sorted(maps.Keys(g.Pins.Plugins())) {
		found.Refuse(g.Pins[key] == Absent, "pins: "+key, "an owned server pins only what it loads", "remove it; strict pins already refuse any other plugin")
	}
}

func (g *Game) checkServer(found *fault.Problems) {
	found.Add("pins", g.Pins.Validate())
	_, err := logs.Compile(g.LogScan)
	found.Add("log_scan", err)
	found.Within("startup_seconds", g.StartSeconds, 1, 3600)
	found.Within("command_seconds", g.CommandSeconds, 1, 120)
	found.Within("quit_seconds", g.QuitSeconds, 0, 1800)
}

func (g *Game) checkClient(found *fault.Problems) {
	g.checkEntry(found)
	found.Within("start_seconds", g.StartSeconds, 10, 1800)
	found.Within("bepinex_seconds", g.BepInExSeconds, 5, 1800)
	found.Within("join_seconds", g.JoinSeconds, 10, 900)
	found.Within("arrival_seconds", g.ArrivalSeconds, 10, 600)
	found.Add("capabilities", CheckCapabilities(g.Capabilities))
	for _, key := range slices.Sorted(maps.Keys(g.Pins)) {
		found.Refuse(install.IsWorldKey(key), "pins: "+key, "the runner pins the server's world", "leave the world out of a client's pins")
	}
	cli := g.Pins.Get(install.CLIGUID)
	found.Refuse(!digest.IsMD5(cli) && (cli != "" || !g.Disposable()), "pins", "Pin the client's exact ValheimCLI MD5.",
		fmt.Sprintf("set %q to the MD5 that `vtlua inspect` prints for valheimCLI.dll", install.CLIGUID))
	found.Add("pins", g.Pins.Plugins().Validate())
}

func (g *Game) checkEntry(found *fault.Problems) {
	join, password := given{"join", g.Join != ""}, given{"password_variable", g.PasswordVariable != ""}
	crossplay := given{"crossplay", g.Crossplay}
	switch {
	case g.JoinsHost:
		exclude(found, "a host's peer (joins_host) joins by identity", join, password, crossplay, given{"host_world", g.HostWorld != nil})
	case g.HostWorld != nil:
		exclude(found, "a hosting client (host_world) joins no server", join, password, crossplay)
		found.Refuse(!g.Owned() && !isLocal(g.Host), "host", "a hosting client runs on this machine, where its world is placed", "leave it out for "+Loopback)
		found.Add("host_world", g.HostWorld.validate(g.FromPlan()))
	case g.Crossplay:
		exclude(found, "a crossplay client joins a lobby, not an address", join)
		exclude(found, "the crossplay join command would carry the password as text", password)
	}
	for _, token := range [][2]string{{"join", g.Join}, {"password_variable", g.PasswordVariable}} {
		found.Refuse(splits(token[1]), token[0], "must be a single token", "remove the whitespace")
	}
	found.Refuse(g.Join != "" && !splits(g.Join) && !isAddress(g.Join), "join", "is not a server's address", `write it as host:port, such as "127.0.0.1:2456"`)
	switch name := g.Character; {
	case name == "":
		found.Refuse(true, "character", "is required", "name an existing, disposable local character, never a cloud one")
	case splits(name):
		found.Refuse(true, "character", "must be a single token", "use a character without whitespace in its name")
	case strings.HasSuffix(strings.ToLower(name), ".fch") || strings.ContainsAny(name, `/\:`):
		found.Refuse(true, "character", "is a name, not a file", "leave out the folder and .fch")
	}
}

func isAddress(address string) bool {
	if !strings.Contains(address, ":") {
		return true // the game's default port
	}
	host, port, err := net.SplitHostPort(address)
	n, _ := strconv.Atoi(port)
	return err == nil && host != "" && 1 <= n && n <= 65535
}

// CheckCapabilities refuses a name that is listed twice or is not owner/command.
func CheckCapabilities(names []string) error {
	var found fault.Problems
	const fix = "name each once, as owner/command"
	for i, name := range names {
		owner, command, _ := strings.Cut(name, "/")
		found.Refuse(owner == "" || command == "" || strings.Contains(command, "/") || splits(name), "", fmt.Sprintf("%q is not owner/command", name), fix)
		found.Refuse(slices.Contains(names[:i], name), "", fmt.Sprintf("%q is listed twice", name), fix)
	}
	return found.Err()
}

func checkPinnedDirectory(d saves.PinnedDirectory) error {
	var found fault.Problems
	found.Refuse(!machine.IsFullPath(string(d.Source)), "source", "must be the folder's full path", "give the path from the drive or root")
	_, err := d.Hashes()
	return append(found, err).Err()
}

func isSet(d saves.PinnedDirectory) bool { return d.Source != "" || len(d.SHA256) > 0 }

func isLocal(host string) bool { return host == Loopback || strings.EqualFold(host, "localhost") }

// splits reports whether text would not stay one word of a command.
func splits(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
}
