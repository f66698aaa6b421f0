// Package spec describes the games of a session, in the one form that projects,
// plans and regression inputs are all read into. It holds the rules that need no
// machine; what a spec leaves blank is filled in for each boot.
package spec

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/compat"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// The two modes of a game.
const (
	Owned  = "owned"  // the run launches and stops it
	Attach = "attach" // its operator does; the run only connects
)

// Loopback is where ValheimCLI listens.
const Loopback = "127.0.0.1"

// Game describes one client or dedicated server. Copies share its maps and
// slices, so those are replaced and never changed.
type Game struct {
	Name  string // in scripts and evidence: "server", "client", or what the project calls a client
	Role  machine.Role
	Label string // what its problems are prefixed with, such as "sessions.duo.client"
	Mode  string // Owned or Attach

	Host         string // ValheimCLI's
	Port         int
	Pins         Pins // a disposable profile pins whatever these leave out
	Capabilities []string
	// Mods is nil for a plan, which loads what its install holds and leaves nothing to vtlua.
	Mods    *Mods
	LogScan map[string]logs.Rule // as its author wrote them
	Rules   *logs.Rules          // those that apply; nil: the default ones

	// How an owned game is launched.
	Install      saves.PinnedDirectory // hashes are optional
	InstallPins  *install.PinSet
	InPlace      bool // run Install itself, not a disposable profile
	Executable   string
	Arguments    []string
	Variables    map[string]string
	Architecture string // "x64" or "arm64"; "": the machine's
	CLIManifest  decode.Path
	Profile      string // the profile's path in the runtime folder; "": vtlua's choice
	// EnvironmentName chooses from environments.json: the one in EnvironmentsDir, or else the run's.
	EnvironmentsDir, EnvironmentName string

	// The world that it serves or hosts, or the way in which it joins one.
	SaveFolder saves.PinnedDirectory // a server's own, with worlds_local
	HostWorld  *HostWorld
	Join       string // host:port
	JoinsHost  bool
	Crossplay  bool
	Enter      bool   // a client goes into the world as it boots: past the intro, protected
	InWorld    string // the UID of the world that an attached client is in already
	Found      bool   // attached by a prompt, which pins whatever the game has loaded

	Character        string
	CharacterStore   string
	Targetable       bool
	Admin            bool // on the admin list of its session's world
	AllowCheats      bool // on an attached client, whose character they mark for good
	PasswordVariable string

	StartSeconds, BepInExSeconds, JoinSeconds, ArrivalSeconds, CommandSeconds int
	QuitSeconds                                                               int // 0 kills at once

	// Extra holds the fields of a server's plan that are its script's.
	Extra decode.Object

	// Filled in for a boot.
	Remote        *machine.Remote // nil on this machine
	Environment   machine.Environment
	World         World          // that is placed for it; zero with a SaveFolder
	Compat        *compat.Report // what of its mods does not fit it; nil for a plan
	ExpectedWorld string         // the UID of the one world that it may join
	NewCharacter  bool           // the game creates Character
	JoinPassword  string         // given to the game under PasswordVariable
	WorldPassword string         // generated for the world that it serves or hosts
}

// NewClient is a client with its defaults, and no mode yet.
func NewClient() *Game {
	return &Game{Name: "client", Role: machine.Client, Host: Loopback,
		StartSeconds: 300, BepInExSeconds: 60, JoinSeconds: 180, ArrivalSeconds: 120, CommandSeconds: 30}
}

// NewServer is an owned dedicated server with its defaults.
func NewServer() *Game {
	return &Game{Name: "server", Role: machine.Server, Mode: Owned, Host: Loopback,
		StartSeconds: 300, BepInExSeconds: 60, CommandSeconds: 30, QuitSeconds: 120}
}

// Fields names g's fields as plans and projects spell them.
func (g *Game) Fields() decode.Fields {
	shared := decode.Fields{"mode": &g.Mode, "host": &g.Host, "port": &g.Port, "pins": &g.Pins, "environment": &g.Variables, "crossplay": &g.Crossplay}
	if g.IsServer() {
		return shared.With(decode.Fields{"runtime": &g.Install, "runtime_pins": &g.InstallPins, "world": &g.SaveFolder,
			"executable": &g.Executable, "arguments": &g.Arguments, "log_scan": &g.LogScan, "scenario": new(string),
			"startup_seconds": &g.StartSeconds, "command_seconds": &g.CommandSeconds, "quit_seconds": &g.QuitSeconds})
	}
	return shared.With(decode.Fields{"install": &g.Install.Source, "in_place": &g.InPlace, "install_pins": &g.InstallPins,
		"launch_arguments": &g.Arguments, "architecture": &g.Architecture, "cli_manifest": &g.CLIManifest, "capabilities": &g.Capabilities,
		"join": &g.Join, "joins_host": &g.JoinsHost, "host_world": &g.HostWorld,
		"character": &g.Character, "targetable": &g.Targetable, "allow_cheats": &g.AllowCheats, "password_variable": &g.PasswordVariable,
		"start_seconds": &g.StartSeconds, "bepinex_seconds": &g.BepInExSeconds, "join_seconds": &g.JoinSeconds, "arrival_seconds": &g.ArrivalSeconds})
}

// Spelled picks the name that g's author knows for a field.
func (g *Game) Spelled(ofClient, ofServer string) string {
	if g.IsServer() {
		return ofServer
	}
	return ofClient
}

// Copy can be changed without changing g.
func (g *Game) Copy() *Game {
	c := *g
	if g.Mods != nil {
		mods := *g.Mods
		mods.Plugins, mods.Patchers, mods.Configs = slices.Clone(mods.Plugins), slices.Clone(mods.Patchers), slices.Clone(mods.Configs)
		c.Mods = &mods
	}
	return &c
}

// Title is what messages call it after "the": "client", "server" or "client alice".
func (g *Game) Title() string {
	if strings.HasPrefix(g.Name, string(g.Role)) {
		return g.Name
	}
	return string(g.Role) + " " + g.Name
}

// PlaysHere reports whether it is a client that takes this machine's Steam account.
func (g *Game) PlaysHere() bool { return !g.IsServer() && isLocal(g.Host) && g.Remote == nil }

// SSHHost names the machine that it runs on, and is "" for this one.
func (g *Game) SSHHost() string {
	if g.Remote == nil {
		return ""
	}
	return g.Remote.Host.Name
}

// IsServer reports whether it is a dedicated server.
func (g *Game) IsServer() bool { return g.Role == machine.Server }

// Owned reports whether the run launches and stops it.
func (g *Game) Owned() bool { return g.Mode == Owned }

// Disposable reports whether it runs from a profile made for the run.
func (g *Game) Disposable() bool { return g.Owned() && !g.InPlace }

// FromPlan reports whether its author has described it in full.
func (g *Game) FromPlan() bool { return g.Mods == nil }

// WantsBridge reports whether vtlua sees to its bridge. A plan's author pins one like any plugin.
func (g *Game) WantsBridge() bool { return g.Mods != nil && g.Mods.Bridge }

// HoldsWorld reports whether it serves or hosts a world.
func (g *Game) HoldsWorld() bool { return g.IsServer() || g.HostWorld != nil }

// Joins reports whether it enters another process's world.
func (g *Game) Joins() bool { return !g.IsServer() && (g.Join != "" || g.Crossplay || g.JoinsHost) }

// On is m with the game's own choice of environments, if it has one.
func (g *Game) On(m *machine.Machine) *machine.Machine {
	own := *m
	own.Overrides.EnvironmentsDir = cmp.Or(g.EnvironmentsDir, m.Overrides.EnvironmentsDir)
	own.Overrides.Environment = cmp.Or(g.EnvironmentName, m.Overrides.Environment)
	own.Overrides.Remote = g.Remote
	return &own
}

// Loader is the folder with the BepInEx that an owned game runs with, or that its profile copies.
func (g *Game) Loader(game *install.Install, env machine.Environment) install.Loader {
	if g.InPlace {
		return install.Loader(game.Dir)
	}
	return install.Loader(cmp.Or(env.Loader, game.Dir))
}

// Need adds to the capabilities that the game must offer.
func (g *Game) Need(capabilities ...string) {
	for _, name := range capabilities {
		if !slices.Contains(g.Capabilities, name) {
			g.Capabilities = append(slices.Clip(g.Capabilities), name)
		}
	}
}

// Seconds is one of a game's limits as a duration.
func Seconds(n int) time.Duration { return time.Duration(n) * time.Second }
