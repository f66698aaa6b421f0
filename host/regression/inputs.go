// Package regression runs one scenario on several builds of a mod, its arms,
// with everything else held equal, and says what changed between two of them.
// It stages and launches nothing itself: each arm is a session.Spec, made from
// regression.json or from a project whose mod is swapped.
package regression

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/machine/install"
)

// Inputs is a validated regression.json: one owned client that hosts one world.
type Inputs struct {
	// Dir is the folder against which its paths resolve.
	Dir string `decode:"-"`
	// Environment names the client environment to take; "": the first.
	Environment string `decode:"-"`

	Name   string
	Client struct {
		Character       string
		CharacterStore  decode.Path
		LaunchArguments []string
		Architecture    string
		Environment     map[string]string
		StartSeconds    int
		JoinSeconds     int
	}
	Fixture struct {
		Root     decode.Path
		WorldUID string
		Create   *plan.SeededWorld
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

// Read reads a regression.json, and reports every problem that shows without
// opening the files that it names.
func Read(path string) (*Inputs, error) { return read(path, false) }

// ReadRepeatable is Read as if the file set mod.repeatability.
func ReadRepeatable(path string) (*Inputs, error) { return read(path, true) }

func read(path string, repeatable bool) (*Inputs, error) {
	value, err := decode.JSONFile(path)
	if err != nil {
		return nil, err
	}
	in, err := fill(filepath.Dir(path), value, repeatable)
	return in, fault.At(path, err)
}

// From is Read for a plain value, whose paths are relative to dir.
func From(dir string, value any) (*Inputs, error) { return fill(dir, value, false) }

func fill(dir string, value any, repeatable bool) (in *Inputs, err error) {
	in = new(Inputs)
	if in.Dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	defaults := plan.NewClient()
	in.Client.StartSeconds, in.Client.JoinSeconds = defaults.StartSeconds, defaults.JoinSeconds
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
