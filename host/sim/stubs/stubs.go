// Package stubs holds the binary files of a simulated install: assemblies with
// the metadata that checks read, and libraries that stand for Doorstop.
package stubs

import _ "embed"

// The assemblies, which `go generate` builds from tools/dlls.
var (
	//go:embed BepInEx.dll
	BepInEx string
	//go:embed MonoMod.RuntimeDetour.dll
	RuntimeDetour string
	//go:embed assembly_valheim.dll
	Valheim string
	//go:embed valheimCLI.dll
	ValheimCLI string
)

// WindowsDoorstop stands for winhttp.dll of Doorstop 4, which is known by the
// name of the setting that it reads.
const WindowsDoorstop = "MZ\x00simulated Doorstop\x00target_assembly\x00"

// LinuxDoorstop stands for libdoorstop_x64.so.
const LinuxDoorstop = "\x7fELF simulated Doorstop\n"

// MacDoorstop stands for libdoorstop.dylib, with an x86_64 and an arm64 slice.
const MacDoorstop = "\xca\xfe\xba\xbe\x00\x00\x00\x02\x01\x00\x00\x070123456789abcdef\x01\x00\x00\x0c0123456789abcdef"
