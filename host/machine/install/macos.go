package install

import (
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine"
)

// CheckSlice refuses a macOS game and loader that cannot run as architecture.
// The system never falls back to another slice, and a library without the
// game's slice is not loaded.
func (l Loader) CheckSlice(game *Install, architecture string) error {
	var problems []error
	if has := fileSlices(game.Executable); !slices.Contains(has, architecture) {
		problems = append(problems, fault.Refuse(game.Executable, "has no %s slice (it has: %s)", architecture, listOrNone(has)).
			WithFix("set architecture to a slice that it has, or update the game"))
	}
	_, err := l.Library(architecture)
	problems = append(problems, err)
	if architecture == machine.ARM64 {
		problems = append(problems, l.checkNativeCore())
	}
	return errors.Join(problems...)
}

const nativeFix = "set a client's architecture to \"x64\" to run under Rosetta, or name a native loader (github.com/Relokk1/valheim-native-arm64) as loaderPackage in environments.json"

// Library is the full path of the Doorstop library that a macOS launch as
// architecture inserts.
func (l Loader) Library(architecture string) (string, error) {
	var has []string
	for _, name := range macLibraries {
		own := fileSlices(l.path(name))
		if slices.Contains(own, architecture) {
			return l.path(name), nil
		}
		has = append(has, own...)
	}
	fix := GetLoader
	if architecture == machine.ARM64 {
		fix = nativeFix
	}
	return "", fault.Refuse(string(l), "has no Doorstop library with an %s slice (it has: %s)", architecture, listOrNone(has)).WithFix("%s", fix)
}

func listOrNone(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	return strings.Join(names, ", ")
}

const maxSlices = 16

// fileSlices lists a Mach-O file's slices; any other file has none.
func fileSlices(path string) []string {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	header := make([]byte, 8+maxSlices*32)
	n, _ := io.ReadFull(file, header) // a short header is judged as it is
	return machOSlices(header[:n])
}

// machOSlices reads the header alone; debug/macho knows no 64-bit fat files and
// loads every symbol table.
func machOSlices(header []byte) []string {
	if len(header) < 8 {
		return nil
	}
	var cpus []uint32
	entry, fat := map[uint32]int{0xCAFEBABE: 20, 0xCAFEBABF: 32}[binary.BigEndian.Uint32(header)]
	if count := binary.BigEndian.Uint32(header[4:]); fat && count <= maxSlices && len(header) >= 8+int(count)*entry {
		for i := range int(count) {
			cpus = append(cpus, binary.BigEndian.Uint32(header[8+i*entry:]))
		}
	} else if binary.LittleEndian.Uint32(header) == 0xFEEDFACF {
		cpus = append(cpus, binary.LittleEndian.Uint32(header[4:]))
	}
	var names []string
	for _, cpu := range cpus {
		if name, known := (map[uint32]string{0x01000007: machine.X64, 0x0100000C: machine.ARM64})[cpu]; known {
			names = append(names, name)
		}
	}
	return names
}

// checkNativeCore refuses a MonoMod that cannot patch arm64 code.
func (l Loader) checkNativeCore() error {
	const oldest = 25
	path := l.path(coreDir + "/MonoMod.RuntimeDetour.dll")
	if !files.IsFile(path) {
		return fault.Refuse(path, "is missing, and arm64 needs its version %d or later", oldest).WithFix(nativeFix)
	}
	monoMod, err := bepinex.Read(path)
	if err == nil && monoMod.Version[0] < oldest {
		return fault.Refuse(path, "is version %s, and arm64 needs %d or later", monoMod.Version, oldest).WithFix(nativeFix)
	}
	return err
}
