package saves

import (
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vtlua/host/base/fault"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func unhex(text string) string {
	return string(must(hex.DecodeString(strings.ReplaceAll(text, " ", ""))))
}

// The bytes that Valheim 1.0.16 wrote for a world named VTDefaultSmoke.
var (
	savedMetadata = unhex("37000000 29000000 0e565444656661756c74536d6f6b65 0a55467062304a62525a42 ef5df611 efbb72b300000000 02000000 01 0000000000000000")
	savedChunks   = unhex("2900 51000000 01000000 0000 00 01000000 51000000")

	unsavedMetadata = strings.Replace(savedMetadata, "\x02\x00\x00\x00\x01", "\x02\x00\x00\x00\x00", 1)
	otherMetadata   = strings.Replace(savedMetadata, "\xef\xbb", "\xf0\xbb", 1)
	legacyMetadata  = unhex("1f000000 1a000000 034f6c64 06536565643031 07000000 feffffffffffffff 01000000")
)

type tree map[string]string

func saved(folder string) tree {
	return tree{folder + "_main.1.fwl2": savedMetadata, folder + "_main.1.chunks": savedChunks,
		folder + "_main.1.db2": "", folder + "_main.1.ok": "", folder + "00_00__0_1.chunk": ""}
}

func (files tree) with(more tree) tree {
	maps.Copy(files, more)
	return files
}

func (files tree) without(name string) tree {
	delete(files, name)
	return files
}

func (files tree) write(t *testing.T) string {
	dir := filepath.Join(t.TempDir(), "my wörlds")
	equal(t, os.Mkdir(dir, 0o755), nil)
	for name, content := range files {
		equal(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755), nil)
		equal(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644), nil)
	}
	return dir
}

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func refused(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !fault.Is(err, fault.Invalid) || !strings.Contains(err.Error(), part) {
			t.Errorf("want a refusal with %q, got: %v", part, err)
		}
	}
}

func errorOf[T any](_ T, err error) error { return err }

func TestMetadataAsTheGameWritesIt(t *testing.T) {
	equal(t, must(parseMetadata([]byte(savedMetadata))), Metadata{41, "VTDefaultSmoke", "UFpb0JbRZB", 301358575, "3010640879", true})
	equal(t, must(parseMetadata([]byte(legacyMetadata))), Metadata{26, "Old", "Seed01", 7, "-2", false})
	equal(t, must(parseChunks([]byte(unhex("2900 00000000 01000000 0a1f 02 11000000 00000000")))), []string{"1f_0a__2_17.chunk"})
	for size := range len(savedMetadata) {
		refused(t, errorOf(parseMetadata([]byte(savedMetadata[:size]))), "cut short")
	}
	for size := range len(savedChunks) {
		refused(t, errorOf(parseChunks([]byte(savedChunks[:size]))), "cut short")
	}
}

func TestASeededWorldIsTheGamesOwnBytesWithoutADatabase(t *testing.T) {
	root := filepath.Join(t.TempDir(), "new")
	w := must(WriteSeeded(root, "VTDefaultSmoke", "UFpb0JbRZB", 3010640879))
	equal(t, string(must(os.ReadFile(filepath.Join(root, "VTDefaultSmoke/_main.0.fwl2")))), unsavedMetadata)
	equal(t, must(Discover(root)), w)

	if _, err := WriteSeeded(root, w.Name, "Other", 1); err == nil {
		t.Error("an existing world was replaced")
	}
	refused(t, errorOf(WriteSeeded(root, "Fine", "two words", 1)), "is not a seed")
	for _, name := range []string{"ab", "a b c", "../up", "...", `a\b\c`} {
		refused(t, errorOf(WriteSeeded(root, name, "Seed", 1)), "cannot name a world")
	}
	refused(t, CheckWorldName("Run_20261001-090000"), "for a backup")
}

func TestFixturesOfEveryLayoutOpen(t *testing.T) {
	for name, c := range map[string]struct {
		files tree
		want  string
	}{
		"chunked":     {saved("Meadow/").with(tree{".DS_Store": "", "Meadow/cacheMinimapMask": ""}), "Meadow 3010640879 false 6"},
		"never saved": {tree{"Meadow/_main.0.fwl2": unsavedMetadata}, "Meadow 3010640879 false 1"},
		"backups":     {saved("Meadow/").with(tree{"Meadow_backup_auto-20261001-090000/_main.0.fwl2": unsavedMetadata}), "Meadow 3010640879 false 6"},
		"half a save": {saved("Meadow/").with(tree{"Meadow/_main.10.fwl2": savedMetadata}), "Meadow 3010640879 false 6"},
		"legacy":      {tree{"Old.fwl": legacyMetadata, "Old.db": "", "Old.db.old": "", "Old_backup_auto-20230101120000.fwl": legacyMetadata}, "Old -2 true 4"},
	} {
		t.Run(name, func(t *testing.T) {
			w := must(Discover(c.files.write(t)))
			equal(t, fmt.Sprintf("%s %s %t %d", w.Name, w.UID, w.Legacy, len(w.Files)), c.want)
			equal(t, w.CheckUID(w.UID), nil)
			refused(t, w.CheckUID("7"), "has the UID "+w.UID+", not 7")
		})
	}
}

func TestFixtureRefusalsShowBothTrees(t *testing.T) {
	for want, files := range map[string]tree{
		"no world is here":                  {},
		"this is the world's own folder":    saved(""),
		"lies in a worlds_local folder":     saved("worlds_local/Meadow/"),
		"several worlds are here: Meadow, ": saved("Meadow/").with(saved("Meadow_two/")),
		"notes.txt is no part of the world": saved("Meadow/").with(tree{"notes.txt": ""}),
		"lacks Meadow/00_00__0_1.chunk":     saved("Meadow/").without("Meadow/00_00__0_1.chunk"),
		"lacks Meadow/_main.1.ok":           saved("Meadow/").without("Meadow/_main.1.ok"),
		"lacks Meadow/_main.0.db2":          {"Meadow/_main.0.fwl2": savedMetadata},
		"lacks Old.db":                      {"Old.fwl": legacyMetadata},
		"is of another world":               saved("Meadow/").with(tree{"Meadow_backup_1/_main.1.fwl2": otherMetadata}),
	} {
		err := errorOf(Discover(files.write(t)))
		refused(t, err, want, "expected:\n    <World>/_main.<n>.fwl2", "found:", "fix: ")
		for name := range files {
			refused(t, err, "\n    "+name)
		}
	}
	refused(t, errorOf(Discover(filepath.Join(t.TempDir(), "absent"))), "no such folder", "expected:")
	refused(t, errorOf(Discover(saved("ab/").write(t))), "cannot name a world")
	refused(t, errorOf(Discover(tree{"Meadow/_main.0.fwl2": "version https://git-lfs.github.com/spec/v1"}.write(t))), "git lfs pull")
}

func TestAWorldFromANewerGameIsRefused(t *testing.T) {
	const managed = "../../../testdata/dll/old"
	w := must(Discover(saved("Meadow/").write(t)))
	equal(t, w.CheckVersion(managed), nil)
	w.Version++
	refused(t, w.CheckVersion(managed), "has version 42, and the installed game opens 41 at most")
}

func TestFindInASaveFolder(t *testing.T) {
	one := saved("worlds_local/Meadow/").with(tree{"adminlist.txt": ""})
	equal(t, must(Find(one.write(t), "")).Name, "Meadow")
	two := one.with(tree{"worlds_local/Old.fwl": legacyMetadata, "worlds_local/Old.db": ""}).write(t)
	equal(t, must(Find(two, "Old")).Files, []string{"Old.db", "Old.fwl"})
	refused(t, errorOf(Find(two, "")), "2 worlds are here")
	refused(t, errorOf(Find(two, "Absent")), "silently generate")
	refused(t, errorOf(Find(saved("Meadow/").write(t), "Meadow")), "no worlds_local folder", "Meadow/_main.1.db2")
}

func TestNames(t *testing.T) {
	equal(t, []int32{StableHash("UFpb0JbRZB"), StableHash("Player"), StableHash("Player\x00more")}, []int32{301358575, 1875862075, 1875862075})
	for entry, want := range map[string]bool{"Camp": true, "camp.FWL": true, "Camp_Backup_auto-1": true, "Camp2": false, "Camp_mine.fwl": false, "Cam": false} {
		equal(t, NamedFor(entry, "Camp"), want)
	}
	for entry, want := range map[string]bool{"Tess.fch": true, "tess.FCH.old": true, "tess.fch.new": true, "tess_backup_auto-1.fch": true, "tess2.fch": false, "tess.png": false} {
		equal(t, IsCharacterFile(entry, "tess"), want)
	}
	equal(t, NamedFor(".hidden", ""), false)
}

func FuzzWorldFiles(f *testing.F) {
	for _, seed := range []string{savedMetadata, legacyMetadata, savedChunks} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := parseMetadata(data); (err == nil) != (m.Name != "") {
			t.Errorf("%+v, %v", m, err)
		}
		if names, _ := parseChunks(data); 11*len(names) > len(data) {
			t.Errorf("%d chunks in %d bytes", len(names), len(data))
		}
	})
}

func FuzzLayout(f *testing.F) {
	f.Add("Meadow/_main.0.fwl2\nMeadow_backup_1/_main.0.fwl2\nMeadow.fwl")
	f.Fuzz(func(t *testing.T, listing string) {
		files := strings.Split(listing, "\n")
		name, err := onlyWorld(files)
		for _, file := range files {
			if err == nil && !NamedFor(top(file), name) {
				t.Errorf("%q would stay in the save folder after %q", file, name)
			}
		}
	})
}
