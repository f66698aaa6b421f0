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
	"vtlua/host/config/plan"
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
	p := &Project{Dir: dir, Timeout: DefaultTimeout, uid: strconv.Itoa(1 + rand.IntN(1<<31-2))}
	if value == nil {
		return nil, fault.New(fault.Invalid, "returns nothing").WithFix(`end it with: return { mod = "bin/Release/MyMod.dll" }`)
	}
	found := problems(fault.Split(decode.Into(value, p)))
	if p.Sessions == nil {
		p.Sessions = map[string]Session{DefaultSession: {Client: NewClient()}}
	}
	if p.World.Fixture == "" && p.World.Seed == "" {
		p.World.Seed = defaultSeed
	}
	p.validate(&found)
	return p, errors.Join(found...)
}

// AddSession adds a session that a script describes. A script that runs again
// may add the same one again.
func (p *Project) AddSession(name string, value any) error {
	if old, taken := p.Sessions[name]; taken && (old.added == nil || !reflect.DeepEqual(old.added, value)) {
		return fault.New(fault.Invalid, "the project has a session %q already", name).WithFix("choose another name")
	}
	s := Session{added: value}
	found := problems(fault.Split(fault.At("sessions."+name, decode.Into(value, &s))))
	if p.validateSession(&found, name, s); len(found) == 0 {
		p.Sessions[name] = s
	}
	return errors.Join(found...)
}

// problems holds one problem for each field: a field that could not be decoded
// would otherwise be called missing too.
type problems []error

func (found *problems) add(field string, err error) {
	if err != nil && !slices.ContainsFunc(*found, func(e error) bool { return fault.From(e).Where == field }) {
		*found = append(*found, fault.Split(fault.At(field, err))...)
	}
}

func (found *problems) refuse(wrong bool, field, message, fix string) {
	if wrong {
		found.add(field, fault.New(fault.Invalid, "%s", message).WithFix("%s", fix))
	}
}

func (p *Project) validate(found *problems) {
	found.refuse(p.Mod == nil, "mod", "is required", `name the mod's DLL or its folder, as mod = "bin/Release/MyMod.dll"`)
	found.refuse(p.World.Fixture != "" && p.World.Seed != "", "world", "has both a seed and a fixture", "keep one of them")
	if p.World.Seed != "" {
		found.add("world.seed", saves.CheckSeedName(p.World.Seed))
	}
	found.refuse(p.Timeout <= 0, "timeout", "must be more than 0 seconds", "leave it out for 300")
	found.refuse(len(p.Sessions) == 0, "sessions", "is empty", "leave it out for one client that hosts the world")
	for _, name := range p.SessionNames() {
		p.validateSession(found, name, p.Sessions[name])
	}
	if p.Patches != nil {
		found.refuse(p.Patches.Owner == "", "patches.owner", "is required", "give the id that the mod passes to new Harmony(...)")
		for i, target := range p.Patches.Targets {
			class, method, _ := strings.Cut(target, "::")
			found.refuse(class == "" || method == "", fmt.Sprintf("patches.targets[%d]", i+1), "must be a class and its method",
				`write "Player::OnSpawned", or for one overload "Player::OnSpawned(System.Boolean)"`)
		}
	}
	for i, name := range p.ReadOnly {
		found.add(fmt.Sprintf("read_only[%d]", i+1), console.CheckReadOnly(name))
	}
	for i, name := range p.OptionalReferences {
		found.refuse(strings.TrimSpace(name) == "" || strings.HasSuffix(strings.ToLower(name), ".dll"), fmt.Sprintf("optional_references[%d]", i+1),
			"must be an assembly's name", "write it without .dll")
	}
	var err error
	p.Rules, err = logs.Compile(p.LogScan)
	found.add("log_scan", err)
}

func (p *Project) validateSession(found *problems, name string, s Session) {
	field := "sessions." + name
	found.refuse(!plan.IsToken(name), field, "a session's name is letters, digits, _ and -", "rename it")
	found.refuse(s.Client == nil && s.Server == nil, field, "has neither a client nor a server", "add client = {} or server = {}")
	vanilla := func(side string, o Own) {
		loads := o.Mod != nil && *o.Mod != "" || o.Plugins != nil && len(*o.Plugins) > 0 || o.Configs != nil && len(*o.Configs) > 0
		found.refuse(o.Vanilla && loads, field+side+".vanilla", "a vanilla game loads no mod, plugins or configs", "remove those, or vanilla")
	}
	if c := s.Client; c != nil {
		vanilla(".client", c.Own)
		found.refuse(c.Start != "world" && c.Start != "menu", field+".client.start", `must be "world" or "menu"`, "leave it out to start in the world")
		found.refuse(c.HostWorld != nil && s.Server != nil, field+".client.host_world", "a hosting client joins no server", "remove host_world, or the server")
	}
	if s.Server != nil {
		vanilla(".server", s.Server.Own)
		_, err := logs.Compile(s.Server.LogScan)
		found.add(field+".server.log_scan", err)
	}
}
