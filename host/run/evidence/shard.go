package evidence

import (
	"cmp"
	"path"
	"path/filepath"
	"time"

	"vtlua/host/base/fault"
)

// Shard says which part of a selection of tests a run has.
type Shard struct {
	Number, Of int
	// Selection and Files are equal in all shards of one run.
	Selection string
	Files     string // a digest of the project file, and of every test file's name and text
	// Mod and Sources are digests of the project's mod and of its C# files, where there are any.
	Mod, Sources string `json:",omitempty"`
	// Unmatched lists the tags and filters that select no test in this shard.
	Unmatched []string `json:",omitempty"`
}

// SetShard records that the run is one part of several.
func (r *Report) SetShard(shard Shard) {
	r.update(func(result *Result) { result.Shard = &shard })
}

// Include adds the steps and findings of another run, whose evidence lies in folder of this one's.
func (r *Report) Include(other *Result, folder string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	first := r.begun
	id := func(theirs int) int {
		if theirs == 0 {
			return 0
		}
		return first + theirs
	}
	file := func(theirs string) string {
		if !filepath.IsLocal(theirs) {
			return ""
		}
		return path.Join(folder, theirs)
	}
	for _, step := range other.Steps {
		if step.Purpose == Unfinished {
			continue
		}
		step.ID, step.Parent, step.CausedBy = id(step.ID), id(step.Parent), id(step.CausedBy)
		if !step.Passed {
			step.exitCode = exitCode(step.Phase, fault.New(cmp.Or(step.Kind, fault.Failed), "%s", step.Error))
		}
		r.ended, r.begun = append(r.ended, &Step{report: r, result: step}), max(r.begun, step.ID)
	}
	own := &r.result
	for _, finding := range other.Findings {
		finding.Step, finding.File = id(finding.Step), file(finding.File)
		own.Findings = append(own.Findings, finding)
	}
	for _, attachment := range other.Evidence {
		if attachment.Step, attachment.File = id(attachment.Step), file(attachment.File); attachment.File != "" {
			own.Evidence = append(own.Evidence, attachment)
		}
	}
	own.Logs = append(own.Logs, other.Logs...)
	addBelow(own.Provenance, other.Provenance, folder)
	addBelow(own.PinOrigins, other.PinOrigins, folder)
	addBelow(own.Plugins, other.Plugins, folder)
	addBelow(own.Notes, other.Notes, folder)
	own.Machine, own.Notice = other.Machine, other.Notice
	// Shards run side by side, so together they take as long as the longest.
	if began := time.Now().Add(-time.Duration(other.Seconds * float64(time.Second))); began.Before(r.started) {
		r.started = began
	}
	if other.StartedUTC.Before(own.StartedUTC) {
		own.StartedUTC = other.StartedUTC
	}
}

func addBelow[V any](to, from map[string]V, folder string) {
	for key, value := range from {
		to[folder+"/"+key] = value
	}
}
