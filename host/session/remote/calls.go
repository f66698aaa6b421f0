// Package remote puts games on the ssh hosts of environments.json. A Computer
// here calls `vtlua agent` there, which does all the work with package computer,
// as a local run does. Only data, files and the games' connections cross the link.
package remote

import (
	"time"
	"vtlua/host/compat"
	"vtlua/host/formats/bepinex"

	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/machine/process"
	"vtlua/host/session/computer"
	"vtlua/host/session/remote/link"
	"vtlua/host/stage"
)

// All that the two ends ask of each other. Both are the same vtlua, so none of
// it has to last. Paths are the agent's, and an int names a game that it has staged.
const (
	beginCall   link.Call[link.None, folders]   = "begin"
	lockCall    link.Call[bool, []string]       = "lock" // true keeps even servers of other runs out; it answers what it has recovered
	releaseCall link.Call[link.None, link.None] = "release"
	recoverCall link.Call[bool, recovered]      = "recover" // true only lists
	forgetCall  link.Call[link.None, link.None] = "forget builds"

	offerCall   link.Call[tree, offered]       = "offer"   // opened for the files that it lacks
	collectCall link.Call[[]string, link.None] = "collect" // opened for those folders of the evidence
	readCall    link.Call[string, []byte]      = "read"

	fillCall  link.Call[order, described] = "fill"
	checkCall link.Call[order, checked]   = "check"
	readyCall link.Call[order, link.None] = "ready"
	stageCall link.Call[order, prepared]  = "stage"

	adminsCall link.Call[admins, link.None]  = "admins"
	verifyCall link.Call[int, link.None]     = "verify"
	knowsCall  link.Call[question, bool]     = "knows"
	removeCall link.Call[removal, []part]    = "remove"
	undoCall   link.Call[int, stage.Outcome] = "undo"

	startCall     link.Call[launch, launched]          = "start"
	followCall    link.Call[int, link.None]            = "follow" // opened for its news
	preloaderCall link.Call[int, string]               = "preloader log"
	stopCall      link.Call[stopping, process.Stopped] = "stop"
	consoleCall   link.Call[int, link.None]            = "console" // opened to ValheimCLI
	meetCall      link.Call[string, link.None]         = "meet"    // opened to a simulated game
)

func init() { link.Carry(compat.Broken(""), *new(bepinex.Missing)) }

// greetingStart begins the agent's first line. It must stay, for one vtlua to refuse another.
const greetingStart = "vtlua agent "

type greeting struct {
	Version string
	Hash    string // of a program whose version says too little
	From    string // the address that ssh came from
}

// hello is the caller's answer, after which the link begins.
type hello struct {
	machine.Caller
	Run     string
	Host    string // the caller's name for this machine
	InPlace bool
	Silence time.Duration
}

type folders struct {
	Separator string
	Evidence  string // has a folder for each run
	Work      string // goes with the agent
}

type recovered struct {
	Reports []string
	Runs    []string // whose evidence was never collected
}

// described is a game without the fields that only this end reads, which these hide from JSON.
type described struct {
	*spec.Game
	Rules, Extra, Compat *struct{} `json:",omitempty"`
}

// order is a game, with what the methods of a computer take beside it.
type order struct {
	Spec      described
	SimScript string
	Taken     []int
	Launching bool
	Evidence  string
}

type checked struct {
	Spec               described
	Compat             compat.Portable
	Problems, Warnings link.Errors
	Install            *install.Install
}

type prepared struct {
	ID    int // 0 if there is nothing to remove
	Facts computer.Facts
}

type question struct {
	ID       int
	Path     string
	Standing bool // whether it is the standing file; else whether it lies in the loader's folder
}

type admins struct {
	ID      int
	Entries []string
}

type removal struct {
	ID          int
	StillHosted bool
}

type part struct {
	Undo, Of int
	Part     computer.Part
}

type launch struct {
	ID      int
	Kept    computer.Kept
	Secrets []string
}

type launched struct {
	PID     int
	Started time.Time
}

type stopping struct {
	ID      int
	Frozen  time.Duration
	Secrets []string
}

// The files that a running game writes.
const (
	bepinexLog = iota
	unityLog
	stdout
	stderr
	logCount
)

// news is one event of a running game.
type news struct {
	Log      int
	Piece    logs.Piece
	CaughtUp bool // all that was written before the caller asked has been sent
	Exit     *computer.Exit
}
