package valheimtesting

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/install"
)

// Regression is a validated regression.json: one owned client that hosts one world.
type Regression struct {
	// Dir is the folder against which its paths resolve.
	Dir string `decode:"-"`
	// Environment names the client environment to take; "": the first.
	Environment string `decode:"-"`

	Name    string
	Client  hostingClient
	Fixture struct {
		Root     decode.Path
		WorldUID string
		Create   *spec.SeededWorld
	}
	CLI struct {
		Core     File
		Manifest decode.Path
	}
	Plugins, Patchers []File
	Probe             *File
	Mod               struct {
		InstallAs     string
		Arms          Arms
		Repeatability bool
	}
	Configs            map[string]decode.Path
	OptionalReferences []string
	LogScan            map[string]logs.Rule
	GamePins           *install.PinSet
	NoMod              bool

	rules *logs.Rules // nil without LogScan
}

// hostingClient takes the few fields of a plan that inputs may set.
type hostingClient struct {
	game  *spec.Game
	store decode.Path
}

func (c *hostingClient) Fields() decode.Fields {
	fields, all := decode.Fields{"character_store": &c.store}, c.game.Fields()
	for _, name := range []string{"character", "launch_arguments", "architecture", "environment", "start_seconds", "join_seconds"} {
		fields[name] = all[name]
	}
	return fields
}

// File is an input with the hash that it must have.
type File struct {
	File   decode.Path
	SHA256 string
}

// Arm is one build of the mod. Commit is only a label.
type Arm struct {
	Name   string
	File   decode.Path
	SHA256 string
	Commit *string

	field string
}

// Arms are in the order in which they run.
type Arms []Arm

// Decode takes JSON's object from names to arms, or a list of arms with names.
func (a *Arms) Decode(value any) error {
	named, isObject := value.(decode.Object)
	if !isObject {
		err := decode.Into(value, (*[]Arm)(a))
		for i := range *a {
			(*a)[i].field = fmt.Sprintf("mod.arms[%d]", i+1)
		}
		return err
	}
	var problems []error
	for _, member := range named {
		var build struct {
			File   decode.Path
			SHA256 string
			Commit *string
		}
		problems = append(problems, fault.At(member.Key, decode.Into(member.Value, &build)))
		*a = append(*a, Arm{member.Key, build.File, build.SHA256, build.Commit, "mod.arms." + member.Key})
	}
	return errors.Join(problems...)
}

// retired are the fields of older files, and what took their place.
var retired = map[string]string{
	"cli.packs":   "remove it: ValheimCLI is one DLL now, named by cli.core",
	"game":        "remove it, and pass --game DIR or set install in an environments.json beside this file",
	"install":     "remove it: each arm gets a disposable profile, under the environment's runtime",
	"client.port": "remove it, or set cliPort in an environments.json beside this file",
}

// ReadRegression reads a regression.json, and reports every problem that shows without
// opening the files that it names. repeatable stands for mod.repeatability.
func ReadRegression(path string, repeatable bool) (*Regression, error) {
	value, err := decode.JSONFile(path)
	if err != nil {
		return nil, err
	}
	in, err := fill(filepath.Dir(path), value, repeatable)
	return in, fault.At(path, err)
}

// RegressionFrom is ReadRegression for a plain value, whose paths are relative to dir.
func RegressionFrom(dir string, value any) (*Regression, error) { return fill(dir, value, false) }

func fill(dir string, value any, repeatable bool) (in *Regression, err error) {
	in = new(Regression)
	if in.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	in.Client.game = spec.NewClient()
	in.Client.game.Mode, in.Client.game.Mods = spec.Owned, new(spec.Mods)
	problems := fault.Split(decode.Into(value, in))
	for i, problem := range problems {
		e := fault.From(problem)
		if fix, old := retired[strings.ToLower(e.Where)]; old {
			problems[i] = e.WithFix("%s", fix)
		}
	}
	in.Mod.Repeatability = in.Mod.Repeatability || repeatable
	if err := errors.Join(append(problems, in.validate())...); err != nil {
		return nil, err
	}
	return in, nil
}
