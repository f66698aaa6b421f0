package regression

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/config/plan"
	"vtlua/host/formats/bepinex"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
	"vtlua/host/session"
	"vtlua/host/stage"
)

// The roles of staged files, as run-manifest.json names them.
const (
	roleMod     = "mod"
	rolePlugin  = "plugin"
	roleProbe   = "probe"
	rolePatcher = "patcher"
)

// controlArm is the one arm of inputs without a mod.
const controlArm = "control"

func (in *Inputs) input(role, field string, file decode.Path, sha256 string) session.Input {
	return session.Input{Role: role, SHA256: sha256,
		File: bepinex.File{Label: field, Shown: string(file), Path: file.In(in.Dir), Plugin: role != rolePlugin && role != rolePatcher}}
}

// files are the pinned inputs that all arms share, ValheimCLI first.
func (in *Inputs) files() []session.Input {
	all := []session.Input{in.input(stage.RoleCLI, "cli.core", in.CLI.Core.File, in.CLI.Core.SHA256)}
	for i, f := range in.Plugins {
		all = append(all, in.input(rolePlugin, fmt.Sprintf("plugins[%d]", i+1), f.File, f.SHA256))
	}
	if in.Probe != nil {
		all = append(all, in.input(roleProbe, "probe", in.Probe.File, in.Probe.SHA256))
	}
	for i, f := range in.Patchers {
		all = append(all, in.input(rolePatcher, fmt.Sprintf("patchers[%d]", i+1), f.File, f.SHA256))
	}
	return all
}

func (in *Inputs) builds() (all []*build) {
	if in.NoMod {
		return []*build{{name: controlArm}}
	}
	for _, arm := range in.Mod.Arms {
		b := &build{name: arm.Name, commit: arm.Commit, Input: in.input(roleMod, arm.field, arm.File, arm.SHA256)}
		b.InstallAs = in.Mod.InstallAs
		all = append(all, b)
	}
	return all
}

// on is m under the environments.json beside the inputs, if there is one.
func (in *Inputs) on(m *machine.Machine) *machine.Machine {
	own := *m
	if _, err := os.Stat(filepath.Join(in.Dir, "environments.json")); err == nil {
		own.Overrides.EnvironmentsDir = in.Dir
	}
	own.Overrides.Environment = cmp.Or(in.Environment, m.Overrides.Environment)
	return &own
}

// spec is the hosted session of one arm.
func (in *Inputs) spec(m *machine.Machine, b *build, runID string) session.Spec {
	files := in.files()
	mods := &session.Mods{CLI: files[0], Manifest: in.CLI.Manifest.In(in.Dir), Optional: in.OptionalReferences, Strict: true}
	for _, f := range files[1:] {
		if f.Role == rolePatcher {
			mods.Patchers = append(mods.Patchers, f)
		} else {
			mods.Plugins = append(mods.Plugins, f)
		}
	}
	if !in.NoMod {
		mods.Plugins = append(mods.Plugins, b.Input)
	}
	for _, name := range slices.Sorted(maps.Keys(in.Configs)) {
		config := in.input(stage.RoleConfig, "configs."+name, in.Configs[name], "")
		config.InstallAs = name
		mods.Configs = append(mods.Configs, config)
	}
	p, c := plan.NewClient(), in.Client
	p.Mode, p.Character, p.HostWorld = plan.Owned, c.Character, plan.NewHostWorld()
	p.LaunchArguments, p.Architecture, p.Environment = c.LaunchArguments, c.Architecture, c.Environment
	p.StartSeconds, p.JoinSeconds = c.StartSeconds, c.JoinSeconds
	p.HostWorld.Create = in.Fixture.Create
	return session.Spec{Machine: in.on(m), Enter: true,
		World: stage.World{Fixture: saves.PinnedDirectory{Source: decode.Path(in.Fixture.Root.In(in.Dir))}, UID: in.Fixture.WorldUID},
		Client: &session.Side{Client: &p, Mods: mods, Rules: in.rules, Store: c.CharacterStore.In(in.Dir),
			Profile: "vt-prep-regression-" + in.Name + "-" + runID + "/runtime"}}
}

// Check finds every problem of every arm that shows without staging or starting
// anything. Staging makes the same checks.
func (in *Inputs) Check(ctx context.Context, m *machine.Machine) error {
	return in.check(ctx, m, in.builds())
}

func (in *Inputs) check(ctx context.Context, m *machine.Machine, builds []*build) error {
	var found problems
	if root := in.Fixture.Root.In(in.Dir); root != "" {
		world, err := saves.Discover(root)
		if found.add("fixture.root", err); err == nil {
			found.add("fixture.worldUid", world.CheckUID(in.Fixture.WorldUID))
		}
	}
	worldIsSound := errors.Join(found...) == nil
	for _, f := range in.files() {
		found.add(f.Label, checkHash(f, "pin that hash once you know that it is the intended file"))
	}
	for _, b := range builds {
		found.add(b.Label, checkHash(b.Input, "it is another build than the arm's: build that commit again, or pin this hash"))
	}
	found.add("", identifyAll(ctx, builds))
	found.add("cli.core", in.checkCLI())
	_, manifestErr := install.ReadManifest(in.CLI.Manifest.In(in.Dir))
	found.add("cli.manifest", manifestErr)
	for _, b := range builds {
		spec := in.spec(m, b, "check")
		// What has been refused under its own field is not refused again.
		if !worldIsSound {
			spec.World = stage.World{}
		}
		if manifestErr != nil {
			spec.Client.Mods.Manifest = ""
		}
		found.add("", session.Check(ctx, m, spec, false))
	}
	found.add("gamePins", in.checkGame(ctx, in.on(m)))
	found.add("client.character", in.checkCharacter(m))
	return session.Distinct(found...)
}

// checkHash leaves a missing file to the metadata check, which says more of it.
func checkHash(f session.Input, fix string) error {
	if info, err := os.Stat(f.Path); err == nil && info.IsDir() {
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

func (in *Inputs) checkCLI() error {
	read, _ := bepinex.Read(in.CLI.Core.File.In(in.Dir)) // the metadata check reports one that cannot be read
	if read == nil || slices.ContainsFunc(read.Plugins, func(p bepinex.Plugin) bool { return p.GUID == install.CLIGUID }) {
		return nil
	}
	return fault.New(fault.Refused, "%s does not declare %s", in.CLI.Core.File, install.CLIGUID).WithFix("name ValheimCLI's %s", install.CLIFile)
}

func (in *Inputs) checkGame(ctx context.Context, m *machine.Machine) error {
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

func (in *Inputs) checkCharacter(m *machine.Machine) (err error) {
	if store := in.Client.CharacterStore.In(in.Dir); store != "" {
		_, err = saves.StoredCharacter(store, in.Client.Character)
	} else {
		_, err = stage.LocalCharacter(m, in.Client.Character)
	}
	return err
}
