package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/bindings"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/config/project"
	"vtlua/host/machine"
	"vtlua/host/regression"
	"vtlua/host/run/evidence"
	"vtlua/host/run/report"
	"vtlua/host/session"
	"vtlua/lua/runner"
)

type checkCommand struct {
	File string `arg:"" optional:"" help:"A project, a Lua file, or the JSON of a plan or of regression inputs (default: this folder's project)."`
}

func (c checkCommand) Run(a *app) error {
	checked, err := c.check(a, cmp.Or(c.File, "."))
	if err = cmp.Or(fault.Ended(a.work), session.Distinct(err)); err == nil {
		say("no problem in " + checked + map[bool]string{true: ", on the simulated machine"}[a.Sim])
		return nil
	}
	if n := len(fault.Split(err)); n > 1 {
		report.PrintError(os.Stderr, err)
		fmt.Fprintln(os.Stderr, n, "problems")
		return exitCode(evidence.ExitCodeOf(err))
	}
	return err
}

// check says what it looked at.
func (checkCommand) check(a *app, path string) (checked string, _ error) {
	info, err := os.Stat(path)
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return "", fault.At(path, fault.New(fault.Usage, "does not exist").WithFix("name a project, a Lua file, a plan or regression inputs"))
	case info.IsDir() || strings.EqualFold(info.Name(), "environments.json"):
		if path = project.Find(path); path == "" {
			return "", project.Missing()
		}
		return checkProject(a, path)
	case strings.EqualFold(info.Name(), project.FileName):
		return checkProject(a, path)
	case ext == ".lua":
		return "the syntax of " + path, bindings.CheckSyntax(path)
	case ext == ".dll":
		return "", fault.At(path, fault.New(fault.Usage, "is a DLL").WithFix("vtlua inspect says what it holds, and vtlua smoke tries it"))
	}
	return checkJSON(a, path)
}

func checkProject(a *app, file string) (string, error) {
	p, invalid := bindings.SalvageProject(a.work, file)
	tests, unlisted := runner.Discover(filepath.Dir(file))
	tests = slices.DeleteFunc(tests, func(test string) bool { return project.Find(test) != project.Find(file) })
	problems := []error{invalid, unlisted, bindings.CheckSyntax(tests...)}
	if p == nil {
		return "", errors.Join(problems...)
	}
	script, err := p.SimScript()
	if script != "" {
		err = bindings.CheckSyntax(script)
	}
	p.Profile, a.dir = a.Profile, p.Dir
	m, unknown := a.machine()
	if problems = append(problems, err, unknown); unknown == nil {
		var warnings []error
		problems = append(problems, p.Check(a.work, m, a.InPlace, func(warning error) { warnings = append(warnings, warning) }))
		report.PrintWarning(os.Stderr, session.Distinct(warnings...))
	}
	return fmt.Sprintf("%s (sessions: %s; test files: %d)", project.FileName, strings.Join(p.SessionNames(), ", "), len(tests)), errors.Join(problems...)
}

// jsonKinds tell the files apart by the fields that only they have; the first
// that fits holds. A server's plan may have any further field, so it comes first.
var jsonKinds = []struct {
	name   string
	fields []string
	check  func(*app, *machine.Machine, string) error
}{
	{"the server plan", []string{"runtime", "arguments", "runtimePins", "scenario", "startupSeconds"}, checkServerPlan},
	{"the regression inputs", []string{"mod", "noMod", "fixture", "cli"}, checkRegression},
	{"the client plan", []string{"character", "install", "join", "hostWorld"}, checkClientPlan},
}

func checkJSON(a *app, file string) (string, error) {
	value, err := decode.JSONFile(file)
	if err != nil {
		return "", err
	}
	a.dir = filepath.Dir(cmp.Or(project.Find(file), file))
	object, _ := value.(decode.Object)
	name, check := "the client plan", checkClientPlan
	if pins, _ := object.Get("pins"); has(pins, plan.WorldUIDKey) { // all that marks an attached server
		name, check = "the server plan", checkServerPlan
	}
	for _, kind := range jsonKinds {
		if slices.ContainsFunc(kind.fields, func(field string) bool { return has(object, field) }) {
			name, check = kind.name, kind.check
			break
		}
	}
	m, err := a.machine()
	if err != nil {
		return "", err
	}
	return name + " " + file, check(a, m, file)
}

func has(value any, field string) bool {
	object, _ := value.(decode.Object)
	_, found := object.Get(field)
	return found
}

func checkClientPlan(a *app, m *machine.Machine, file string) error {
	p, err := plan.ReadClient(a.work, m, file, plan.ClientOptions{InPlace: a.InPlace})
	if err != nil {
		return err
	}
	spec, err := session.ClientSpec(p, "", "")
	return fault.At(file, errors.Join(err, session.Check(a.work, m, spec, a.InPlace)))
}

func checkRegression(a *app, m *machine.Machine, file string) error {
	inputs, err := regression.Read(file)
	if err != nil {
		return err
	}
	return fault.At(file, inputs.Check(a.work, m))
}

func checkServerPlan(a *app, m *machine.Machine, file string) error {
	spec, err := session.ServerSpec(file)
	if err != nil {
		return err
	}
	return fault.At(file, session.Check(a.work, m, spec, a.InPlace))
}
