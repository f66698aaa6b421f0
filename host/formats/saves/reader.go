package saves

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"

	"vtlua/host/base/fault"
	"vtlua/host/formats/cursor"
)

var le = binary.LittleEndian

// reader reads the game's little-endian values in order.
type reader struct{ cursor.Cursor }

func newReader(data []byte) reader { return reader{cursor.Cursor{Rest: data}} }

func (r *reader) int32() int   { return int(int32(r.Uint(4))) }
func (r *reader) int64() int64 { return int64(r.Uint(8)) }
func (r *reader) blob() []byte { return r.Take(r.int32()) }

func (r *reader) require(ok bool) {
	if !ok {
		r.Fail()
	}
}

// count is the length of a list, each of whose items takes at least a byte.
func (r *reader) count() int {
	n := r.int32()
	if r.require(n >= 0 && n <= len(r.Rest)); r.Bad {
		return 0
	}
	return n
}

func (r *reader) flag() bool {
	v := r.Uint(1)
	r.require(v <= 1)
	return v == 1
}

// string is as .NET's BinaryWriter writes one: a 7-bit length, then UTF-8.
func (r *reader) string() string {
	length, n := binary.Uvarint(r.Rest)
	r.require(n > 0 && n <= 5)
	r.Take(n)
	return string(r.Take(int(length)))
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
