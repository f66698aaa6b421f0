package valheimtesting

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/formats/logs"
)

// isFileName reports whether name has no folder, and this extension in any case.
func isFileName(name, extension string) bool {
	return !strings.ContainsAny(name, `/\:`) && len(name) > len(extension) && strings.EqualFold(filepath.Ext(name), extension)
}

func (in *Regression) validate() (err error) {
	var found fault.Problems
	found.Refuse(!spec.IsToken(in.Name), "name", "must name the regression in one word", spec.TokenFix)
	for _, problem := range fault.Split(in.Client.game.ValidateGiven()) {
		e := *fault.From(problem)
		e.Where = "client." + strings.NewReplacer("launch_arguments", "launchArguments", "_seconds", "Seconds").Replace(e.Where)
		found = append(found, &e)
	}
	in.validateFixture(&found)
	found.Refuse(in.CLI.Manifest == "", "cli.manifest", "is required", "name the cli-manifest.json that came with cli.core")
	in.validateFiles(&found)
	in.validateMod(&found)
	for _, name := range slices.Sorted(maps.Keys(in.Configs)) {
		found.Refuse(!isFileName(name, ".cfg"), "configs."+name, "must be a file name that ends in .cfg, without a folder", "use the name that it has in BepInEx/config")
		found.Refuse(in.Configs[name] == "", "configs."+name, "names no file", "give the config's path")
	}
	found.Add("", spec.CheckOptionalReferences("optionalReferences", in.OptionalReferences))
	if in.LogScan != nil {
		in.rules, err = logs.Compile(in.LogScan)
		found.Add("logScan", err)
	}
	if in.GamePins != nil {
		found.Add("gamePins", in.GamePins.Validate())
	}
	return found.Err()
}

func (in *Regression) validateFixture(found *fault.Problems) {
	f := in.Fixture
	if f.Create == nil {
		found.Refuse(f.Root == "", "fixture.root", "is required", "name the folder that holds the one world, or set fixture.create")
		found.Add("fixture.worldUid", spec.CheckUID(f.WorldUID))
		return
	}
	found.Add("fixture.create", f.Create.Validate())
	found.Refuse(f.Root != "" || f.WorldUID != "", "fixture.create", "a world to create has no root or worldUid yet", "keep either create, or root and worldUid")
	found.Refuse(len(in.Mod.Arms) > 1 || in.Mod.Repeatability, "fixture.create", "serves one arm, since each would create another world",
		"create the world once, and name it with root and worldUid")
}

func (in *Regression) validateFiles(found *fault.Problems) {
	staged := map[string]string{strings.ToLower(in.Mod.InstallAs): "mod.installAs"}
	for _, f := range in.files() {
		found.Refuse(f.Path == "", f.Label+".file", "is required", "give the file's path")
		found.Refuse(f.SHA256 != "" && !digest.IsSHA256(f.SHA256), f.Label+".sha256", "must be a SHA256 of 64 hex digits", "leave it empty, and vtlua check prints the file's")
		if name := filepath.Base(f.Path); f.Role != spec.RolePatcher && f.Path != "" {
			other, taken := staged[strings.ToLower(name)]
			found.Refuse(taken, f.Label, fmt.Sprintf("is staged as %s, and so is %s", name, other), "leave one out, or rename it; case does not tell names apart")
			staged[strings.ToLower(name)] = f.Label
		}
	}
}

func (in *Regression) validateMod(found *fault.Problems) {
	mod := in.Mod
	if in.NoMod {
		for _, field := range []struct {
			name string
			set  bool
		}{{"mod", mod.InstallAs != "" || len(mod.Arms) > 0 || mod.Repeatability}, {"plugins", len(in.Plugins) > 0}, {"patchers", len(in.Patchers) > 0},
			{"optionalReferences", len(in.OptionalReferences) > 0}, {"probe", in.Probe != nil}} {
			found.Refuse(field.set, field.name, "a noMod control loads only ValheimCLI", "leave out "+field.name+", or noMod")
		}
		return
	}
	found.Refuse(!isFileName(mod.InstallAs, ".dll"), "mod.installAs", "must be a file name that ends in .dll, without a folder", "give the name that every arm has in BepInEx/plugins")
	found.Refuse(len(mod.Arms) == 0, "mod.arms", "names no build", "add a parent and a candidate, each with its file and sha256")
	names, hashes := map[string]bool{}, map[string]string{}
	for _, arm := range mod.Arms {
		name, hash := strings.ToLower(arm.Name), strings.ToLower(arm.SHA256)
		found.Refuse(!spec.IsToken(name), arm.field, fmt.Sprintf("%q cannot name an arm and its folder", arm.Name), spec.TokenFix)
		found.Refuse(name != "" && names[name], arm.field, fmt.Sprintf("%q names two arms, ignoring case", arm.Name), "name each arm once")
		found.Refuse(arm.File == "", arm.field+".file", "is required", "give the build's path")
		found.Refuse(!digest.IsSHA256(hash), arm.field+".sha256", "must be a SHA256 of 64 hex digits", "copy it from `vtlua inspect` of that commit's build")
		found.Refuse(arm.Commit != nil && (*arm.Commit == "" || strings.ContainsFunc(*arm.Commit, unicode.IsSpace)),
			arm.field+".commit", "must be one word", "give the commit's hash, or leave it out")
		other, same := hashes[hash]
		found.Refuse(same && digest.IsSHA256(hash) && !mod.Repeatability, arm.field, "is the same build as "+other,
			"rebuild one of them, or set mod.repeatability to run one build twice")
		names[name], hashes[hash] = true, arm.field
	}
}
