package saves

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"

	"vtlua/host/base/fault"
)

var le = binary.LittleEndian

// reader reads the game's little-endian values in order. Once a value is
// impossible or runs past the end it is bad, and gives zeros.
type reader struct {
	rest []byte
	bad  bool
}

func (r *reader) take(n int) []byte {
	if r.bad || n < 0 || n > len(r.rest) {
		r.bad = true
		return nil
	}
	b := r.rest[:n]
	r.rest = r.rest[n:]
	return b
}

func (r *reader) uint(n int) (v uint64) {
	for i, b := range r.take(n) {
		v |= uint64(b) << (8 * i)
	}
	return v
}

func (r *reader) int32() int   { return int(int32(r.uint(4))) }
func (r *reader) int64() int64 { return int64(r.uint(8)) }
func (r *reader) blob() []byte { return r.take(r.int32()) }

func (r *reader) require(ok bool) { r.bad = r.bad || !ok }

// count is the length of a list, each of whose items takes at least a byte.
func (r *reader) count() int {
	n := r.int32()
	if r.require(n >= 0 && n <= len(r.rest)); r.bad {
		return 0
	}
	return n
}

func (r *reader) flag() bool {
	v := r.uint(1)
	r.require(v <= 1)
	return v == 1
}

// string is as .NET's BinaryWriter writes one: a 7-bit length, then UTF-8.
func (r *reader) string() string {
	length, n := binary.Uvarint(r.rest)
	r.require(n > 0 && n <= 5)
	r.take(n)
	return string(r.take(int(length)))
}

func damaged(what, why string) error {
	return fault.New(fault.Invalid, "not %s that the game can read: %s", what, why).WithFix("copy it again from the game's save folder")
}

// parseFile reads a file of at most limit bytes; its errors name the file.
func parseFile[T any](path string, limit int64, parse func([]byte) (T, error)) (value T, err error) {
	info, err := os.Stat(path)
	if err != nil {
		return value, unreadable(path, err)
	}
	if !info.Mode().IsRegular() || info.Size() > limit {
		return value, fault.At(path, fault.New(fault.Invalid, "not a file of at most %d MiB", limit>>20))
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return value, unreadable(path, err)
	}
	if bytes.HasPrefix(data, []byte("version https://git-lfs")) {
		return value, fault.At(path, fault.New(fault.Invalid, "a Git LFS pointer, not the file itself").WithFix("run `git lfs pull`"))
	}
	value, err = parse(data)
	return value, fault.At(path, err)
}

func unreadable(path string, err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return fault.At(path, fault.New(fault.Invalid, "%w", fs.ErrNotExist).WithFix("correct the path"))
	}
	return fault.At(path, fault.New(fault.Invalid, "cannot be read: %w", err))
}
