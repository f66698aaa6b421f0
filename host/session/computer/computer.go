// Package computer puts a game on a computer and runs it there: it fills in what
// a spec leaves to the computer, checks the files, stages, starts and stops. Only
// data, logs and connections cross its interfaces, so the computer need not be this one.
package computer

import (
	"context"
	"net"
	"slices"
	"time"

	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/game/transit"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/stage"
)

// Computer is where games run.
type Computer interface {
	// Fill gives g its install, its ports and, unless it is staged, its pins.
	// The ports in taken are promised to games that may not listen yet.
	Fill(ctx context.Context, g *spec.Game, taken []int) error
	// Check finds every problem of a complete game that shows in files, before
	// anything is staged. It may give an input of g another name to be staged under,
	// and gives g its Compat.
	Check(ctx context.Context, g *spec.Game) Checked
	// Ready refuses what the running system would not allow now. evidence is the output folder.
	Ready(ctx context.Context, g *spec.Game, launching bool, evidence string) error
	// Stage makes g's profile, world and character. Beside an error it returns what must be removed.
	Stage(ctx context.Context, g *spec.Game, evidence string) (Staged, error)
}

// Checked is what Check found.
type Checked struct {
	Problems, Warnings error
	Install            *install.Install // nil when attached or not found
}

// Staged is a game that can be started, any number of times but one at a time.
type Staged interface {
	Facts() Facts
	// Verify refuses any change to the staged files.
	Verify() error
	Start(ctx context.Context, kept Kept) (Process, error)
	// Console opens a socket to the running game's ValheimCLI.
	Console(ctx context.Context) (net.Conn, error)
	// Holds reports whether a path that the game names lies in its loader's folder.
	Holds(path string) (bool, error)
	// IsStanding reports whether a path that the game names is its standing file.
	IsStanding(path string) bool
	// SetAdmins writes these lines into the admin list that the started game reads.
	SetAdmins(entries []string) error
	// Repin gives the running game's standing file other pins.
	Repin(spec.Pins) error
	// Bridge opens a socket to the running game's bridge.
	Bridge(ctx context.Context) (_ net.Conn, token string, _ error)
	// Remove lists the parts of the undoing, in their order. stillHosted leaves a
	// world that an attached client may be in where it is.
	Remove(stillHosted bool) []Undo
}

// Facts are what staging settled.
type Facts struct {
	Pins        spec.Pins // the plugins
	InstallPins install.PinSet
	World       install.WorldIdentity // that it serves or hosts
	SaveFolder  string                // a server's; for a host, where its world was kept once it has closed
	Standing    string                // the file of pins that ValheimCLI checks before each command; "" without one
	Manifest    string                // of its ValheimCLI; "" without one
	Loader      string                // the folder that holds its BepInEx
	Profile     string                // "" in place and when attached
	Files       []stage.Staged
	LeftOut     []string // what the install has at its top, and the profile lacks
}

// Kept says where a boot's logs go in the evidence once it has stopped.
type Kept struct {
	Stdout, Stderr, BepInEx, Unity string
	// Live is where a client writes its Unity log while it runs.
	Live string
}

// Process is a started game.
type Process interface {
	Info() Info
	// Exited closes when it has ended.
	Exited() <-chan struct{}
	// Exit says how it ended, and is nil while it runs.
	Exit() *Exit
	// PreloaderLog is the file that BepInEx's preloader wrote if it crashed in this launch, or "".
	PreloaderLog() string
	// Output is where it can write a file that is meant for path in the evidence. fetch brings that file to path.
	Output(path string) (there string, fetch func(context.Context) error)
	// Stop asks it to quit, kills it if it will not, and keeps its logs. frozen is
	// for how long it has drawn no frame.
	Stop(ctx context.Context, frozen time.Duration) (process.Stopped, error)
}

// Info describes a process, and the files that it writes while it runs.
type Info struct {
	PID            int
	Started        time.Time
	Stdout, Stderr string
	BepInEx, Unity *logs.Follower // for the caller to close
	Mods           *logs.Mods     // that its logs may name
	// CatchUp returns once these files hold what the game has written until now.
	CatchUp func()
}

// Exit is how a process ended.
type Exit struct {
	Code        int
	Explanation string // of Steam's or the system's, if there is one
	// Unknown says why a process on another machine is given up, although it may still run.
	Unknown error `json:"-"`
}

// Part is a thing that staging did.
type Part int

// The parts.
const (
	HostedWorld Part = iota
	Character
	Profile
	UserFiles
)

// Undo takes back one part of a game, which may have been closed earlier.
type Undo struct {
	Part Part
	Game *spec.Game
	Do   func(context.Context) (stage.Outcome, error)
}

// Capabilities are all that g's ValheimCLI must offer.
func Capabilities(g *spec.Game) []string {
	var own []string
	if g.HostWorld != nil {
		own = transit.HostCapabilities
	} else if g.Joins() {
		own = transit.JoinCapabilities
	}
	return slices.Compact(slices.Sorted(slices.Values(slices.Concat(own, g.Capabilities))))
}
