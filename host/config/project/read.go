package project

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/compat"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
	"vtlua/host/formats/saves"
	"vtlua/host/game/console"
)

// Missing is the refusal of whatever needs a project where there is none.
func Missing() *fault.Error {
	return fault.New(fault.Invalid, "there is no %s in this folder or above it", FileName).WithFix("run vtlua init in the mod's repository")
}

// Read validates the plain value that the project file in dir returned. Beside
// an error it gives what could be read, for Check to find further problems in.
func Read(dir string, value any) (*Project, error) {
	p := &Project{Dir: dir, Timeout: DefaultTimeout, Bridge: true, uid: strconv.Itoa(1 + rand.IntN(1<<31-2))}
	if value == nil {
		return nil, fault.New(fault.Invalid, "returns nothing").WithFix(`end it with: return { mod = "bin/Release/MyMod.dll" }`)
	}
	undecoded := decode.Into(value, p)
	if p.Sessions == nil {
		p.Sessions = DefaultSessions()
	}
	if p.World.Fixture == "" && p.World.Seed == "" {
		p.World.Seed = defaultSeed
	}
	return p, join(undecoded, p.validate())
}

// AddSession adds a session that a script describes. A script that runs again
// may add the same one again.
func (p *Project) AddSession(name string, value any) error {
	if old, taken := p.Sessions[name]; taken && (old.added == nil || !reflect.DeepEqual(old.added, value)) {
		return fault.New(fault.Invalid, "the project has a session %q already", name).WithFix("choose another name")
	}
	s := Session{added: value}
	undecoded := fault.At("sessions."+name, decode.Into(value, &s))
	err := join(undecoded, s.validate(name))
	if err == nil {
		p.Sessions[name] = s
	}
	return err
}

// join leaves out what validation says of a field that could not be decoded, which it would call missing.
func join(undecoded error, found fault.Problems) error {
	return errors.Join(undecoded, slices.DeleteFunc(found, func(problem error) bool {
		return slices.ContainsFunc(fault.Split(undecoded), func(err error) bool { return fault.From(err).Where == fault.From(problem).Where })
	}).Err())
}

func (p *Project) validate() (found fault.Problems) {
	found.Refuse(p.Mod == nil, "mod", "is required", `name the mod's DLL or its folder, as mod = "bin/Release/MyMod.dll"`)
	found.Refuse(p.World.Fixture != "" && p.World.Seed != "", "world", "has both a seed and a fixture", "keep one of them")
	if p.World.Seed != "" {
		found.Add("world.seed", saves.CheckSeedName(p.World.Seed))
	}
	found.Refuse(p.Build != nil && (len(p.Build) == 0 || p.Build[0] == ""), "build", "names no program", `write it as { "dotnet", "build", "-c", "Release" }`)
	found.Refuse(p.Timeout <= 0, "timeout", "must be more than 0 seconds", "leave it out for 300")
	found.Refuse(len(p.Sessions) == 0, "sessions", "is empty", "leave it out for one client that hosts the world")
	for _, name := range p.SessionNames() {
		found = append(found, p.Sessions[name].validate(name)...)
	}
	if p.Patches != nil {
		found.Refuse(p.Patches.Owner == "", "patches.owner", "is required", "give the id that the mod passes to new Harmony(...)")
		for i, target := range p.Patches.Targets {
			class, method, _ := strings.Cut(target, "::")
			found.Refuse(class == "" || method == "", fmt.Sprintf("patches.targets[%d]", i+1), "must be a class and its method",
				`write "Player::OnSpawned", or for one overload "Player::OnSpawned(System.Boolean)"`)
		}
	}
	for i, name := range p.ReadOnly {
		found.Add(fmt.Sprintf("read_only[%d]", i+1), console.CheckReadOnly(name))
	}
	found = append(found, p.checkLuaPath()...)
	found.Add("", spec.CheckOptionalReferences("optional_references", p.OptionalReferences))
	found.Add("", compat.CheckIgnored("compat.ignore", p.Compat.Ignore))
	var err error
	p.Rules, err = logs.Compile(p.LogScan)
	found.Add("log_scan", err)
	return found
}

// validate holds the rules that only a project has. Those of a game are checked for each boot.
func (s Session) validate(name string) (found fault.Problems) {
	field := "sessions." + name
	found.Refuse(!spec.IsToken(name), field, "a session's name is letters, digits, _ and -", "rename it")
	found.Refuse(len(s.Games) == 0, field, "has neither a client nor a server", "add client = {} or server = {}")
	found = append(found, s.validateClients(field)...)
	for _, g := range s.Games {
		field, o := field+"."+g.Field(), g.Own
		loads := o.Mod != nil && *o.Mod != "" || o.Plugins != nil && len(*o.Plugins) > 0 || o.Configs != nil && len(*o.Configs) > 0
		found.Refuse(o.Vanilla && loads, field+".vanilla", "a vanilla game loads no mod, plugins or configs", "remove those, or vanilla")
		found.Refuse(g.HostWorld != nil && s.Games[0].IsServer(), field+".host_world", "a hosting client joins no server", "remove host_world, or the server")
		if _, err := logs.Compile(g.LogScan); err != nil {
			found.Add(field+".log_scan", err)
			g.LogScan = nil // so that a check of the rest does not repeat it
		}
	}
	return found
}
