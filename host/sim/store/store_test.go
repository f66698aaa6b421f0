package store

import (
	"encoding/hex"
	"os"
	"path/filepath"
	"reflect"
	"testing"
)

// The metadata of a world that the game wrote.
const gameWritten = "37000000290000000e565444656661756c74536d6f6b650a55467062304a62525a42ef5df611efbb72b30000000002000000010000000000000000"

func TestMetadataIsWrittenAsTheGameDoes(t *testing.T) {
	meta := Meta{Name: "VTDefaultSmoke", SeedName: "UFpb0JbRZB", Seed: Hash("UFpb0JbRZB"), UID: 3010640879, GeneratorVersion: 2, NeedsDB: true}
	if got := hex.EncodeToString(meta.encode()); got != gameWritten {
		t.Error(got)
	}
}

func TestALegacyWorldIsSavedAsAChunkedOne(t *testing.T) {
	dir := t.TempDir()
	meta, _ := hex.DecodeString(gameWritten)
	for name, content := range map[string][]byte{"Old.fwl": meta, "Old.db": []byte("the game's own")} {
		if err := os.WriteFile(filepath.Join(dir, name), content, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	var saved []Object
	for range 3 {
		w, err := OpenWorld(dir, "Old")
		if err != nil {
			t.Fatal(err)
		}
		contents, objects, err := w.Load()
		if err != nil || w.UID != 3010640879 || !reflect.DeepEqual(objects, saved) {
			t.Fatal(err, w.Meta, objects)
		}
		saved = append(saved, Object{Prefab: "Wood", Data: map[string]string{"a": "b"}})
		if err := w.Save(contents, saved); err != nil {
			t.Fatal(err)
		}
	}
	inside, _ := os.ReadDir(filepath.Join(dir, "Old"))
	if _, err := os.Stat(filepath.Join(dir, "Old.fwl")); err == nil || len(inside) != 5 {
		t.Errorf("earlier files are left: %v", inside)
	}
}

func FuzzFiles(f *testing.F) {
	meta, _ := hex.DecodeString(gameWritten)
	c := NewCharacter(f.TempDir(), "Åsa")
	if err := c.Save(); err != nil {
		f.Fatal(err)
	}
	character, _ := os.ReadFile(c.Path)
	if read, err := decodeCharacter(c.Path, character); err != nil || read.Name != c.Name || read.ID != c.ID || len(read.Inventory) != 2 {
		f.Fatal(read, err)
	}
	f.Add(meta)
	f.Add(character)
	f.Fuzz(func(t *testing.T, raw []byte) {
		if m, err := decodeMeta(raw); err == nil {
			if again, err := decodeMeta(m.encode()); err != nil || again != m {
				t.Error(m, again, err)
			}
		}
		if c, err := decodeCharacter("", raw); err == nil && (c.Custom == nil || c.Logout == nil) {
			t.Error("a character cannot be played")
		}
	})
}
