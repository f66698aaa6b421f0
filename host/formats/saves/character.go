package saves

import (
	"bytes"
	"crypto/sha512"
	"unicode/utf8"

	"vtlua/host/base/fault"
)

const (
	// Valheim 1.0.16 writes the first and 1.0.30 the second, with the same fields.
	oldestCharacter, newestKnownCharacter = 46, 47

	maxCharacterBytes = 64<<20 + 4 + 4 + sha512.Size
)

// parsePlayerID walks a .fch file of a known version to its end. A later version
// is read as far as the ID, so the game may count more statistics, and add what
// it likes behind the ID. Had a field before it moved, what is read in its place
// would not be the registered ID.
func parsePlayerID(data []byte) (int64, error) {
	file := newReader(data)
	payload := file.blob()
	digest := sha512.Sum512(payload)
	if !bytes.Equal(file.blob(), digest[:]) || len(file.Rest) > 0 {
		return 0, damaged("a character", "it is cut short, or its checksum is wrong")
	}
	r := newReader(payload)
	version := r.int32()
	if version < oldestCharacter {
		return 0, fault.New(fault.Invalid, "its version is %d, and vtlua reads %d (Valheim 1.0.16) and later ones", version, oldestCharacter).
			WithFix("load and save it in today's game, or use a project's session, which has the game create one")
	}
	r.skipStatistics()
	r.flag() // first spawn
	const point = 3 * 4
	for worlds := r.count(); worlds > 0 && !r.Bad; worlds-- {
		r.int64()     // UID
		for range 3 { // custom spawn, logout, death
			r.flag()
			r.Take(point)
		}
		r.Take(point) // home
		if r.flag() {
			r.blob() // map
		}
	}
	name, id := r.string(), r.int64()
	if version > newestKnownCharacter {
		if r.Bad || name == "" || !utf8.ValidString(name) {
			return 0, fault.New(fault.Invalid, "its version is %d, whose player ID is not where version %d has it", version, newestKnownCharacter).
				WithFix("update vtlua, or use a project's session, which has the game create a character")
		}
		return id, nil
	}
	r.string() // start seed
	r.flag()   // used cheats
	r.int64()  // creation date
	if r.flag() {
		r.blob() // inventory, skills and the rest
	}
	if r.Bad || len(r.Rest) > 0 {
		return 0, damaged("a character", "its contents are not laid out as its version says")
	}
	return id, nil
}

func (r *reader) skipStatistics() {
	tables := func(n int) {
		for ; n > 0 && !r.Bad; n-- {
			for rows := r.count(); rows > 0 && !r.Bad; rows-- {
				r.string()
				r.Take(4)
			}
		}
	}
	for counters, groups := r.count(), r.count(); groups > 0 && !r.Bad; groups-- {
		r.Take(4 * counters)
		tables(3)
		tables(r.count()) // enemies
		tables(5)
	}
}
