package compat

// Portable is a report as JSON can carry it to another vtlua, with what Explain needs and --json leaves out.
type Portable struct {
	Report   *Report
	HasGame  bool
	Findings []hidden // in the order of all
}

type hidden struct {
	NamesUser bool
	Logged    [][]string
}

func (r *Report) all() (findings []*Finding) {
	if r != nil {
		for _, m := range r.Mods {
			findings = append(append(findings, m.Findings...), m.Ignored...)
		}
	}
	return findings
}

// Pack takes a nil report too.
func (r *Report) Pack() Portable {
	p := Portable{Report: r, HasGame: r != nil && r.HasGame}
	for _, f := range r.all() {
		p.Findings = append(p.Findings, hidden{f.namesUser, f.logged})
	}
	return p
}

// Unpack is the report again.
func (p Portable) Unpack() *Report {
	for i, f := range p.Report.all() {
		f.namesUser, f.logged = p.Findings[i].NamesUser, p.Findings[i].Logged
	}
	if p.Report != nil {
		p.Report.HasGame = p.HasGame
	}
	return p.Report
}
