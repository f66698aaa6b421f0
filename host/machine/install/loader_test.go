package install

import (
	"slices"
	"strings"
	"testing"

	"vtlua/host/machine"
	"vtlua/internal/fixture"
)

const ini3 = "[UnityDoorstop]\nenabled=true\ntargetAssembly=BepInEx\\core\\BepInEx.Preloader.dll\n"

func wide(text string) string { return strings.Join(strings.Split(text, ""), "\x00") + "\x00" }

func TestLoaderChecks(t *testing.T) {
	const getIt = " ... vtlua setup --loader ... thunderstore.io"
	ini := func(old, new string) tree { return tree{iniFile: strings.Replace(fixture.Ini, old, new, 1)} }
	for name, c := range map[string]struct {
		build  string
		change tree
		want   []string
	}{
		"no proxy":         {"windows client", tree{proxyFile: fixture.Gone, preloader: fixture.Gone}, []string{"for Windows: it lacks " + preloader + ", winhttp.dll" + getIt}},
		"no library":       {"linux server", tree{"doorstop_libs/libdoorstop_x64.so": fixture.Gone}, []string{"lacks doorstop_libs/libdoorstop_x64.so" + getIt}},
		"no dylib":         {"macos client", tree{macLibraries[0]: fixture.Gone}, []string{"libdoorstop_x64.dylib or libdoorstop.dylib"}},
		"nested core":      {"linux client", tree{"BepInEx/core/core/BepInEx.dll": ""}, []string{"inside itself"}},
		"linux skips ini":  {"linux client", ini("true", "false"), nil},
		"doorstop 3":       {"windows client", tree{proxyFile: "MZ" + wide("targetAssembly"), iniFile: ini3}, nil},
		"3 beside both":    {"windows client", tree{proxyFile: "targetAssembly", iniFile: ini3 + fixture.Ini}, nil},
		"any case, UTF-16": {"windows client", tree{iniFile: "\xff\xfe" + wide("[general]\n;enabled=false\nENABLED=True\nTarget_Assembly=./bepinex/core/bepinex.preloader.dll")}, nil},
		"disabled":         {"windows client", ini("true", "false"), []string{"does not enable Doorstop"}},
		"other target":     {"windows client", ini("=BepInEx", `=C:\r2modman\BepInEx`), []string{"does not point Doorstop at this folder's BepInEx"}},
		"empty ini":        {"windows client", tree{iniFile: ""}, []string{"does not enable", "does not point", "is Doorstop 4, but"}},
		"4 with 3's ini":   {"windows client", tree{iniFile: ini3}, []string{"is Doorstop 4, but doorstop_config.ini lacks its [General]" + getIt}},
		"4 beside both":    {"windows client", tree{iniFile: "[UnityDoorstop]\n" + fixture.Ini}, []string{"has Doorstop 3's [UnityDoorstop] section"}},
		"3 with 4's ini":   {"windows server", tree{proxyFile: "targetAssembly"}, []string{"is Doorstop 3, but"}},
		"unknown proxy":    {"windows client", tree{proxyFile: "MZ"}, []string{"not recognisable"}},
		"proxy of both":    {"windows client", tree{proxyFile: "targetAssembly target_assembly"}, []string{"not recognisable"}},
	} {
		t.Run(name, func(t *testing.T) {
			game := open(t, c.build, fixture.Loader(), c.change)
			fixture.Problems(t, Loader(game.Dir).Check(game, machine.X64), c.want...)
		})
	}
}

func TestDoorstopTargetMayBeAbsolute(t *testing.T) {
	game := open(t, "windows client", fixture.Loader())
	fixture.Write(t, game.Dir, tree{iniFile: strings.Replace(fixture.Ini, "=BepInEx", "="+game.Dir+`\BepInEx`, 1)})
	fixture.Problems(t, Loader(game.Dir).Check(game, machine.X64))
}

func TestMacSlices(t *testing.T) {
	const monoMod = coreDir + "/MonoMod.RuntimeDetour.dll"
	game := open(t, "macos client", fixture.Loader())
	loader := Loader(game.Dir)
	fixture.Problems(t, loader.Check(game, machine.ARM64), "no Doorstop library with an arm64 slice (it has: x64) ... Rosetta", "is missing, and arm64 needs its version 25")

	fixture.Write(t, game.Dir, tree{"libdoorstop.dylib": fixture.Universal, monoMod: fixture.Plain})
	fixture.Problems(t, loader.Check(game, machine.ARM64), "and arm64 needs 25 or later")
	fixture.Write(t, game.Dir, tree{monoMod: "@host/sim/stubs/MonoMod.RuntimeDetour.dll"})
	fixture.Problems(t, loader.Check(game, machine.ARM64))
	for architecture, want := range map[string]string{machine.X64: macLibraries[0], machine.ARM64: macLibraries[1]} {
		if got, err := loader.Library(architecture); got != loader.path(want) {
			t.Error(architecture, got, err)
		}
	}

	fixture.Write(t, game.Dir, tree{"valheim.app/Contents/MacOS/Valheim": fixture.ARM64})
	fixture.Problems(t, loader.Check(game, machine.X64), "has no x64 slice (it has: arm64)")
}

func TestMachOHeaders(t *testing.T) {
	pad := strings.Repeat("-", 28)
	for header, want := range map[string][]string{
		"\xca\xfe\xba\xbf\x00\x00\x00\x02\x01\x00\x00\x0c" + pad + "\x01\x00\x00\x07" + pad: {"arm64", "x64"},
		"\xca\xfe\xba\xbe\x00\x00\x00\x34" + strings.Repeat("\x01\x00\x00\x07", 300):        nil, // a Java class
		fixture.Universal[:30]: nil,
		"#!/bin/sh\n":          nil,
	} {
		if got := machOSlices([]byte(header)); !slices.Equal(got, want) {
			t.Errorf("%q: %v", header[:8], got)
		}
	}
}

func TestCLIConfigIsReadAsBepInExReadsIt(t *testing.T) {
	read := func(text string) CLIConfig {
		c, err := Loader(fixture.Dir(t, tree{configDir + "/" + CLIConfigFile: text})).CLIConfig()
		fixture.Must(t, err)
		return c
	}
	good := read("\xef\xbb\xbf[Server]\r\n## Port = 1\r\nPort = 1\r\nPort = 5700\r\nAllowOnServerClients = True\r\n")
	fixture.Problems(t, good.Check(5700, true))
	fixture.Problems(t, read(fixture.Gone).Check(5555, false))
	fixture.Problems(t, read("[Server]\nEnabled = false\nPort = 5700 # mine\nAllowOnServerClients = true # yes\n[server]\nAllowOnServerClients = true").Check(5700, true),
		"turns ValheimCLI's server off", "listen on port 5555, and the plan's port is 5700", "AllowOnServerClients = true")
}

func TestAConfigThatHidesLogLinesIsRefusedOrCompleted(t *testing.T) {
	const disk = "[Logging.Disk]\nWriteUnityLog = TRUE\n"
	for text, want := range map[string]string{
		disk:                     "",
		disk + "LogLevels = All": "",
		disk + "[Logging.Console]\nEnabled = false\nLogLevels = None": "",
		"":                                "[Logging.Disk] WriteUnityLog = true, or",
		disk + "Enabled = false":          "[Logging.Disk] Enabled = true, or",
		disk + "LogLevels = Error, Debug": "LogLevels = Fatal, Error, Warning, Message, Info, Debug, or",
		disk + "LogLevels = 3":            "LogLevels = Fatal, Error, Warning, Message, Info, or",
		disk + "[Logging]\nUnityLogListening = false": "[Logging] UnityLogListening = true, or",
		disk + "[Harmony.Logger]\nLogChannels = None": "[Harmony.Logger] LogChannels = Warn, Error, or",
	} {
		check := func(text string) error { return Loader(fixture.Dir(t, tree{LoaderConfig: text})).CheckLog() }
		completed := WithNeededLogging([]byte(text))
		if (completed == nil) != (want == "") {
			t.Errorf("%q became %q", text, completed)
		}
		if want == "" {
			fixture.Problems(t, check(text))
			continue
		}
		fixture.Problems(t, check(text), "keeps lines out of BepInEx's log ... "+want)
		fixture.Problems(t, check(string(completed)))
	}
}

func FuzzSettings(f *testing.F) {
	f.Add(fixture.Ini)
	f.Add(ini3 + "[Server]\nPort = 5\n[\n=\n]")
	f.Fuzz(func(t *testing.T, text string) {
		// Writing the settings out and reading them again changes nothing.
		settings := parseSettings(text)
		var again strings.Builder
		for _, s := range settings {
			if s.key == "" {
				again.WriteString("[" + s.section + "]\n")
			} else {
				again.WriteString(s.key + " = " + s.value + "\r\n")
			}
		}
		if got := parseSettings(again.String()); !slices.Equal(got, settings) {
			t.Errorf("%q became %q", settings, got)
		}
		parseConfig(text).cli("")
		_ = Loader("/game").checkIni(settings)
		_ = Loader("/game").checkPairing([]byte(text), settings)
	})
}

func FuzzMachO(f *testing.F) {
	f.Add([]byte(fixture.Universal))
	f.Add([]byte(fixture.X64))
	f.Fuzz(func(t *testing.T, header []byte) {
		if got := machOSlices(header); len(got) > maxSlices {
			t.Error(got)
		}
	})
}
