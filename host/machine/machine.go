// Package machine describes the computer that runs the game: its installs, the
// user's folders, Steam, the desktop, and vtlua's own data folder.
package machine

import "context"

// OS is a system that the game runs on.
type OS string

// The three systems, named as environments.json names them.
const (
	Windows OS = "windows"
	Linux   OS = "linux"
	MacOS   OS = "macos"
)

// Role tells the game's two programs apart.
type Role string

// The two roles. A hosting client is a Client.
const (
	Client Role = "client"
	Server Role = "server"
)

// Machine is one computer, as far as a run needs to know it.
type Machine struct {
	OS           OS
	Architecture string // the CPU's: "x64" or "arm64"
	Data         string // vtlua's folder on this machine: journals, profiles, what setup stored
	UserData     string // the game's folder that holds worlds_local and characters_local
	Steam        string // Steam's root, or "" when it is not installed
	ModManagers  string // the folder under which mod managers keep their data

	Preferences Preferences

	// The search for free ports starts here.
	FirstCLIPort, FirstGamePort int

	// Env holds NAME=value entries that every game on this machine is started with.
	Env []string

	Host      Host
	Overrides Overrides
	Spares    Spares  // nil on a real machine
	Network   Network // likewise

	local bool // the computer that an environments.json was written for
}

// Spares are further machines on the same network, each with a Steam account of its own.
type Spares interface {
	// Get is the nth, from 1, which it makes if need be.
	Get(n int) (*Machine, error)
	// Made is how many exist.
	Made() int
}

// Overrides is what the command line says about the machine.
type Overrides struct {
	Game, ServerInstall string
	EnvironmentsDir     string  // the folder whose environments.json applies, if it has one
	Environment         string  // the environment to take from it; "": the first
	Remote              *Remote // on an agent, the environment that its caller's file lists
	Caller              Caller
}

// Host answers what only the running system can tell. Each error is a refusal
// with its fix.
type Host interface {
	// Desktop fails when a client could not open its window.
	Desktop(ctx context.Context) error
	// SteamRunning fails when Steam does not run. It proves no sign-in.
	SteamRunning(ctx context.Context) error
	// Games lists the game processes that share this machine's user folder.
	Games(ctx context.Context) ([]Game, error)
	// Admit fails when the install must not be launched on this machine.
	Admit(ctx context.Context, install string) error
}

// Game is a running game process.
type Game struct {
	PID        int
	Role       Role
	Executable string
}

// Environment is where one role's game, loader and ValheimCLI come from.
type Environment struct {
	Name         string
	Role         Role
	Install      string // only ever read
	Runtime      string // profiles are made in here
	CLIPort      int    // 0: any free port
	GamePort     int    // servers only; 0: any free port
	Architecture string
	Loader       string // the folder of a BepInEx pack; "": the install's own loader
	CLI          string // the folder with valheimCLI.dll and cli-manifest.json; "": the install's own
}
