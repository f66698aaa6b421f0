package regression

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
)

const tokenFix = "use letters, digits, _ and -, starting with a letter or digit"

type problems []error

func (p *problems) add(field string, err error) { *p = append(*p, fault.At(field, err)) }

func (p *problems) refuse(broken bool, field, message, fix string) {
	if broken {
		p.add(field, fault.New(fault.Invalid, "%s", message).WithFix("%s", fix))
	}
}

func (p *problems) within(field string, value, low, high int) {
	p.refuse(value < low || value > high, field, fmt.Sprint(value, " is out of range"), fmt.Sprintf("give %d to %d", low, high))
}

// isFileName reports whether name has no folder, and this extension in any case.
func isFileName(name, extension string) bool {
	return !strings.ContainsAny(name, `/\:`) && len(name) > len(extension) && strings.EqualFold(filepath.Ext(name), extension)
}

func (in *Inputs) validate() (err error) {
	var found problems
	found.refuse(!plan.IsToken(in.Name), "name", "must name the regression in one word", tokenFix)
	c := in.Client
	found.add("client.character", plan.CheckCharacter(c.Character))
	found.add("client.launchArguments", plan.CheckArguments(machine.Client, c.LaunchArguments))
	found.add("client.architecture", machine.CheckArchitecture(c.Architecture))
	found.add("client.environment", plan.CheckEnvironment(machine.Client, c.Environment))
	found.within("client.startSeconds", c.StartSeconds, 10, 1800)
	found.within("client.joinSeconds", c.JoinSeconds, 10, 900)
	in.validateFixture(&found)
	found.refuse(in.CLI.Manifest == "", "cli.manifest", "is required", "name the cli-manifest.json that came with cli.core")
	in.validateFiles(&found)
	in.validateMod(&found)
	for _, name := range slices.Sorted(maps.Keys(in.Configs)) {
		found.refuse(!isFileName(name, ".cfg"), "configs."+name, "must be a file name that ends in .cfg, without a folder", "use the name that it has in BepInEx/config")
		found.refuse(in.Configs[name] == "", "configs."+name, "names no file", "give the config's path")
	}
	for i, name := range in.OptionalReferences {
		found.refuse(strings.TrimSpace(name) == "" || strings.EqualFold(filepath.Ext(name), ".dll"),
			fmt.Sprintf("optionalReferences[%d]", i+1), "must be an assembly's name", "write it without .dll")
	}
	if in.LogScan != nil {
		in.rules, err = logs.Compile(in.LogScan)
		found.add("logScan", err)
	}
	if in.GamePins != nil {
		found.add("gamePins", in.GamePins.Validate())
	}
	return errors.Join(found...)
}

func (in *Inputs) validateFixture(found *problems) {
	f := in.Fixture
	if f.Create == nil {
		found.refuse(f.Root == "", "fixture.root", "is required", "name the folder that holds the one world, or set fixture.create")
		found.add("fixture.worldUid", plan.CheckUID(f.WorldUID))
		return
	}
	found.add("fixture.create", f.Create.Validate())
	found.refuse(f.Root != "" || f.WorldUID != "", "fixture.create", "a world to create has no root or worldUid yet", "keep either create, or root and worldUid")
	found.refuse(len(in.Mod.Arms) > 1 || in.Mod.Repeatability, "fixture.create", "serves one arm, since each would create another world",
		"create the world once, and name it with root and worldUid")
}

func (in *Inputs) validateFiles(found *problems) {
	staged := map[string]string{strings.ToLower(in.Mod.InstallAs): "mod.installAs"}
	for _, f := range in.files() {
		found.refuse(f.Path == "", f.Label+".file", "is required", "give the file's path")
		found.refuse(f.SHA256 != "" && !digest.IsSHA256(f.SHA256), f.Label+".sha256", "must be a SHA256 of 64 hex digits", "leave it empty, and vtlua check prints the file's")
		if name := filepath.Base(f.Path); f.Role != rolePatcher && f.Path != "" {
			other, taken := staged[strings.ToLower(name)]
			found.refuse(taken, f.Label, fmt.Sprintf("is staged as %s, and so is %s", name, other), "leave one out, or rename it; case does not tell names apart")
			staged[strings.ToLower(name)] = f.Label
		}
	}
}

func (in *Inputs) validateMod(found *problems) {
	mod := in.Mod
	if in.NoMod {
		for _, field := range []struct {
			name string
			set  bool
		}{{"mod", mod.InstallAs != "" || len(mod.Arms) > 0 || mod.Repeatability}, {"plugins", len(in.Plugins) > 0}, {"patchers", len(in.Patchers) > 0},
			{"optionalReferences", len(in.OptionalReferences) > 0}, {"probe", in.Probe != nil}} {
			found.refuse(field.set, field.name, "a noMod control loads only ValheimCLI", "leave out "+field.name+", or noMod")
		}
		return
	}
	found.refuse(!isFileName(mod.InstallAs, ".dll"), "mod.installAs", "must be a file name that ends in .dll, without a folder", "give the name that every arm has in BepInEx/plugins")
	found.refuse(len(mod.Arms) == 0, "mod.arms", "names no build", "add a parent and a candidate, each with its file and sha256")
	names, hashes := map[string]bool{}, map[string]string{}
	for _, arm := range mod.Arms {
		name, hash := strings.ToLower(arm.Name), strings.ToLower(arm.SHA256)
		found.refuse(!plan.IsToken(name), arm.field, fmt.Sprintf("%q cannot name an arm and its folder", arm.Name), tokenFix)
		found.refuse(name != "" && names[name], arm.field, fmt.Sprintf("%q names two arms, ignoring case", arm.Name), "name each arm once")
		found.refuse(arm.File == "", arm.field+".file", "is required", "give the build's path")
		found.refuse(!digest.IsSHA256(hash), arm.field+".sha256", "must be a SHA256 of 64 hex digits", "copy it from `vtlua inspect` of that commit's build")
		found.refuse(arm.Commit != nil && (*arm.Commit == "" || strings.ContainsFunc(*arm.Commit, unicode.IsSpace)),
			arm.field+".commit", "must be one word", "give the commit's hash, or leave it out")
		other, same := hashes[hash]
		found.refuse(same && digest.IsSHA256(hash) && !mod.Repeatability, arm.field, "is the same build as "+other,
			"rebuild one of them, or set mod.repeatability to run one build twice")
		names[name], hashes[hash] = true, arm.field
	}
}
