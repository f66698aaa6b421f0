package saves

import (
	"bytes"
	"crypto/sha512"

	"vtlua/host/base/fault"
)

const (
	characterVersion  = 46 // Valheim 1.0.16
	maxCharacterBytes = 64<<20 + 4 + 4 + sha512.Size
)

// parsePlayerID walks a .fch file to its end, so that a layout that has moved
// is refused and never read as some other ID.
func parsePlayerID(data []byte) (int64, error) {
	file := reader{rest: data}
	payload := file.blob()
	digest := sha512.Sum512(payload)
	if !bytes.Equal(file.blob(), digest[:]) || len(file.rest) > 0 {
		return 0, damaged("a character", "it is cut short, or its checksum is wrong")
	}
	r := reader{rest: payload}
	if version := r.int32(); version != characterVersion {
		return 0, fault.New(fault.Invalid, "its version is %d, and vtlua reads %d (Valheim 1.0.16)", version, characterVersion).
			WithFix("use a character of that version, or a project's session, which has the game create one")
	}
	r.skipStatistics()
	r.flag() // first spawn
	const point = 3 * 4
	for worlds := r.count(); worlds > 0 && !r.bad; worlds-- {
		r.int64()     // UID
		for range 3 { // custom spawn, logout, death
			r.flag()
			r.take(point)
		}
		r.take(point) // home
		if r.flag() {
			r.blob() // map
		}
	}
	r.string() // name
	id := r.int64()
	r.string() // start seed
	r.flag()   // used cheats
	r.int64()  // creation date
	if r.flag() {
		r.blob() // inventory, skills and the rest
	}
	if r.bad || len(r.rest) > 0 {
		return 0, damaged("a character", "its contents are not laid out as its version says")
	}
	return id, nil
}

func (r *reader) skipStatistics() {
	const counters, groups = 205, 10
	tables := func(n int) {
		for range n {
			for rows := r.count(); rows > 0 && !r.bad; rows-- {
				r.string()
				r.take(4)
			}
		}
	}
	r.require(r.int32() == counters && r.int32() == groups)
	for range groups {
		r.take(4 * counters)
		tables(3)
		r.require(r.int32() == 5)
		tables(5 + 5)
	}
}
