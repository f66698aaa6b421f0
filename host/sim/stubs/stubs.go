// Package stubs holds the binary files of a simulated install: assemblies with
// the metadata that checks read, and libraries that stand for Doorstop.
package stubs

import (
	_ "embed"
	"encoding/binary"
)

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

// Empty libraries, which doorstop.sh links.
var (
	//go:embed doorstop.so
	LinuxDoorstop string
	//go:embed doorstop-x86_64.dylib
	intelDoorstop string
	//go:embed doorstop-arm64.dylib
	armDoorstop string
)

// MacDoorstop stands for libdoorstop.dylib: a universal library of both slices.
func MacDoorstop() string {
	const alignment = 14 // as a power of two
	slices := []string{intelDoorstop, armDoorstop}
	header, file := []uint32{0xcafebabe, uint32(len(slices))}, []byte{0}
	for _, slice := range slices {
		file = append(file, make([]byte, -len(file)&(1<<alignment-1))...)
		cpu, subtype := binary.LittleEndian.Uint32([]byte(slice[4:8])), binary.LittleEndian.Uint32([]byte(slice[8:12]))
		header = append(header, cpu, subtype, uint32(len(file)), uint32(len(slice)), alignment)
		file = append(file, slice...)
	}
	_, _ = binary.Encode(file, binary.BigEndian, header) // it fits before the first slice
	return string(file)
}
