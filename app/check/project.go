package check

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"vtlua/app"
	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/session"
	"vtlua/lua/projectfile"
	"vtlua/lua/runner"
	"vtlua/lua/vm"
)

func checkProject(a *app.App, file string) (Checked, error) {
	p, invalid := projectfile.Salvage(a.Work, file)
	tests, unlisted := runner.Discover(filepath.Dir(file))
	tests = slices.DeleteFunc(tests, func(test string) bool { return project.Find(test) != project.Find(file) })
	problems := []error{invalid, unlisted, vm.CheckSyntax(tests...)}
	if p == nil {
		return Checked{}, errors.Join(problems...)
	}
	script, err := p.SimScript()
	if script != "" {
		err = vm.CheckSyntax(script)
	}
	p.Profile, a.Dir = a.Profile, p.Dir
	m, unknown := a.Machine()
	checked := Checked{What: fmt.Sprintf("%s (sessions: %s; test files: %d)", project.FileName, strings.Join(p.SessionNames(), ", "), len(tests))}
	if problems = append(problems, err, unknown); unknown == nil {
		checked.Warnings, err = checkSessions(a, m, *p)
		problems = append(problems, err)
	}
	return checked, errors.Join(problems...)
}

// checkSessions also takes a project that was refused as it was read, and then does not repeat those problems.
func checkSessions(a *app.App, m *machine.Machine, p project.Project) (warned, _ error) {
	p.LogScan, p.Sessions = nil, maps.Clone(p.Sessions)
	if maps.DeleteFunc(p.Sessions, func(_ string, s project.Session) bool { return len(s.Games) == 0 }); len(p.Sessions) == 0 {
		p.Sessions = project.DefaultSessions()
	}
	var found, warnings []error
	seen := map[fault.Problem]bool{}
	for _, name := range p.SessionNames() {
		described, err := p.Spec(m, name)
		problems, more := session.Check(a.Work, m, described, a.InPlace)
		for _, problem := range fault.Split(errors.Join(err, problems)) {
			// A game that is missing is missing for every session, and one line says so.
			same := fault.ProblemOf(problem)
			if same.Where = strings.TrimPrefix(same.Where, "sessions."+name+"."); !seen[same] {
				seen[same], found = true, append(found, problem)
			}
		}
		warnings = append(warnings, more)
	}
	broken, rest := splitBroken(fault.Distinct(warnings...))
	return rest, errors.Join(append(found, broken)...)
}
