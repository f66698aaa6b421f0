// Package digest hashes files, and recognises a hash written as text. Plugin
// pins are MD5, because ValheimCLI reports that; everything else is SHA256.
package digest

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"os"
	"strings"
	"sync"
)

// SHA256 is a file's hash in lower-case hex.
func SHA256(path string) (string, error) { return sum(path, sha256.New()) }

// MD5 is a file's hash in lower-case hex.
func MD5(path string) (string, error) { return sum(path, md5.New()) }

// Sums are a file's two hashes in lower-case hex.
type Sums struct{ SHA256, MD5 string }

// Both reads a file once, and computes its two hashes side by side.
func Both(path string) (Sums, error) {
	file, err := os.Open(path)
	if err != nil {
		return Sums{}, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return Sums{}, err
	}
	long, short := sha256.New(), md5.New()
	for block := make([]byte, min(info.Size()+1, 4<<20)); ; {
		n, err := file.Read(block)
		if errors.Is(err, io.EOF) {
			return Sums{hex.EncodeToString(long.Sum(nil)), hex.EncodeToString(short.Sum(nil))}, nil
		} else if err != nil {
			return Sums{}, err
		}
		var other sync.WaitGroup
		other.Go(func() { long.Write(block[:n]) })
		short.Write(block[:n])
		other.Wait()
	}
}

func sum(path string, h hash.Hash) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	if _, err := io.Copy(h, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// IsSHA256 reports whether text is 64 hex digits, in any case.
func IsSHA256(text string) bool { return len(text) == 2*sha256.Size && IsHex(text) }

// IsMD5 reports whether text is 32 hex digits, in any case.
func IsMD5(text string) bool { return len(text) == 2*md5.Size && IsHex(text) }

// IsHex reports whether text holds only hex digits.
func IsHex(text string) bool { return strings.Trim(text, "0123456789abcdefABCDEF") == "" }
