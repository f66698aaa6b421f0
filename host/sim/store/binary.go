// Package store reads and writes the simulated game's worlds and characters.
// Their files have the game's names and framing; what the game keeps opaque
// (objects, player data) is in the simulator's own encoding.
package store

import (
	"encoding/binary"
	"unicode/utf16"
)

// Hash is the game's stable hash of a name.
func Hash(name string) int32 {
	halves := [2]int32{5381, 5381}
	for i, unit := range utf16.Encode([]rune(name)) {
		halves[i%2] = halves[i%2]*33 ^ int32(unit)
	}
	return halves[0] + halves[1]*1566083941
}

// pack writes values as the game's ZPackage does.
func pack(values ...any) (out []byte) {
	for _, v := range values {
		if s, ok := v.(string); ok {
			out = append(binary.AppendUvarint(out, uint64(len(s))), s...)
		} else {
			out, _ = binary.Append(out, binary.LittleEndian, v)
		}
	}
	return out
}

func sized(b []byte) []byte { return pack(int32(len(b)), b) }

// reader reads what pack writes. Past the end it gives zeros and is short.
type reader struct {
	rest  []byte
	short bool
}

func (r *reader) take(n int) []byte {
	if n < 0 || n > len(r.rest) {
		r.rest, r.short = nil, true
		return make([]byte, 8)
	}
	taken := r.rest[:n]
	r.rest = r.rest[n:]
	return taken
}

func (r *reader) flag() bool   { return r.take(1)[0] != 0 }
func (r *reader) int32() int32 { return int32(binary.LittleEndian.Uint32(r.take(4))) }
func (r *reader) int64() int64 { return int64(binary.LittleEndian.Uint64(r.take(8))) }
func (r *reader) blob() []byte { return r.take(int(r.int32())) }

func (r *reader) text() string {
	length, size := binary.Uvarint(r.rest)
	if size <= 0 {
		size = -1
	}
	r.take(size)
	return string(r.take(int(length)))
}

// repeat reads a count, then that many items.
func (r *reader) repeat(item func()) {
	for n := r.int32(); n > 0 && !r.short; n-- {
		item()
	}
}
