package project

import (
	"context"
	"errors"
	"os"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/session"
)

// Check finds every static problem of every session. It also takes a project
// that Read refused, and then does not repeat Read's problems. warn gets what
// refuses nothing, once for each game.
func (p *Project) Check(ctx context.Context, m *machine.Machine, inPlace bool, warn func(error)) error {
	lenient := *p
	lenient.LogScan, lenient.Sessions = nil, map[string]Session{}
	for name, s := range p.Sessions {
		if s.Server != nil {
			server := *s.Server
			server.LogScan, s.Server = nil, &server
		}
		if s.Server != nil || s.Client != nil {
			lenient.Sessions[name] = s
		}
	}
	if len(lenient.Sessions) == 0 {
		lenient.Sessions[DefaultSession] = Session{Client: NewClient()}
	}

	var found []error
	seen := map[string]bool{}
	for _, name := range lenient.SessionNames() {
		spec, err := lenient.Spec(m, name)
		spec.Warn = warn
		for _, problem := range fault.Split(errors.Join(err, session.Check(ctx, m, spec, inPlace))) {
			// A game that is missing is missing for every session, and one line says so.
			if text := strings.TrimPrefix(problem.Error(), "sessions."+name+"."); !seen[text] {
				seen[text], found = true, append(found, problem)
			}
		}
	}
	return errors.Join(found...)
}

// SimScript is the path of the project's `sim`, or "" when it has none.
func (p *Project) SimScript() (string, error) {
	path := p.Sim.In(p.Dir)
	if info, err := os.Stat(path); path != "" && (err != nil || info.IsDir()) {
		return "", fault.At(FileName+": sim", fault.New(fault.Invalid, "%s is no file", p.Sim).WithFix("name the Lua file that says what the mod does under --sim"))
	}
	return path, nil
}
