package plan

import (
	"fmt"
	"maps"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Client describes one game client.
type Client struct {
	Mode string // Owned or Attach

	// For an owned client only.
	Install         decode.Path
	InPlace         bool // run Install itself, not a disposable copy
	InstallPins     *install.PinSet
	LaunchArguments []string
	Environment     map[string]string
	Architecture    string // "x64" or "arm64"; "": the machine's
	CLIManifest     decode.Path

	Host         string // ValheimCLI's
	Port         int
	Pins         Pins // a disposable copy may leave out any, and observes them
	Capabilities []string

	// How it gets into a world: at most one of these four.
	Join      string // host:port
	Crossplay bool
	JoinsHost bool
	HostWorld *HostWorld

	Character        string
	Targetable       bool
	PasswordVariable string
	AllowCheats      bool // on an attached client, whose character they mark for good

	StartSeconds   int
	BepInExSeconds int `decode:"bepinex_seconds"`
	JoinSeconds    int
	ArrivalSeconds int

	generated string // the password of its hosted world
}

// NewClient is a client plan with its defaults, to decode onto.
func NewClient() Client {
	return Client{Host: loopback, StartSeconds: 300, BepInExSeconds: 60, JoinSeconds: 180, ArrivalSeconds: 120}
}

// Owned reports whether the run launches and stops the client.
func (c *Client) Owned() bool { return c.Mode == Owned }

// Disposable reports whether the client runs from a profile made for the run.
func (c *Client) Disposable() bool { return c.Owned() && !c.InPlace }

// Joins reports whether the client enters another process's world.
func (c *Client) Joins() bool { return c.Join != "" || c.Crossplay || c.JoinsHost }

// BepInExTimeout bounds the wait for BepInEx's first log line, and is never
// longer than the whole start.
func (c *Client) BepInExTimeout() time.Duration {
	return time.Duration(min(c.BepInExSeconds, c.StartSeconds)) * time.Second
}

// MenuExpectations is the strict pin check at the menu.
func (c *Client) MenuExpectations() string { return c.Pins.Command() }

// WorldExpectations is the strict pin check in the world with this UID.
func (c *Client) WorldExpectations(uid string) (string, error) {
	if err := CheckUID(uid); err != nil {
		return "", err
	}
	return c.Pins.InWorld(uid).Command(), nil
}

// Clone is a copy that shares nothing with c.
func (c *Client) Clone() *Client {
	d := *c
	d.InstallPins = clonePointer(c.InstallPins)
	d.LaunchArguments = slices.Clone(c.LaunchArguments)
	d.Environment = maps.Clone(c.Environment)
	d.Pins = maps.Clone(c.Pins)
	d.Capabilities = slices.Clone(c.Capabilities)
	if d.HostWorld = clonePointer(c.HostWorld); d.HostWorld != nil {
		d.HostWorld.World.SHA256 = maps.Clone(c.HostWorld.World.SHA256)
		d.HostWorld.Create = clonePointer(c.HostWorld.Create)
	}
	return &d
}

// Validate reports every problem of the plan. Each of absent must be pinned
// absent: the test is about what a client without that plugin sees.
func (c *Client) Validate(absent ...string) error {
	var found problems
	switch c.Mode {
	case Owned:
		c.checkOwned(&found)
	case Attach:
		found.exclude("belongs to the operator who launches an attached client",
			given{"install", c.Install != ""}, given{"install_pins", c.InstallPins != nil},
			given{"launch_arguments", len(c.LaunchArguments) > 0}, given{"architecture", c.Architecture != ""},
			given{"in_place", c.InPlace}, given{"environment", len(c.Environment) > 0}, given{"cli_manifest", c.CLIManifest != ""})
	default:
		found.refuse(true, "mode", "Client mode is owned or attach.", `set "owned" to have the run launch the game, or "attach" to connect to yours`)
	}
	found.refuse(c.Host == "" || splits(c.Host), "host", "must be one host name or address", "leave it out for "+loopback)
	checkPort(&found, c.Port)
	c.checkEntry(&found)
	found.within("start_seconds", c.StartSeconds, 10, 1800)
	found.within("bepinex_seconds", c.BepInExSeconds, 5, 1800)
	found.within("join_seconds", c.JoinSeconds, 10, 900)
	found.within("arrival_seconds", c.ArrivalSeconds, 10, 600)
	found.add("capabilities", CheckCapabilities(c.Capabilities))
	c.checkPins(&found, absent)
	return found.err()
}

func checkPort(found *problems, port int) {
	found.refuse(port < 1024 || port > 65535, "port", "must be ValheimCLI's port, 1024 to 65535",
		"give [Server] Port of BepInEx/config/valheimCLI.valheimCLI.cfg")
}

func (c *Client) checkOwned(found *problems) {
	found.refuse(!machine.IsFullPath(string(c.Install)), "install", "an owned client needs the full path of its install", "give the game's folder from the drive or root")
	found.refuse(!isLocal(c.Host), "host", "an owned client runs on this machine", "leave it out for "+loopback)
	found.add("architecture", machine.CheckArchitecture(c.Architecture))
	if system := c.system(); c.Architecture == machine.ARM64 && system != "" && system != machine.MacOS {
		found.refuse(true, "architecture", "a "+system.Title()+" client is x64 only", "leave out architecture")
	}
	found.add("launch_arguments", CheckArguments(machine.Client, c.LaunchArguments))
	found.add("environment", CheckEnvironment(machine.Client, c.Environment))
	found.refuse(c.CLIManifest != "" && !machine.IsFullPath(string(c.CLIManifest)), "cli_manifest", "must be a full path", "give the manifest's path from the drive or root")
	if c.InstallPins != nil {
		found.add("install_pins", c.InstallPins.Validate())
	}
	found.refuse(c.InPlace && c.InstallPins == nil, "install_pins", "a client that runs in place must pin its game build, loader and patchers",
		"session.install_pins(dir) and `vtlua inspect DIR` compute them")
}

// system is the install's, where its files or its path show it.
func (c *Client) system() machine.OS {
	if game, err := install.Open(string(c.Install)); err == nil {
		return game.OS
	}
	if machine.IsWindowsPath(string(c.Install)) {
		return machine.Windows
	}
	return ""
}

func (c *Client) checkEntry(found *problems) {
	join, password := given{"join", c.Join != ""}, given{"password_variable", c.PasswordVariable != ""}
	crossplay := given{"crossplay", c.Crossplay}
	switch {
	case c.JoinsHost:
		found.exclude("a host's peer (joins_host) joins by identity", join, password, crossplay, given{"host_world", c.HostWorld != nil})
	case c.HostWorld != nil:
		found.exclude("a hosting client (host_world) joins no server", join, password, crossplay)
		found.refuse(!c.Owned() && !isLocal(c.Host), "host", "a hosting client runs on this machine, where its world is placed", "leave it out for "+loopback)
		found.add("host_world", c.HostWorld.Validate())
	case c.Crossplay:
		found.exclude("a crossplay client joins a lobby, not an address", join)
		found.exclude("the crossplay join command would carry the password as text", password)
	}
	for _, token := range [][2]string{{"join", c.Join}, {"password_variable", c.PasswordVariable}} {
		found.refuse(splits(token[1]), token[0], "must be a single token", "remove the whitespace")
	}
	found.refuse(c.Join != "" && !splits(c.Join) && !isAddress(c.Join), "join", "is not a server's address", `write it as host:port, such as "127.0.0.1:2456"`)
	found.add("character", CheckCharacter(c.Character))
}

func isAddress(address string) bool {
	if !strings.Contains(address, ":") {
		return true // the game's default port
	}
	host, port, err := net.SplitHostPort(address)
	n, _ := strconv.Atoi(port)
	return err == nil && host != "" && 1 <= n && n <= 65535
}

func (c *Client) checkPins(found *problems, absent []string) {
	for _, key := range slices.Sorted(maps.Keys(c.Pins)) {
		found.refuse(install.IsWorldKey(key), "pins: "+key, "the runner pins the server's world", "leave the world out of a client's pins")
	}
	cli := c.Pins.Get(install.CLIGUID)
	found.refuse(!digest.IsMD5(cli) && (cli != "" || !c.Disposable()), "pins", "Pin the client's exact ValheimCLI MD5.",
		fmt.Sprintf("set %q to the MD5 that `vtlua inspect` prints for valheimCLI.dll", install.CLIGUID))
	found.add("pins", c.Pins.Plugins().Validate())
	for _, plugin := range absent {
		found.refuse(c.Pins.Get(plugin) != Absent, "pins", "the client must pin "+plugin+"=absent: the check is what a client without it sees",
			fmt.Sprintf("set %q to %q", plugin, Absent))
	}
}

// CheckCharacter refuses what is not the name of a file in characters_local.
func CheckCharacter(name string) error {
	var found problems
	switch {
	case name == "":
		found.refuse(true, "", "is required", "name an existing, disposable local character, never a cloud one")
	case splits(name):
		found.refuse(true, "", "must be a single token", "use a character without whitespace in its name")
	case strings.HasSuffix(strings.ToLower(name), ".fch") || strings.ContainsAny(name, `/\:`):
		found.refuse(true, "", "is a name, not a file", "leave out the folder and .fch")
	}
	return found.err()
}

// CheckCapabilities refuses a name that is listed twice or is not owner/command.
func CheckCapabilities(names []string) error {
	var found problems
	const fix = "name each once, as owner/command"
	seen := map[string]bool{}
	for _, name := range names {
		owner, command, _ := strings.Cut(name, "/")
		found.refuse(owner == "" || command == "" || strings.Contains(command, "/") || splits(name), "", fmt.Sprintf("%q is not owner/command", name), fix)
		found.refuse(seen[name], "", fmt.Sprintf("%q is listed twice", name), fix)
		seen[name] = true
	}
	return found.err()
}

// RequireOwnPort refuses a client whose ValheimCLI port is the server's.
func (c *Client) RequireOwnPort(server *Server) error {
	var found problems
	found.refuse(c.Port == server.Port && (c.Host == server.Host || isLocal(c.Host) && isLocal(server.Host)),
		"port", fmt.Sprintf("%d is also the server's ValheimCLI port", c.Port), "give the client a port of its own")
	return found.err()
}

// RequirePasswordSource refuses an owned client that could not inherit its
// password from vtlua's own environment. An attached client has its operator's.
func (c *Client) RequirePasswordSource() error {
	if !c.Owned() || c.PasswordVariable == "" {
		return nil
	}
	const fix = "set %s in the shell that starts vtlua; the game inherits it"
	for name := range c.Environment {
		if strings.EqualFold(name, c.PasswordVariable) {
			return fault.At("environment", fault.New(fault.Refused, "holds the password variable %s, and a plan is written into the evidence", name).WithFix(fix, name))
		}
	}
	if os.Getenv(c.PasswordVariable) == "" {
		return fault.At("password_variable", fault.New(fault.Refused, "%s is not set in vtlua's environment", c.PasswordVariable).WithFix(fix, c.PasswordVariable))
	}
	return nil
}
