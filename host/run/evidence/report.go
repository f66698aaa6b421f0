// Package evidence records a run: its output folder, its steps and commands,
// and its verdict in result.json and junit.xml. What happens is also published
// as one stream of events. Everything here is safe for concurrent use, and
// everything that leaves is redacted.
//
// A run is Open, any number of Begin and End, and Finish. Until Finish, the
// result on disk says that the run did not finish, and is no pass.
package evidence

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
	"vtlua/host/formats/logs"
)

// Options describes a run. Only Dir is required.
type Options struct {
	Dir     string // new or empty
	Name    string
	RunID   string // by default NewRunID()
	Version string // of vtlua; by default the module's
	Secrets *secret.Set
	// Machine labels a machine that is not the usual one, and Notice says what
	// that means for the verdict. The notice is the terminal's last line.
	Machine, Notice string
	Shard           *Shard // nil for a whole run
}

// Report is the record of one run.
type Report struct {
	*Folder
	runID   string
	started time.Time

	mu          sync.Mutex
	result      Result // without its steps and its verdict
	begun       int
	running     []*Step // in the order in which they began
	ended       []*Step
	causes      map[string]int // an error's origins → the ID of the first step that it failed
	scanFailure error          // the first

	writing sync.Mutex // keeps an older result from replacing a newer one

	publishing sync.Mutex
	handlers   []Handler
}

// Open claims the output folder and leaves an unfinished result in it.
func Open(options Options) (*Report, error) {
	folder, err := Claim(options.Dir, options.Secrets)
	if err != nil {
		return nil, err
	}
	r := &Report{Folder: folder, runID: cmp.Or(options.RunID, NewRunID()), started: time.Now(), causes: map[string]int{}}
	r.result = Result{
		Schema: schema, Format: format, Name: cmp.Or(options.Name, "vtlua"), RunID: r.runID, StartedUTC: r.started.UTC(),
		Toolkit: toolkit(options.Version), Pinning: "strict", Machine: options.Machine, Notice: options.Notice, Shard: options.Shard,
		Provenance: map[string]string{}, PinOrigins: map[string]string{}, Notes: map[string]string{},
		Plugins: map[string]map[string]string{}, Logs: []logs.Result{}, Evidence: []Attachment{}, Findings: []Finding{}, Warnings: []Warning{},
	}
	if err := r.Write(); err != nil {
		return nil, unusable(errors.Unwrap(err))
	}
	return r, nil
}

// RunID names the run.
func (r *Report) RunID() string { return r.runID }

func (r *Report) update(change func(*Result)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	change(&r.result)
}

// Provenance records a fact about how the run was made.
func (r *Report) Provenance(key, value string) {
	r.update(func(result *Result) { result.Provenance[key] = value })
}

// AddProvenance adds to a fact that can happen several times.
func (r *Report) AddProvenance(key, value string) {
	r.update(func(result *Result) {
		result.Provenance[key] = strings.TrimPrefix(result.Provenance[key]+"; "+value, "; ")
	})
}

// Note records what a script has to say.
func (r *Report) Note(key, text string) {
	r.update(func(result *Result) { result.Notes[key] = text })
}

// Plugins records what an actor's game confirmed: GUID → MD5 or "absent".
func (r *Report) Plugins(actor string, pins map[string]string) {
	r.update(func(result *Result) { result.Plugins[actor] = maps.Clone(pins) })
}

// PinOrigin records whether a pin came from the "plan" or was "observed".
func (r *Report) PinOrigin(key, origin string) {
	r.update(func(result *Result) { result.PinOrigins[key] = origin })
}

// WorldReused records that the run began in a world that an earlier one used.
func (r *Report) WorldReused() {
	r.update(func(result *Result) { result.WorldReused = true })
}

// Scanned records the scans of one game's logs, and their findings as rules
// explain them. A scan that failed fails the run.
func (r *Report) Scanned(rules *logs.Rules, scans ...*logs.Result) {
	r.update(func(result *Result) {
		for _, scan := range scans {
			result.Logs = append(result.Logs, *scan)
		}
		if r.scanFailure == nil {
			r.scanFailure = rules.Verdict(scans...)
		}
	})
	if i := slices.IndexFunc(scans, func(scan *logs.Result) bool { return scan.Unleveled }); i >= 0 {
		r.Warn(fault.At(scans[i].Role, fault.New(fault.Failed, "BepInEx's log lacks Unity's lines, so a Debug.LogError without an exception can pass unseen").
			WithFix("in BepInEx.cfg, set UnityLogListening and WriteUnityLog to true")))
	}
	for _, finding := range r.findingsOf(rules, scans) {
		finding = redacted(r.secrets, finding)
		r.update(func(result *Result) { result.Findings = append(result.Findings, finding) })
		r.publish(Event{Kind: Found, Finding: &finding})
	}
}

// Attach lists a finished file in the result, under the running step or else
// the last. The caller gives Kind, File (a path) and any Site and WorldUID.
func (r *Report) Attach(attachment Attachment) error {
	file, err := os.Open(attachment.File)
	if err != nil {
		return r.failed(err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, file); err != nil {
		return r.failed(err)
	}
	attachment.File, attachment.Sha256 = r.relative(attachment.File), hex.EncodeToString(hash.Sum(nil))
	r.update(func(result *Result) {
		attachment.Phase = Preflight
		if step := cmp.Or(r.innermost(""), r.lastEnded()); step != nil {
			attachment.Phase, attachment.Step = step.result.Phase, step.result.ID
		}
		result.Evidence = append(result.Evidence, attachment)
	})
	return nil
}
