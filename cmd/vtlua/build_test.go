package main

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/host/formats/logs"
	"vtlua/internal/fixture"
)

// fakeBuild stands in for a compiler. Mod.cs holds its orders, one a line:
//
//	copy FROM TO   as MSBuild does, only if TO is missing or differs
//	fail TEXT      print TEXT, and exit with 1
//	hang FILE      write a line to FILE, and never end
func fakeBuild() {
	orders, err := os.ReadFile("Mod.cs")
	for line := range strings.Lines(string(orders)) {
		words := strings.Fields(line)
		for i := range words {
			words[i] = os.ExpandEnv(words[i])
		}
		switch {
		case err != nil || len(words) == 0:
		case words[0] == "copy":
			var content []byte
			content, err = os.ReadFile(words[1])
			if old, _ := os.ReadFile(words[2]); err == nil && !bytes.Equal(old, content) {
				err = cmp.Or(os.MkdirAll(filepath.Dir(words[2]), 0o777), os.WriteFile(words[2], content, 0o666))
			}
		case words[0] == "fail":
			err = fmt.Errorf("%s", strings.Join(words[1:], " "))
		case words[0] == "hang":
			err = os.WriteFile(words[1], []byte("hanging\n"), 0o666)
			time.Sleep(time.Hour)
		}
	}
	if err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
}

var gitSettings = []string{"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=a", "GIT_AUTHOR_EMAIL=a@example.org", "GIT_COMMITTER_NAME=a", "GIT_COMMITTER_EMAIL=a@example.org"}

// buildable is a project whose test passes only on the marker example's candidate.
var buildable = fixture.Files{
	"vtlua.lua":  `return { mod = "bin/Marker.dll", build = { "fakebuild" }, sim = "sim.lua", sessions = { default = { server = {} } } }`,
	"sim.lua":    `return { ["example.marker"] = function(mod) mod.command("version", function() return "OK: " .. mod.version end) end }`,
	"a_spec.lua": `local game = require("vt.session").use(); it("is fixed", function() assert.is_nil(game.server:exec("version").text:find("OK: 1.0.0", 1, true)) end)`,
	".gitignore": "bin/\n.vtlua/\n",
}

// listing is every file under dir with its content and time, but for what the working tree's build and vtlua write.
func listing(dir string) (string, error) {
	var text strings.Builder
	err := filepath.Walk(dir, func(path string, info os.FileInfo, err error) error {
		if err != nil || info.Name() == "bin" || info.Name() == ".vtlua" {
			return cmp.Or(err, filepath.SkipDir)
		}
		if fmt.Fprintln(&text, path); !info.IsDir() {
			content, _ := os.ReadFile(path)
			fmt.Fprintf(&text, "  %v %q\n", info.ModTime(), content[:min(len(content), 2000)])
		}
		return nil
	})
	return text.String(), err
}

// These commands are for the scripts:
//
//	buildable DIR  put a project there that fakebuild builds
//	commit         commit all of this folder, in a new repository if it is in none; skips without git
//	listing DIR    print every file's name, time and content
func init() {
	scriptCommands["buildable"] = func(ts *testscript.TestScript, _ bool, args []string) {
		fixture.Write(ts.Value("test").(testing.TB), ts.MkAbs(args[0]), buildable)
	}
	scriptCommands["commit"] = func(ts *testscript.TestScript, _ bool, _ []string) {
		needGit(ts.Value("test").(testing.TB))
		for _, setting := range gitSettings {
			name, value, _ := strings.Cut(setting, "=")
			ts.Setenv(name, value)
		}
		for _, args := range commitAll {
			ts.Check(ts.Exec("git", args...))
		}
	}
	scriptCommands["listing"] = func(ts *testscript.TestScript, _ bool, args []string) {
		text, err := listing(ts.MkAbs(args[0]))
		ts.Check(err)
		fmt.Fprint(ts.Stdout(), text)
	}
}

var commitAll = [][]string{{"init", "-q"}, {"add", "-A"}, {"-c", "commit.gpgsign=false", "commit", "-qm", "a change"}}

func needGit(t testing.TB) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("it needs git")
	}
}

func TestAParentsBuildThatIsCutOffLeavesNothingBehind(t *testing.T) {
	needGit(t)
	for _, how := range []string{"interrupted", "killed", "killed before a real run", "killed, and the user builds"} {
		t.Run(how, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t)
			users := fixture.Write(t, filepath.Join(s.Dir, "users"), fixture.Files{"profile/BepInEx/plugins/Marker.dll": "the user's"})
			repository := fixture.Write(t, filepath.Join(users, "mod"), buildable, fixture.Files{"Mod.csproj": `<HintPath>..\Libs\A.dll</HintPath>`,
				"Mod.cs": "copy $MARKER/builds/parent/Marker.dll $MOD_DEPLOYPATH/Marker.dll\nhang $BEGUN"})
			for _, args := range commitAll {
				git := exec.Command("git", args...)
				git.Dir, git.Env = repository, append(os.Environ(), gitSettings...)
				fixture.Must(t, git.Run())
			}
			before, err := listing(users)
			fixture.Must(t, err)
			begun := logs.Follow(filepath.Join(s.Dir, "begun"))
			defer begun.Close()
			s.Env = append(s.Env, "BEGUN="+filepath.Join(s.Dir, "begun"), "MOD_DEPLOYPATH="+filepath.Join(users, "profile", "BepInEx", "plugins"))
			cmd := s.command(t.Context(), "regress", "--sim", "--parent-rev", "HEAD")
			cmd.Dir = repository
			inOwnTerminal(cmd)
			fixture.Must(t, cmd.Start())
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			_, err = begun.Wait(ctx, begun.Start(), func(logs.Line) bool { return true })
			fixture.Must(t, err)
			if how != "interrupted" {
				fixture.Must(t, cmd.Process.Kill())
				if _ = cmd.Wait(); how == "killed, and the user builds" {
					installed := filepath.Join(users, "profile", "BepInEx", "plugins", "Marker.dll")
					fixture.Must(t, cmp.Or(os.WriteFile(installed, []byte("newer"), 0o666), os.Chtimes(installed, time.Time{}, time.Now().Add(time.Hour))))
					defer func() {
						if now, _ := os.ReadFile(installed); string(now) != "newer" {
							t.Errorf("recovery made the user's newer build %q", now)
						}
					}()
				}
				// The build was real, so a user has no reason to think of --sim.
				s.Env = append(s.Env, "HOME="+s.Dir, "USERPROFILE="+s.Dir, "XDG_CONFIG_HOME=")
				next := []string{"recover"}
				if how == "killed before a real run" {
					other := fixture.Write(t, filepath.Join(s.Dir, "other"), buildable, fixture.Files{
						"Mod.cs": "copy $MARKER/builds/parent/Marker.dll bin/Marker.dll", "a_spec.lua": `it("needs no game", function() assert.is_true(true) end)`})
					next = []string{"test", "--build", other}
				}
				if output, code := s.run(t, next...); code != 0 || !strings.Contains(output, "killed") {
					t.Fatalf("%s exited with %d:\n%s", next[0], code, output)
				}
			} else {
				fixture.Must(t, pressCtrlC(cmd))
				if _ = cmd.Wait(); cmd.ProcessState.ExitCode() != 3 {
					t.Errorf("vtlua ended with %v", cmd.ProcessState)
				}
			}
			if after, _ := listing(users); after != before && how != "killed, and the user builds" {
				t.Errorf("before:\n%s\nafter:\n%s", before, after)
			}
		})
	}
}
