// Package check is `vtlua check`: every problem of a project or a file that shows without starting a game.
package check

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/app"
	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/compare"
	"vtlua/host/config/project"
	"vtlua/host/config/spec"
	"vtlua/host/config/valheimtesting"
	"vtlua/host/machine"
	"vtlua/host/session"
	"vtlua/lua/vm"
)

// Checked says what was checked, and what in it may go wrong but fails nothing.
type Checked struct {
	What     string
	Warnings error
}

// Path checks what is at path.
func Path(a *app.App, path string) (Checked, error) {
	info, err := os.Stat(path)
	switch ext := strings.ToLower(filepath.Ext(path)); {
	case err != nil:
		return Checked{}, fault.At(path, fault.New(fault.Usage, "does not exist").WithFix("name a project, a Lua file, a plan or regression inputs"))
	case info.IsDir() || strings.EqualFold(info.Name(), "environments.json"):
		if path = project.Find(path); path == "" {
			return Checked{}, project.Missing()
		}
		return checkProject(a, path)
	case strings.EqualFold(info.Name(), project.FileName):
		return checkProject(a, path)
	case ext == ".lua":
		return Checked{What: "the syntax of " + path}, vm.CheckSyntax(path)
	case ext == ".dll" || ext == ".zip":
		return Checked{}, fault.At(path, fault.New(fault.Usage, "is a %s", map[string]string{".dll": "DLL", ".zip": "zip"}[ext]).WithFix("vtlua inspect says what it holds, and vtlua smoke tries it"))
	}
	return checkJSON(a, path)
}

// jsonKinds tell the files apart by the fields that only they have; the first
// that fits holds. A server's plan may have any further field, so it comes first.
var jsonKinds = []struct {
	name   string
	fields []string
	check  func(*app.App, *machine.Machine, string) error
}{
	{"the server plan", []string{"runtime", "arguments", "runtimePins", "scenario", "startupSeconds"}, checkServerPlan},
	{"the regression inputs", []string{"mod", "noMod", "fixture", "cli"}, checkRegression},
	{"the client plan", []string{"character", "install", "join", "hostWorld"}, checkClientPlan},
}

func checkJSON(a *app.App, file string) (Checked, error) {
	value, err := decode.JSONFile(file)
	if err != nil {
		return Checked{}, err
	}
	a.Dir = filepath.Dir(cmp.Or(project.Find(file), file))
	object, _ := value.(decode.Object)
	name, check := "the client plan", checkClientPlan
	if pins, _ := object.Get("pins"); has(pins, spec.WorldUIDKey) { // all that marks an attached server
		name, check = "the server plan", checkServerPlan
	}
	for _, kind := range jsonKinds {
		if slices.ContainsFunc(kind.fields, func(field string) bool { return has(object, field) }) {
			name, check = kind.name, kind.check
			break
		}
	}
	m, err := a.Machine()
	if err != nil {
		return Checked{}, err
	}
	return Checked{What: name + " " + file}, check(a, m, file)
}

func has(value any, field string) bool {
	object, _ := value.(decode.Object)
	_, found := object.Get(field)
	return found
}

func checkClientPlan(a *app.App, m *machine.Machine, file string) error {
	g, err := valheimtesting.ReadClient(a.Work, m, file, valheimtesting.ClientOptions{InPlace: a.InPlace})
	return checkPlan(a, m, file, g, err)
}

func checkServerPlan(a *app.App, m *machine.Machine, file string) error {
	g, err := valheimtesting.ReadServer(file)
	return checkPlan(a, m, file, g, err)
}

func checkPlan(a *app.App, m *machine.Machine, file string, g *spec.Game, invalid error) error {
	if invalid != nil {
		return invalid
	}
	problems, _ := session.Check(a.Work, m, spec.Of(g), a.InPlace) // a plan gives no warnings
	return fault.At(file, problems)
}

func checkRegression(a *app.App, m *machine.Machine, file string) error {
	inputs, err := valheimtesting.ReadRegression(file, false)
	if err != nil {
		return err
	}
	return fault.At(file, compare.CheckInputs(a.Work, m, inputs))
}
