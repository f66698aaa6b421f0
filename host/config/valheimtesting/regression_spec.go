package valheimtesting

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/stage"
)

// controlArm is the one arm of inputs without a mod.
const controlArm = "control"

func (in *Regression) input(role, field string, file decode.Path, sha256 string) spec.Input {
	return spec.Input{Role: role, SHA256: sha256,
		File: bepinex.File{Label: field, Shown: string(file), Path: file.In(in.Dir), Plugin: role != spec.RolePlugin && role != spec.RolePatcher}}
}

// files are the pinned inputs that all arms share, ValheimCLI first.
func (in *Regression) files() []spec.Input {
	all := []spec.Input{in.input(stage.RoleCLI, "cli.core", in.CLI.Core.File, in.CLI.Core.SHA256)}
	for i, f := range in.Plugins {
		all = append(all, in.input(spec.RolePlugin, fmt.Sprintf("plugins[%d]", i+1), f.File, f.SHA256))
	}
	if in.Probe != nil {
		all = append(all, in.input(spec.RoleProbe, "probe", in.Probe.File, in.Probe.SHA256))
	}
	for i, f := range in.Patchers {
		all = append(all, in.input(spec.RolePatcher, fmt.Sprintf("patchers[%d]", i+1), f.File, f.SHA256))
	}
	return all
}

// Builds are the arms in their order. Inputs without a mod have one, without a file.
func (in *Regression) Builds() (all []spec.Build) {
	if in.NoMod {
		return []spec.Build{{Arm: controlArm}}
	}
	for _, arm := range in.Mod.Arms {
		b := spec.Build{Arm: arm.Name, Commit: arm.Commit, Input: in.input(spec.RoleMod, arm.field, arm.File, arm.SHA256)}
		b.InstallAs = in.Mod.InstallAs
		all = append(all, b)
	}
	return all
}

// Session is the hosted session of one build.
func (in *Regression) Session(b spec.Build, runID string) *spec.Session {
	listed := in.files()
	mods := &spec.Mods{CLI: listed[0], Manifest: in.CLI.Manifest.In(in.Dir), Optional: in.OptionalReferences, Strict: true}
	for _, f := range listed[1:] {
		if f.Role == spec.RolePatcher {
			mods.Patchers = append(mods.Patchers, f)
		} else {
			mods.Plugins = append(mods.Plugins, f)
		}
	}
	if !in.NoMod {
		mods.Plugins = append(mods.Plugins, b.Input)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Configs)) {
		config := in.input(spec.RoleConfig, "configs."+name, in.Configs[name], "")
		config.InstallAs = name
		mods.Configs = append(mods.Configs, config)
	}
	g := in.Client.game.Copy()
	g.Mods, g.Rules, g.Enter, g.CharacterStore = mods, in.rules, true, in.Client.store.In(in.Dir)
	g.HostWorld, g.Profile = spec.NewHostWorld(), "vt-prep-regression-"+in.Name+"-"+runID+"/runtime"
	g.HostWorld.Create, g.EnvironmentName = in.Fixture.Create, in.Environment
	if files.Exists(filepath.Join(in.Dir, "environments.json")) {
		g.EnvironmentsDir = in.Dir
	}
	s := spec.Of(g)
	s.World = spec.World{Fixture: saves.PinnedDirectory{Source: decode.Path(in.Fixture.Root.In(in.Dir))}, UID: in.Fixture.WorldUID}
	return s
}

// Check finds what is not as the inputs pinned it. checkSession adds the checks that every session gets.
func (in *Regression) Check(ctx context.Context, m *machine.Machine, checkSession func(*spec.Session) error) error {
	builds := in.Builds()
	var found fault.Problems
	if root := in.Fixture.Root.In(in.Dir); root != "" {
		world, err := saves.Discover(root)
		if found.Add("fixture.root", err); err == nil {
			found.Add("fixture.worldUid", world.CheckUID(in.Fixture.WorldUID))
		}
	}
	worldIsSound := found.Err() == nil
	for _, f := range in.files() {
		found.Add(f.Label, checkHash(f, "pin that hash once you know that it is the intended file"))
	}
	for _, b := range builds {
		found.Add(b.Label, checkHash(b.Input, "it is another build than the arm's: build that commit again, or pin this hash"))
	}
	found.Add("cli.core", in.checkCLI())
	_, manifestErr := install.ReadManifest(in.CLI.Manifest.In(in.Dir))
	found.Add("cli.manifest", manifestErr)
	for _, b := range builds {
		s := in.Session(b, "check")
		// What has been refused under its own field is not refused again.
		if !worldIsSound {
			s.World = spec.World{}
		}
		if manifestErr != nil {
			s.Games[0].Mods.Manifest = ""
		}
		found.Add("", checkSession(s))
	}
	found.Add("gamePins", in.checkGame(ctx, in.Session(builds[0], "check").Games[0].On(m)))
	found.Add("client.character", in.checkCharacter(m))
	return fault.Distinct(found...)
}

// checkHash leaves a missing file to the metadata check, which says more of it.
func checkHash(f spec.Input, fix string) error {
	if files.IsDir(f.Path) {
		return fault.New(fault.Refused, "%s is a folder, and only a file has a SHA256", f.Shown).WithFix("name the DLL")
	}
	switch sum, _ := digest.SHA256(f.Path); {
	case sum == "" || strings.EqualFold(sum, f.SHA256):
		return nil
	case f.SHA256 == "":
		return fault.New(fault.Refused, "has no sha256; that of %s is %s", f.Shown, sum).WithFix("%s", fix)
	default:
		return fault.New(fault.Refused, "%s has the SHA256 %s, not the pinned %s", f.Shown, sum, strings.ToLower(f.SHA256)).WithFix("%s", fix)
	}
}

func (in *Regression) checkCLI() error {
	read, _ := bepinex.Read(in.CLI.Core.File.In(in.Dir)) // the metadata check reports one that cannot be read
	if read == nil || slices.ContainsFunc(read.Plugins, func(p bepinex.Plugin) bool { return p.GUID == install.CLIGUID }) {
		return nil
	}
	return fault.New(fault.Refused, "%s does not declare %s", in.CLI.Core.File, install.CLIGUID).WithFix("name ValheimCLI's %s", install.CLIFile)
}

func (in *Regression) checkGame(ctx context.Context, m *machine.Machine) error {
	if in.GamePins == nil {
		return nil
	}
	env, _ := m.Environment(ctx, machine.Client) // the session's check reports a missing game
	if env.Install == "" {
		return nil
	}
	found, err := install.PinsOf(env.Install, cmp.Or(env.Loader, env.Install))
	if err != nil {
		return err
	}
	found.Patchers = in.GamePins.Patchers // the install's own are never staged
	return in.GamePins.Match(found)
}

func (in *Regression) checkCharacter(m *machine.Machine) (err error) {
	if store := in.Client.store.In(in.Dir); store != "" {
		_, err = saves.StoredCharacter(store, in.Client.game.Character)
	} else {
		_, err = stage.LocalCharacter(m, in.Client.game.Character)
	}
	return err
}
