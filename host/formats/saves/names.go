package saves

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"vtlua/host/base/fault"
)

// StableHash is the game's hash of a name: of a prefab, an RPC or a seed.
func StableHash(name string) int32 {
	name, _, _ = strings.Cut(name, "\x00")
	h := [2]int32{5381, 5381}
	for i, unit := range utf16.Encode([]rune(name)) {
		h[i%2] = h[i%2]*33 ^ int32(unit)
	}
	return h[0] + h[1]*1566083941
}

// NamedFor reports whether an entry of a worlds folder is one that the game
// writes for that world: <world>, <world>.*, <world>_backup* or the map's cache
// of a game before 1.0, in any case.
func NamedFor(entry, world string) bool {
	rest, ok := cutFolded(entry, world)
	return ok && (rest == "" || rest[0] == '.' || strings.HasPrefix(rest, "_backup") ||
		slices.Contains([]string{"_maptexcache", "_heighttexcache", "_forestmasktexcache"}, rest))
}

// IsCharacterFile reports whether an entry of a characters folder is one that
// the game writes for that character, in any case.
func IsCharacterFile(entry, character string) bool {
	rest, ok := cutFolded(entry, character)
	return ok && (slices.Contains([]string{".fch", ".fch.old", ".fch.new"}, rest) || strings.HasPrefix(rest, "_backup_auto-"))
}

func cutFolded(entry, name string) (string, bool) {
	rest, ok := strings.CutPrefix(strings.ToLower(entry), strings.ToLower(name))
	return rest, ok && name != ""
}

var (
	backupDate = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\d{8}-?\d{6}`) })
	seedName   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9]+$`) })
)

// CheckWorldName refuses a name that cannot be both a folder and one word of a command.
func CheckWorldName(name string) error {
	unfit := func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || strings.ContainsRune(`/\:*?"<>|`, r)
	}
	switch {
	case utf8.RuneCountInString(name) < 3 || strings.ContainsFunc(name, unfit) || strings.HasSuffix(name, "."):
		return fault.New(fault.Invalid, "%q cannot name a world", name).
			WithFix(`use 3 or more characters, with no whitespace, none of /\:*?"<>| and no final dot`)
	case strings.Contains(name, "_") && backupDate().MatchString(name):
		return fault.New(fault.Invalid, "the game takes %q, with its _ and its date, for a backup", name).WithFix("rename the world")
	}
	return nil
}

// AsOneWord is a world's name as a console command can carry it.
func AsOneWord(name string) string { return strings.Join(strings.Fields(name), "-") }

// CheckSeedName refuses a seed that is not letters and digits.
func CheckSeedName(name string) error {
	if !seedName().MatchString(name) {
		return fault.New(fault.Invalid, "%q is not a seed", name).WithFix(`use ASCII letters and digits, such as "Meadows1"`)
	}
	return nil
}

// CheckUID refuses a world whose metadata holds another UID.
func (w *World) CheckUID(uid string) error {
	if uid == w.UID {
		return nil
	}
	return fault.New(fault.Invalid, "the world %s has the UID %s, not %s", w.Name, w.UID, shown(uid)).
		WithFix("write %q if this is the world that you mean", w.UID)
}

// isLitter reports whether a file is one that a file manager or git leaves in any folder.
func isLitter(name string) bool {
	return strings.HasPrefix(name, "._") ||
		slices.Contains([]string{".ds_store", "thumbs.db", "desktop.ini", ".gitkeep", ".gitattributes", ".gitignore"}, strings.ToLower(name))
}

// shown is a name for a message: quoted when empty or not plainly printable.
func shown(name string) string {
	if quoted := strconv.Quote(name); name == "" || len(quoted) != len(name)+2 {
		return quoted
	}
	return name
}

// UniqueName is prefix and ten random lower-case letters: a name for a
// character or a world that the game accepts and nobody else has.
func UniqueName(prefix string) string {
	for range 10 {
		prefix += string(rune('a' + rand.IntN(26)))
	}
	return prefix
}
