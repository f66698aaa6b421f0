package spec

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/machine/install"
)

// Absent is the pin of a plugin that must not be loaded.
const Absent = "absent"

// WorldUIDKey is the key that pins a world by its UID.
const WorldUIDKey = "worlduid"

// Pins is what a game must run: plugin GUIDs with their DLL's MD5 or Absent,
// and the world. ValheimCLI matches keys without case.
type Pins map[string]string

// Get finds a pin by its key, in any case.
func (p Pins) Get(key string) string {
	if value, ok := p[key]; ok {
		return value
	}
	for k, value := range p {
		if strings.EqualFold(k, key) {
			return value
		}
	}
	return ""
}

// With is a copy of p with more pins, each replacing one of the same key.
// observed.With(planned) gives the pins of a disposable copy.
func (p Pins) With(more Pins) Pins {
	replaced := make(map[string]bool, len(more))
	for key := range more {
		replaced[strings.ToLower(key)] = true
	}
	all := make(Pins, len(p)+len(more))
	for key, value := range p {
		if !replaced[strings.ToLower(key)] {
			all[key] = value
		}
	}
	maps.Copy(all, more)
	return all
}

// InWorld is a copy of p that also pins the world with this UID.
func (p Pins) InWorld(uid string) Pins { return p.With(Pins{WorldUIDKey: uid}) }

// Plugins is a copy of p without its world keys, which fail at the menu.
func (p Pins) Plugins() Pins {
	plugins := p.With(nil)
	maps.DeleteFunc(plugins, func(key, _ string) bool { return install.IsWorldKey(key) })
	return plugins
}

// Described is the pins of the world's name and seed, as key=value words.
func (p Pins) Described() string {
	described := p.With(nil)
	maps.DeleteFunc(described, func(key, value string) bool {
		return !strings.EqualFold(key, "seed") && (!strings.EqualFold(key, "world") || strings.EqualFold(value, "any"))
	})
	return described.Words()
}

// Words is the pins as key=value words.
func (p Pins) Words() string { return strings.Join(p.pairs(), " ") }

// Command is the strict check of the pins.
func (p Pins) Command() string { return strings.TrimSpace("cli_expect --strict " + p.Words()) }

// File is the text of a standing expectations file that holds the pins.
func (p Pins) File() string { return strings.Join(p.pairs(), "\n") + "\n" }

// pairs lists the plugins by key, and then the world.
func (p Pins) pairs() []string {
	var plugins, world []string
	for _, key := range slices.Sorted(maps.Keys(p)) {
		if install.IsWorldKey(key) {
			world = append(world, strings.ToLower(key)+"="+p[key])
		} else {
			plugins = append(plugins, key+"="+strings.ToLower(p[key]))
		}
	}
	return append(plugins, world...)
}

// Validate refuses what is not an exact pin: a plugin's value is a whole MD5 or
// Absent, never a prefix or "any".
func (p Pins) Validate() error {
	var found fault.Problems
	seen := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(p)) {
		value, folded := p[key], strings.ToLower(key)
		switch first, twice := seen[folded]; {
		case key == "" || splits(key) || strings.Contains(key, "=") || key[0] == '#' || key[0] == '-':
			found.Refuse(true, strconv.Quote(key), "is not a plugin's GUID or name", "give the GUID, or write a space in a name as _")
		case twice:
			found.Refuse(true, key, "repeats the pin "+first, "keep one of them")
		case folded == WorldUIDKey:
			found.Add(key, CheckUID(value))
		case folded == "worldfiles":
			found.Refuse(true, key, "a world's files change with every save, and cannot be pinned here", "pin the world by worlduid")
		case install.IsWorldKey(key):
			found.Refuse(value == "" || splits(value), key, "must be a single token", "write a space as _")
		default:
			found.Refuse(value != Absent && !digest.IsMD5(value), key, "needs an exact MD5 or absent",
				"give the 32 hex digits that `vtlua inspect` prints for the DLL")
		}
		seen[folded] = key
	}
	return found.Err()
}

// CheckUID refuses a world UID that is not a 64-bit integer in plain decimal.
// The game compares UIDs as text, so "+7" and "007" would never match.
func CheckUID(uid string) error {
	if n, err := strconv.ParseInt(uid, 10, 64); err != nil || strconv.FormatInt(n, 10) != uid {
		return fault.New(fault.Invalid, "%q is not a world UID", uid).
			WithFix("give the 64-bit integer that `vtlua inspect` prints for the world, in plain decimal, as a string")
	}
	return nil
}
