package evidence

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"runtime/debug"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
)

const (
	schema = 5 // ValheimTesting's, whose names and shapes result.json keeps
	format = 1 // of the fields that vtlua adds
)

// Phase says what a step is for.
type Phase string

// The phases, in the order of a run.
const (
	Preflight Phase = "Preflight"
	Setup     Phase = "Setup"
	Scenario  Phase = "Scenario"
	Cleanup   Phase = "Cleanup"
)

// Result is result.json. Its text is redacted.
type Result struct {
	Schema          int
	Name            string
	Provenance      map[string]string
	Toolkit         Toolkit
	Plugins         map[string]map[string]string // actor → GUID → MD5 or "absent"
	Steps           []StepResult                 // in the order in which they ended
	Logs            []logs.Result
	Evidence        []Attachment
	Passed          bool
	PreflightPassed bool
	RuntimeReady    bool
	ScenarioPassed  bool
	CleanupVerified bool
	Pinning         string
	PinOrigins      map[string]string

	Format      int
	RunID       string    `json:"RunId"`
	StartedUTC  time.Time `json:"StartedUtc"`
	Seconds     float64
	Finished    bool
	ExitCode    int
	Machine     string `json:",omitempty"`
	Notice      string `json:",omitempty"`
	WorldReused bool
	Notes       map[string]string
	Findings    []Finding
	Warnings    []Warning
	Shard       *Shard `json:",omitempty"`

	Dir string `json:"-"`
}

// Purpose marks a step that readers of a result treat apart.
type Purpose string

// The purposes.
const (
	LogScan      Purpose = "log scan"
	OutsideSteps Purpose = "outside steps" // holds a failure that struck in no step
	PhaseMark    Purpose = "phase mark"    // gives a script's uncaught refusal the phase in which it struck
	Unfinished   Purpose = "unfinished"    // stands in a result until the run has ended
)

// ScanStep is the name of a LogScan.
const ScanStep = "scan run logs"

// StepOptions describes a step. All of it is optional.
type StepOptions struct {
	// Title is what people are shown in place of the name, which is ValheimTesting's.
	Title   string  `json:",omitempty"`
	Purpose Purpose `json:",omitempty"`

	Test    bool     `json:",omitempty"` // an author's test, as opposed to any other step
	File    string   `json:",omitempty"`
	Line    int      `json:",omitempty"`
	Tags    []string `json:",omitempty"`
	Session string   `json:",omitempty"`
	Rerun   int      `json:",omitempty"` // how often the test has run before in this report
	// Actor keeps the commands and progress of other actors, which may be
	// booting at the same time, out of the step.
	Actor string `json:",omitempty"`
	// Boot marks a step so long that the terminal says when it starts and ends.
	Boot bool `json:",omitempty"`
}

// StepResult is one step. A skipped step has not failed, so it is Passed, but
// it does not count as executed.
type StepResult struct {
	Name    string
	Passed  bool
	Seconds float64
	Error   string // with its place and its fix
	Phase   Phase

	StepOptions
	ID           int `json:"Id"`         // from 1, in the order in which steps began
	Parent       int `json:",omitempty"` // the Scenario step during which this one ran
	StartSeconds float64
	Skipped      bool
	SkipReason   string     `json:",omitempty"`
	Kind         fault.Kind `json:",omitempty"`
	Where        string     `json:",omitempty"` // the error's place, with which Error begins
	CalledFrom   []string   `json:",omitempty"` // the lines of Lua that led to Where, innermost first
	CausedBy     int        `json:",omitempty"` // the ID of the step that failed with this error first
	CommandCount int        `json:",omitempty"`

	// The ends of what the trace and the logs hold in full; Read leaves them out.
	Commands []*Exchange  `json:"-"`
	Logs     []LogExcerpt `json:"-"`
	Printed  string       `json:"-"`

	err      error
	exitCode int
}

// Heading is what people are shown for the step.
func (s StepResult) Heading() string { return cmp.Or(s.Title, s.Name) }

// Explanation is the step's error, and the calls that led to it.
func (s StepResult) Explanation() string {
	return strings.Join(append([]string{s.Error}, s.CalledFrom...), "\n  called from ")
}

// LogExcerpt is the end of what one boot of a game logged during a step.
type LogExcerpt struct {
	Actor, File string // the file is named from the evidence folder
	Lines       []string
	Earlier     int // how many lines are left out
}

// Screenshot is the Kind of an Attachment that the page shows as an image.
const Screenshot = "screenshot"

// Attachment is an evidence file that the result names.
type Attachment struct {
	Kind     string
	Site     string
	WorldUID string `json:"WorldUid"`
	File     string
	Sha256   string
	Phase    Phase
	Step     int `json:",omitempty"`
}

// Toolkit names the build of vtlua.
type Toolkit struct {
	Packages         []Package
	Runner           string
	RunnerSha256     *string
	Error            *string
	LoadedAssemblies []struct{}
}

// Package is a part of the Toolkit.
type Package struct {
	ID      string `json:"Id"`
	Version string
	Commit  *string
	State   string
	Sha256  *string
}

func toolkit(version string) Toolkit {
	self := Package{ID: "vtlua", Version: version, State: "released"}
	if build, ok := debug.ReadBuildInfo(); ok {
		if version == "" {
			self.Version = build.Main.Version
		}
		for _, setting := range build.Settings {
			if setting.Key == "vcs.revision" {
				self.Commit = &setting.Value
			}
		}
	}
	if strings.Trim(self.Version, "v.0123456789") != "" || self.Version == "" {
		self.State = "unreleased"
	}
	return Toolkit{Packages: []Package{self}, Runner: "vtlua", LoadedAssemblies: []struct{}{}}
}

// Read loads the result that a run left in dir.
func Read(dir string) (*Result, error) {
	path := filepath.Join(dir, ResultFile)
	text, err := decode.TextFile(path)
	if err != nil {
		return nil, err
	}
	result := &Result{Dir: dir}
	if err = json.Unmarshal(text, result); err != nil {
		return nil, fault.At(path, fault.New(fault.Invalid, "is no result of a run: %w", err).WithFix("run the tests again"))
	}
	if result.Format != format {
		return nil, fault.At(path, fault.New(fault.Invalid, "has format %d, and this vtlua reads format %d", result.Format, format).
			WithFix("run the tests again"))
	}
	return result, nil
}
