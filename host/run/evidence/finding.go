package evidence

import "vtlua/host/formats/logs"

// Finding is a log line that the scan counted.
type Finding struct {
	Role    string // whose log
	Pattern string
	Failed  bool // false for a warning
	Line    int
	Text    string
	Plugin  string `json:",omitempty"` // who logged it
	Test    string `json:",omitempty"` // the step during which it was written
	Step    int    `json:",omitempty"` // its ID
	File    string `json:",omitempty"` // the log, from the evidence folder
	Fix     string `json:",omitempty"`

	Mod       string   `json:",omitempty"` // the mod to blame
	GUID      string   `json:"Guid,omitempty"`
	Frame     string   `json:",omitempty"` // the first in Mod
	Cause     string   `json:",omitempty"` // in plain words
	Exception string   `json:",omitempty"` // its type, without the namespace
	Missing   string   `json:",omitempty"` // what does not exist, as "Namespace.Outer/Inner::Member" or a type alone
	Stack     []string `json:",omitempty"` // the lines to show under Text
	Folded    bool     `json:",omitempty"` // another finding stands for the same incident
}

func (r *Report) findingsOf(rules *logs.Rules, scans []*logs.Result) (all []Finding) {
	fixes, leads := map[*logs.Finding]string{}, map[*logs.Finding]bool{}
	for _, incident := range logs.Incidents(scans...) {
		fix := rules.Fix(incident.All...)
		for _, f := range incident.All {
			fixes[f] = fix
		}
		leads[incident.Finding] = true
	}
	for _, scan := range scans {
		for i := range scan.Findings {
			f := &scan.Findings[i]
			finding := Finding{
				Role: scan.Role, Pattern: f.Pattern, Failed: f.Severity == logs.Failure, Line: f.Line, Text: f.Text,
				Plugin: f.Source, Test: f.Test, Step: f.Step, File: r.relative(scan.Path), Fix: fixes[f], Folded: f.Severity == logs.Failure && !leads[f],
				Mod: f.Mod, GUID: f.GUID, Frame: f.Frame, Cause: f.Cause, Exception: f.Exception, Stack: f.Shown(),
			}
			if f.Missing != nil {
				finding.Missing = f.Missing.String()
			}
			all = append(all, finding)
		}
	}
	return all
}
