package stage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

func contentsOf(p *Profile) (names []string) {
	for name, s := range must(list(p.Dir, func(string) bool { return false })) {
		if !s.Folder {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestWhatEachSystemLinks(t *testing.T) {
	copied := []string{"BepInEx/config/BepInEx.cfg", cliConfig, "BepInEx/core/BepInEx.dll", "BepInEx/plugins/Mod.dll", cliDLL}
	for executable, c := range map[string]struct{ linked, more, leftOut []string }{
		"valheim_server.exe":                 {[]string{"UnityPlayer.dll", "valheim_server.exe", "valheim_server_Data/a"}, []string{"winhttp.dll"}, []string{"linux64", "version.dll"}},
		"valheim_server.x86_64":              {[]string{"linux64/b", "valheim_server.x86_64", "valheim_server_Data/a"}, nil, []string{"UnityPlayer.dll", "version.dll"}},
		"valheim.x86_64":                     {},
		"Valheim.app/Contents/MacOS/Valheim": {more: []string{"winhttp.dll"}},
	} {
		r := newRig(t)
		ok(files.RemoveAll(r.path("game")))
		r.given(tree{"game/" + executable: "", "game/valheim_server_Data/a": "", "game/linux64/b": "", "game/UnityPlayer.dll": "", "game/version.dll": ""})
		s, a := r.open()
		p := must(a.Profile(ctx, r.spec()))
		if got, want := contentsOf(p), slices.Sorted(slices.Values(slices.Concat(copied, c.linked, c.more))); !slices.Equal(got, want) || !slices.Equal(p.LeftOut, c.leftOut) {
			t.Errorf("%s: staged %v without %v, want %v without %v", executable, got, p.LeftOut, want, c.leftOut)
		}
		for _, name := range c.linked {
			if !os.SameFile(must(os.Stat(filepath.Join(p.Dir, name))), must(os.Stat(r.path("game/"+name)))) {
				t.Errorf("%s is a copy", name)
			}
		}
		if (p.Game == p.Dir) != (c.linked != nil) || p.Executable != filepath.Join(p.Game, executable) {
			t.Errorf("%s starts as %s", executable, p.Executable)
		}
		if outcome := must(p.Undo(ctx)); outcome.Source != Unchanged {
			t.Errorf("the install is %q", outcome.Source)
		}
		ok(s.Close(ctx))
		r.expectNoTrace()
	}
}

func TestAModFolderComesWholeWithNoFutureTime(t *testing.T) {
	r := newRig(t)
	r.given(tree{"mod/Assets/épée #1.png": "abc", "mod/.DS_Store": ""})
	ok(os.Chtimes(r.path("mod/Assets/épée #1.png"), time.Time{}, time.Now().Add(time.Hour)))
	_, a := r.open()
	spec := r.spec()
	spec.Name, spec.Files = "vt-prep/runtime", []File{{Role: "mod", Source: r.path("mod"), Target: Plugins + "/Mod"}}
	p := must(a.Profile(ctx, spec))
	want := Staged{
		"mod", Plugins + "/Mod/Assets/épée #1.png", r.path("mod/Assets/épée #1.png"),
		"ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "900150983cd24fb0d6963f7d28e17f72",
	}
	if !slices.Contains(p.Files, want) || len(p.Files) != 7 || must(os.Stat(filepath.Join(p.Dir, want.Path))).ModTime().After(time.Now()) {
		t.Errorf("staged %v", p.Files)
	}
	ok(p.Verify())
}

func TestAPlainPlanTakesTheInstallsModsButNotItsValheimCLI(t *testing.T) {
	r := newRig(t)
	r.given(tree{
		"game/BepInEx/plugins/a/Other.dll": "other", "game/BepInEx/plugins/a/VALHEIMCLI.dll": "old", "game/BepInEx/patchers/P.dll": "patcher",
		"game/BepInEx/plugins/Renamed.dll": string(must(os.ReadFile("../sim/stubs/valheimCLI.dll"))), "game/" + cliConfig: "Port = 1",
	})
	_, a := r.open()
	spec := r.spec()
	spec.Name, spec.Files, spec.InstallMods = "p", nil, true
	p := must(a.Profile(ctx, spec))
	r.expect(tree{
		"data/profiles/p/BepInEx/plugins/a/Other.dll": "other", "data/profiles/p/BepInEx/patchers/P.dll": "patcher", "data/profiles/p/" + loaderConfig: "settings" + neededLogging,
		"data/profiles/p/BepInEx/plugins/a/VALHEIMCLI.dll": "(missing)", "data/profiles/p/BepInEx/plugins/Renamed.dll": "(missing)",
		"data/profiles/p/" + cliConfig: "[Server]\nEnabled = true\nAllowOnServerClients = true\nPort = 5689\n",
	})
	standing := must(p.Expect("test.mod=abc\n"))
	config := must(install.Loader(p.Dir).CLIConfig())
	if config.Port != 5689 || !config.Strict || filepath.Join(p.Dir, Configs, config.ExpectationsFile) != standing {
		t.Errorf("the config reads as %+v", config)
	}
	r.expect(tree{"data/profiles/p/" + standingFile: "test.mod=abc\n"})
	ok(p.Verify())
}

const neededLogging = "\n## Set by vtlua, which has to read the whole log\n[Logging.Disk]\nWriteUnityLog = true\n"

func TestABepInExConfigGetsTheLoggingInAnyCaseAndEncoding(t *testing.T) {
	r := newRig(t)
	_, a := r.open()
	spec := r.spec()
	spec.Name, spec.Files = "p", []File{{Content: []byte("\xff\xfem\x00y\x00"), Target: Configs + "/bepinex.cfg"}}
	ok(must(a.Profile(ctx, spec)).Verify())
	r.expect(tree{"data/profiles/p/" + loaderConfig: "my" + neededLogging})
}

func TestASuppliedValheimCLIConfigIsNeverRewritten(t *testing.T) {
	r := newRig(t)
	_, a := r.open()
	spec := r.spec()
	spec.Name, spec.Loader, spec.Files = "p", "", []File{{Content: []byte("mine"), Target: cliConfig}}
	_, err := must(a.Profile(ctx, spec)).Expect("")
	r.refused(err, "was supplied, and is never rewritten")
	r.expect(tree{"data/profiles/p/" + cliConfig: "mine", "data/profiles/p/" + loaderConfig: "own settings" + neededLogging, "data/profiles/p/BepInEx/core/BepInEx.dll": "own loader"})
}

func TestProfileRefusals(t *testing.T) {
	r := newRig(t)
	r.given(tree{"elsewhere/taken/mine": "mine"})
	s, a := r.open()
	add := func(source, target string) func(*ProfileSpec) {
		return func(s *ProfileSpec) { s.Files = append(s.Files, File{Source: r.path(source), Target: target}) }
	}
	cases := map[string]func(*ProfileSpec){
		"would be staged as BepInEx/plugins/MOD.dll, and so would": add("cli/valheimCLI.dll", Plugins+"/MOD.dll"),
		"cannot be staged as BepInEx/plugins/No.dll":               add("No.dll", Plugins+"/No.dll"),
		"outside BepInEx's plugins":                                add("mod/Mod.dll", Plugins+"/../../valheim.exe"),
		"no file name on Windows":                                  add("mod/Mod.dll", Plugins+"/a?.dll"),
		"Mod.dll changed after it was pinned":                      func(s *ProfileSpec) { s.Files[0].SHA256 = "00" },
		"which a run must not change":                              func(s *ProfileSpec) { s.Runtime = r.path("game/runs") },
		"exists already":                                           func(s *ProfileSpec) { s.Runtime, s.Name = r.path("elsewhere"), "taken/runtime" },
		"cannot hard-link the game's files, and the game is never": func(*ProfileSpec) {
			link = func(string, string) error { return errors.New("cross-device link") }
		},
	}
	if os.Symlink(r.path("cli"), r.path("mod/linked")) == nil && files.Taken(r.path("mod/linked")) { // a privilege on Windows
		cases["is a link or a device"] = add("mod", Plugins+"/Mod")
	}
	for message, change := range cases {
		spec := r.spec()
		change(&spec)
		_, err := a.Profile(ctx, spec)
		link = os.Link
		r.refused(err, message)
	}
	ok(s.Close(ctx))
	r.expectNoTrace()
	r.expect(tree{"elsewhere/taken/mine": "mine"})
}

func TestConfigsAreVerifiedBeforeTheFirstLaunchOnly(t *testing.T) {
	r := newRig(t)
	_, a := r.open()
	p := must(a.Profile(ctx, r.spec()))
	tree{cliConfig: "rewritten", Plugins + "/cache.json": "", Plugins + "/._Mod.dll": ""}.write(p.Dir)
	r.refused(p.Verify(), "changed "+cliConfig+"; added BepInEx/plugins/cache.json\n")
	must(r.start(a, p.Dir, script{}).Undo(ctx))
	ok(p.Verify())
	tree{Plugins + "/Mod.dll": "MOD", Patchers + "/New.dll": ""}.write(p.Dir)
	ok(os.Remove(filepath.Join(p.Dir, cliDLL)))
	r.refused(p.Verify(), "changed BepInEx/plugins/Mod.dll; missing "+cliDLL+"\n")
}

func TestAReadOnlyGameFileKeepsItsMode(t *testing.T) {
	r := newRig(t)
	ok(os.Chmod(r.path("game/UnityPlayer.dll"), 0o444))
	before := r.state()["game/UnityPlayer.dll"]
	s, a := r.open()
	must(a.Profile(ctx, r.spec()))
	// Wine cannot remove such a link without changing it, and then the profile must stay.
	if err := s.Close(ctx); err != nil && (runtime.GOOS != "windows" || !strings.Contains(err.Error(), "remove the read-only file")) {
		t.Error(err)
	}
	if after := r.state()["game/UnityPlayer.dll"]; after != before {
		t.Errorf("%q became %q", before, after)
	}
}

func TestSourceVerdicts(t *testing.T) {
	for name, c := range map[string]struct {
		writes  tree
		system  machine.OS
		playing bool
		verdict Verdict
	}{
		"the preloader crashes":       {tree{"game/preloader_1.log": "x"}, machine.Linux, false, Restored},
		"not the profile's preloader": {tree{"game/preloader_1.log": "x"}, machine.Windows, false, SourceFailed},
		"the author's build deploys":  {tree{"game/BepInEx/plugins/Mod.dll": "x"}, machine.Windows, false, Unchanged},
		"Steam updates":               {tree{"game/valheim.exe": "newer", "game/new.dll": "x"}, machine.Windows, false, SourceFailed},
		"Steam only adds an assembly": {tree{"game/valheim_Data/Managed/assembly_new.dll": "x"}, machine.Linux, false, SourceFailed},
		"the user has played":         {tree{"game/BepInEx/LogOutput.log": "x"}, machine.Linux, false, SourceFailed},
		"the user's own game is open": {tree{"game/preloader_1.log": "x"}, machine.Linux, true, SourceFailed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			_, a := r.open()
			spec := r.spec()
			spec.Install.OS = c.system
			p := must(a.Profile(ctx, spec))
			game := r.start(a, p.Dir, script{AtStart: c.writes})
			outcome, err := p.Undo(ctx)
			r.refused(err, "the client is not proven to have stopped")
			if outcome.Source != Unknown {
				t.Errorf("with the game running, the install is %q", outcome.Source)
			}
			must(game.Undo(ctx))
			if c.playing {
				r.games = []machine.Game{{Executable: r.path("game/valheim.exe")}}
			}
			if outcome, err = p.Undo(ctx); outcome.Source != c.verdict || (err != nil) != (c.verdict == SourceFailed) || files.Taken(p.Dir) {
				t.Errorf("the install is %q, %v", outcome.Source, err)
			}
			if c.verdict == Restored {
				c.writes = tree{"game/preloader_1.log": "(missing)", "out/source-changes/added/preloader_1.log": "x"}
			}
			r.expect(c.writes)
		})
	}
}

// Staging and undoing a 4 GB install of 2,000 files, beside hashing it once.
func BenchmarkProfile(b *testing.B) {
	r := &rig{root: b.TempDir()}
	tree{"game/valheim.exe": "", "cli/valheimCLI.dll": "", "mod/Mod.dll": ""}.write(r.root)
	var assets []string
	for i := range 2000 {
		name := fmt.Sprintf("game/valheim_Data/%d/%d", i%20, i)
		tree{name: ""}.write(r.root)
		ok(os.Truncate(r.path(name), 2<<20))
		assets = append(assets, r.path(name))
	}
	b.Run("stage", func(b *testing.B) {
		for b.Loop() {
			s, a := r.open()
			must(a.Profile(ctx, r.spec()))
			ok(s.Close(ctx))
		}
	})
	b.Run("hash", func(b *testing.B) {
		for b.Loop() {
			for _, asset := range assets {
				hasHash(asset, "")
			}
		}
	})
}
