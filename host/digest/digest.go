// Package digest hashes files, and recognises a hash written as text. Plugin
// pins are MD5, because ValheimCLI reports that; everything else is SHA256.
package digest

import (
	"crypto/md5"
	"crypto/sha256"
	"encoding/hex"
	"hash"
	"io"
	"os"
	"strings"
)

// SHA256 is a file's hash in lower-case hex.
func SHA256(path string) (string, error) { return sum(path, sha256.New()) }

// MD5 is a file's hash in lower-case hex.
func MD5(path string) (string, error) { return sum(path, md5.New()) }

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
