// Package stubs holds the DLLs of the simulated install whose metadata vtlua
// reads. They declare names and versions and do nothing; tools/dlls builds them.
package stubs

import _ "embed"

// ValheimCLI declares the plugin valheimCLI.valheimCLI 1.1.0.
//
//go:embed valheimCLI.dll
var ValheimCLI []byte

// BepInEx is BepInEx.dll 5.4.23.5.
//
//go:embed BepInEx.dll
var BepInEx []byte

// AssemblyValheim is assembly_valheim.dll, with network version 40.
//
//go:embed assembly_valheim.dll
var AssemblyValheim []byte

// RuntimeDetour is MonoMod.RuntimeDetour.dll 25, which runs on Apple Silicon.
//
//go:embed MonoMod.RuntimeDetour.dll
var RuntimeDetour []byte
