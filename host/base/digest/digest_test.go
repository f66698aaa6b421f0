package digest

import (
	"crypto/md5"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
)

func TestEveryFunctionGivesTheStandardHash(t *testing.T) {
	for _, size := range []int{0, 3, 4<<20 + 1} {
		content, path := make([]byte, size), filepath.Join(t.TempDir(), "file")
		_, _ = rand.NewChaCha8([32]byte{}).Read(content)
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		want := Sums{fmt.Sprintf("%x", sha256.Sum256(content)), fmt.Sprintf("%x", md5.Sum(content))}
		both, _ := Both(path)
		long, _ := SHA256(path)
		short, _ := MD5(path)
		if both != want || (Sums{long, short}) != want {
			t.Errorf("%d bytes: got %v, %s and %s, want %v", size, both, long, short, want)
		}
	}
	if _, err := Both(t.TempDir()); err == nil {
		t.Error("a folder has a hash")
	}
}
