// Package inspect says what a DLL, a world, a log or an install holds. It only
// reads, and tells the four apart by their names and first bytes.
package inspect

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/logs"
	"vtlua/host/machine"
	"vtlua/host/machine/modmanager"
)

// Result is an *Assembly, a *Package, a *WorldSummary, a *Log or an *Install. It marshals as the
// object that `inspect --json` prints.
type Result interface {
	// Text is the readable form: whole lines that are safe on a terminal.
	Text() string
}

const accepted = "name a .NET DLL, a mod's zip, a world (its .fwl2 or .fwl file, or its folder), a BepInEx or Unity log, or the game's folder"

// Path inspects a file or a folder.
func Path(ctx context.Context, path string) (Result, error) {
	if err := decode.CheckPath(path); err != nil {
		return nil, err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, refuse(path, "no such file or folder")
	case err != nil:
		return nil, refuse(path, "cannot be read: %w", errors.Unwrap(err))
	case info.IsDir():
		return folder(path)
	case !info.Mode().IsRegular():
		return nil, refuse(path, "neither a file nor a folder")
	}
	head, err := firstBytes(path)
	if err != nil {
		return nil, refuse(path, "cannot be read: %w", errors.Unwrap(err))
	}
	// Without the suffixes of Meadow.fwl.old, _main.1.fwl2 and LogOutput.log.1.
	name := strings.ToLower(filepath.Base(path))
	extension := filepath.Ext(strings.TrimSuffix(strings.TrimRight(name, ".0123456789"), ".old"))
	switch {
	case modmanager.IsZip(path):
		return readPackage(path)
	case extension == ".fwl":
		return worldFile(path)
	case slices.Contains([]string{".dll", ".so", ".dylib"}, extension) || bytes.HasPrefix(head, []byte("MZ")):
		return readAssembly(path)
	case extension == ".db" || extension == ".chunks" || extension == ".chunk":
		return nil, fault.At(path, fault.New(fault.Invalid, "a world's contents, which vtlua does not read").WithFix("name the .fwl2 or .fwl file beside it"))
	case isLog(extension, head):
		return scanLog(ctx, path)
	}
	return nil, refuse(path, "not a DLL, a world or a log")
}

// logLine is how BepInEx or the game begins a line.
const logLine = `(?m)^` + logs.LinePrefix + `(\[(Info|Message|Warning|Error|Fatal|Debug) *:[^\]\n]*\]|\d\d/\d\d/\d{4} \d\d:\d\d:\d\d:|Mono path\[0\])`

func isLog(extension string, head []byte) bool {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	return regexp.MustCompile(logLine).Match(text) || extension == ".log" && bytes.IndexByte(text, 0) < 0
}

func folder(dir string) (Result, error) {
	if len(machine.Layouts(dir)) > 0 || strings.EqualFold(filepath.Ext(filepath.Clean(dir)), ".app") {
		return readInstall(dir)
	}
	// Look only where a world could be: the folder may be someone's whole home.
	for _, pattern := range []string{"worlds_local", "*.fwl", "_main.*", "*/_main.*"} {
		if found, _ := fs.Glob(os.DirFS(dir), pattern); len(found) > 0 {
			return worldFolder(dir)
		}
	}
	return nil, refuse(dir, "holds neither a world nor a Valheim executable")
}

func firstBytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, 16<<10))
}

func refuse(path, format string, args ...any) error {
	return fault.At(path, fault.New(fault.Invalid, format, args...).WithFix(accepted))
}

// list keeps an empty list from becoming null in JSON.
func list[T any](items []T) []T { return append([]T{}, items...) }

// optional makes empty text null in JSON.
func optional(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}
