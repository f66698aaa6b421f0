package evidence

import (
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxNameBytes = 100 // the game, which writes some of these files, cannot pass Windows' 260 characters
	maxExtension = 12
	maxDepth     = 6
)

// NewRunID is unique, sorts by time and is a safe file name.
func NewRunID() string {
	return time.Now().UTC().Format("20060102-150405-") + strings.ToLower(rand.Text()[:6])
}

// Name makes any text, such as a test's name, one file name that every system
// accepts. Unlike in the names that a Folder takes, "/" makes no sub-folder.
func Name(text string) string {
	name := strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) || r == unicode.ReplacementChar || strings.ContainsRune(`<>:"/\|?*`, r) {
			return '_'
		}
		return r
	}, norm.NFC.String(text))
	if len(name) > maxNameBytes {
		ext := extension(name)
		name = strings.ToValidUTF8(name[:maxNameBytes-len(ext)], "") + ext
	}
	name = strings.TrimLeft(strings.TrimRight(name, ". "), " ")
	if name == "" || isDevice(name) {
		return Name("_" + name)
	}
	return name
}

// isDevice reports whether Windows opens a device under this name, which it
// does whatever the extension.
func isDevice(name string) bool {
	stem, _, _ := strings.Cut(strings.ToUpper(name), ".")
	stem = strings.TrimRight(stem, " ")
	if strings.HasPrefix(stem, "COM") || strings.HasPrefix(stem, "LPT") {
		number := []rune(stem[3:])
		return len(number) == 1 && strings.ContainsRune("0123456789¹²³", number[0])
	}
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"}, stem)
}

func extension(name string) string {
	if ext := path.Ext(name); len(ext) <= maxExtension && ext != name {
		return ext
	}
	return ""
}

// numbered is the nth file of a name: a.log, a-2.log, a-3.log.
func numbered(name string, n int) string {
	if n == 1 {
		return name
	}
	ext := extension(name)
	return fmt.Sprintf("%s-%d%s", strings.TrimSuffix(name, ext), n, ext)
}
