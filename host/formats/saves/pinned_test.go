package saves

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/decode"
)

const abcHash = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad"

func TestAPinnedDirectoryIsExactlyItsFiles(t *testing.T) {
	const file = "Meadow/_main.0.fwl2"
	pin := func(files tree) PinnedDirectory {
		return PinnedDirectory{decode.Path(files.write(t)), map[string]string{`Meadow\_main.0.fwl2`: strings.ToUpper(abcHash)}}
	}
	p := pin(tree{file: "abc", ".DS_Store": ""})
	equal(t, must(p.Verify(t.Context())), map[string]string{file: abcHash})
	equal(t, must(p.WorldName()), "Meadow")
	p.SHA256 = nil
	equal(t, must(p.Verify(t.Context())), map[string]string{file: abcHash})
	refused(t, errorOf(p.WorldName()), "sha256: no world is here")

	refused(t, errorOf(pin(tree{file: ""}).Verify(t.Context())), "changed:\n    "+file+" (now e3b0c442")
	refused(t, errorOf(pin(tree{"extra": "abc"}).Verify(t.Context())), "missing:\n    "+file, "not pinned:\n    extra ("+abcHash)
}

func TestPinnedKeysStayInsideTheFolder(t *testing.T) {
	for _, key := range []string{"../a", `..\a`, "/a", `C:\a`, "", ".", "a\tb"} {
		refused(t, errorOf(PinnedDirectory{SHA256: map[string]string{key: abcHash}}.Hashes()), "is not a path inside the folder")
	}
	refused(t, errorOf(PinnedDirectory{SHA256: map[string]string{"a/b": "12", `a\b`: abcHash}}.Hashes()), "not 64 hex digits", "a/b is listed twice")
}

func TestLinksAreRefused(t *testing.T) {
	dir := saved("Meadow/").write(t)
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "Meadow", "link")); err != nil {
		t.Skip("this account cannot make links")
	}
	if info, err := os.Lstat(filepath.Join(dir, "Meadow", "link")); err != nil || info.Mode().Type() != os.ModeSymlink {
		t.Skip("this system made no link")
	}
	refused(t, errorOf(Discover(dir)), "a link")
	refused(t, errorOf(PinnedDirectory{Source: decode.Path(dir)}.Verify(t.Context())), "a link")
	refused(t, errorOf(StoredCharacter(dir, "tess")), "a link")
}
