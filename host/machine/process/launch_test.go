package process

import (
	"reflect"
	"strings"
	"testing"

	"vtlua/host/machine"
)

func unixSpec(role machine.Role, system machine.OS) Spec {
	return Spec{Role: role, OS: system, Executable: "/g/game", Game: "/g", Loader: "/é l", Architecture: "x64", Doorstop: "/é l/libdoorstop.dylib"}
}

func TestEachSystemsLaunch(t *testing.T) {
	const oldTarget = "DOORSTOP_INVOKE_DLL_PATH=/é l/BepInEx/core/BepInEx.Preloader.dll"
	const target = "DOORSTOP_TARGET_ASSEMBLY=/é l/BepInEx/core/BepInEx.Preloader.dll"
	with := func(s Spec, change func(*Spec)) Spec {
		change(&s)
		return s
	}
	for name, c := range map[string]struct {
		spec                   Spec
		executable             string
		arguments, environment []string
	}{
		"Windows client": {
			Spec{
				Role: machine.Client, OS: machine.Windows, Executable: `D:\p\valheim.exe`, Game: `D:\p`, Loader: `d:\P`,
				Arguments: []string{"-windowed"}, LogFile: `D:\u.log`, Variables: map[string]string{"PATH": "new"}, Secrets: map[string]string{"PW": "s=1"},
				Inherited: []string{"Path=old", `=C:=C:\x`, "doorstop_disable=1", "Doorstop_Initialized=TRUE", ""},
			},
			`D:\p\valheim.exe`, []string{"-console", "-windowed", "-logFile", `D:\u.log`}, []string{`=C:=C:\x`, "PATH=new", "PW=s=1", "SteamAppId=892970"},
		},
		"Windows server with its own log and app id": {
			Spec{Role: machine.Server, OS: machine.Windows, Executable: "s.exe", Arguments: []string{"-logfile", "x"}, LogFile: "y", Inherited: []string{"STEAMAPPID=7"}},
			"s.exe", []string{"-logfile", "x"}, []string{"STEAMAPPID=7"},
		},
		"Linux client": {
			with(unixSpec(machine.Client, machine.Linux), func(s *Spec) {
				s.Arguments, s.Inherited = []string{"-CONSOLE"}, []string{"LD_PRELOAD=overlay.so", "LD_LIBRARY_PATH=", "DOORSTOP_ENABLED=0", "DOORSTOP_INITIALIZED=TRUE"}
			}),
			"/g/game", []string{"-CONSOLE"},
			[]string{"DOORSTOP_ENABLE=TRUE", "DOORSTOP_ENABLED=1", oldTarget, target, "LD_LIBRARY_PATH=/é l/doorstop_libs", "LD_PRELOAD=libdoorstop_x64.so:overlay.so", "SteamAppId=892970"},
		},
		"Linux server from a profile": {
			with(unixSpec(machine.Server, machine.Linux), func(s *Spec) { s.Inherited = []string{"LD_LIBRARY_PATH=/old", "LD_PRELOAD=old.so"} }),
			"/g/game", nil,
			[]string{"DOORSTOP_ENABLE=TRUE", "DOORSTOP_ENABLED=1", oldTarget, target, "LD_LIBRARY_PATH=/g/linux64:/é l/doorstop_libs", "LD_PRELOAD=libdoorstop_x64.so", "SteamAppId=892970"},
		},
		"Linux server in place": {
			with(unixSpec(machine.Server, machine.Linux), func(s *Spec) { s.InPlace, s.Inherited = true, []string{"LD_LIBRARY_PATH=/old"} }),
			"/g/game", nil,
			[]string{"DOORSTOP_ENABLE=TRUE", "DOORSTOP_ENABLED=1", oldTarget, target, "LD_LIBRARY_PATH=/g/linux64:/é l/doorstop_libs:/old", "LD_PRELOAD=libdoorstop_x64.so", "SteamAppId=892970"},
		},
		"macOS client": {
			with(unixSpec(machine.Client, machine.MacOS), func(s *Spec) { s.Inherited = []string{"DYLD_FRAMEWORK_PATH=/f"} }),
			"/usr/bin/arch", []string{"-x86_64", "-e", "DYLD_FRAMEWORK_PATH=/f", "-e", "DYLD_INSERT_LIBRARIES=/é l/libdoorstop.dylib", "/g/game", "-console"},
			[]string{"DOORSTOP_ENABLE=TRUE", "DOORSTOP_ENABLED=1", oldTarget, target, "SteamAppId=892970"},
		},
		"macOS server": {
			with(unixSpec(machine.Server, machine.MacOS), func(s *Spec) { s.Architecture, s.Arguments = "arm64", []string{"-batchmode"} }),
			"/usr/bin/arch", []string{"-arm64", "-e", "DYLD_INSERT_LIBRARIES=/é l/libdoorstop.dylib", "-e", "DYLD_LIBRARY_PATH=/g/valheim_server", "/g/game", "-batchmode"},
			[]string{"DOORSTOP_ENABLE=TRUE", "DOORSTOP_ENABLED=1", oldTarget, target, "SteamAppId=892970"},
		},
	} {
		got, err := Compose(c.spec)
		want := Launch{c.spec.Role, c.executable, c.arguments, c.environment, c.spec.Loader}
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s:\n got %q, %v\nwant %q", name, got, err, want)
		}
	}
}

func TestLaunchRefusals(t *testing.T) {
	for message, change := range map[string]func(*Spec){
		"the argument --Doorstop-enabled overrides the loader": func(s *Spec) { s.Arguments = []string{"--Doorstop-enabled"} },
		"cannot name -logFile":                                 func(s *Spec) { s.Arguments = []string{"-LOGFILE", "x"} },
		`"1A" is no name`:                                      func(s *Spec) { s.Variables = map[string]string{"1A": ""} },
		`"A=B" is no name`:                                     func(s *Spec) { s.Variables = map[string]string{"A=B": ""} },
		"the variable doorstop_disable overrides the loader":   func(s *Spec) { s.Variables = map[string]string{"doorstop_disable": "1"} },
		"the variable PW holds a line break":                   func(s *Spec) { s.Secrets = map[string]string{"PW": "hunter2\n"} },
		`/a;b holds ';'`:                                       func(s *Spec) { s.Loader = "/a;b" },
		`/a:b holds ':'`:                                       func(s *Spec) { s.OS, s.Game = machine.MacOS, "/a:b" },
		"the loader must lie beside the game":                  func(s *Spec) { s.OS = machine.Windows },
		`no Doorstop library for the slice "ppc"`:              func(s *Spec) { s.OS, s.Architecture = machine.MacOS, "ppc" },
	} {
		spec := unixSpec(machine.Client, machine.Linux)
		change(&spec)
		if _, err := Compose(spec); err == nil || !strings.Contains(err.Error(), message) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("got %v, want %q", err, message)
		}
	}
}
