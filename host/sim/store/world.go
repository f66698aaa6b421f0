package store

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/sim/terrain"
)

const worldVersion = 41

// Meta is a world's identity.
type Meta struct {
	Name, SeedName   string
	Seed             int32
	UID              int64
	GeneratorVersion int32
	NeedsDB          bool
}

// Item is a stack in an inventory.
type Item struct {
	Prefab         string
	Stack, Quality int
	Equipped       bool
	Wear           float64 // of a durability of 100
	Data           map[string]string
	Serial         int64 // tells it from its like; 0 until something asks
}

// Object is one of a world's objects, which the game calls a ZDO.
type Object struct {
	ID         string
	Prefab     string
	Position   terrain.Vec
	Yaw        float64
	Persistent bool
	Owner      int64
	// OwnerRevision counts the changes of owner, of which the later one wins.
	OwnerRevision int
	Location      string // the location that a LocationProxy stands for
	Items         []Item
	Data          map[string]string
	Types         map[string]string // of each value in Data that is no string, as C# names it
	Revision      int
}

// Contents is what a save holds beside the objects.
type Contents struct {
	Time  float64 // the world's clock, in seconds
	Keys  []string
	Zones []terrain.Zone // those that have been generated
}

// SavedWorld is a world in a worlds_local folder.
type SavedWorld struct {
	Meta
	Dir    string
	Number uint32 // of the last save
	legacy bool
}

// CreateWorld writes a world that has never been saved.
func CreateWorld(worlds, name, seedName string) (*SavedWorld, error) {
	w := &SavedWorld{Dir: filepath.Join(worlds, name)}
	w.Meta = Meta{Name: name, SeedName: seedName, Seed: Hash(seedName), UID: int64(Hash(name)) + int64(rand.Int32()), GeneratorVersion: 2}
	return w, w.write(map[string][]byte{"_main.0.fwl2": w.encode()})
}

// OpenWorld finds a chunked or a legacy world; fs.ErrNotExist says there is none.
func OpenWorld(worlds, name string) (*SavedWorld, error) {
	w := &SavedWorld{Dir: filepath.Join(worlds, name), legacy: true}
	path := w.Dir + ".fwl"
	entries, _ := os.ReadDir(w.Dir)
	for _, entry := range entries {
		var n uint32
		if _, err := fmt.Sscanf(entry.Name(), "_main.%d.fwl2", &n); err == nil && n >= w.Number {
			path, w.Number, w.legacy = filepath.Join(w.Dir, entry.Name()), n, false
		}
	}
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	w.Meta, err = decodeMeta(raw)
	return w, err
}

func (m Meta) encode() []byte {
	return sized(pack(int32(worldVersion), m.Name, m.SeedName, m.Seed, m.UID, m.GeneratorVersion, m.NeedsDB, int64(0)))
}

func decodeMeta(raw []byte) (Meta, error) {
	file := &reader{rest: raw}
	r := &reader{rest: file.blob()}
	version := r.int32()
	m := Meta{Name: r.text(), SeedName: r.text(), Seed: r.int32(), UID: r.int64()}
	if version >= 26 {
		m.GeneratorVersion = r.int32()
	}
	m.NeedsDB = version >= 30 && r.flag()
	if file.short || r.short || version > worldVersion {
		return m, errors.New("the world's metadata is damaged or of a later version")
	}
	return m, nil
}

func (w *SavedWorld) main(extension string) string {
	return fmt.Sprintf("_main.%d.%s", w.Number, extension)
}

// Load reads the last save. One that the real game wrote loads as an empty world.
func (w *SavedWorld) Load() (contents Contents, objects []Object, err error) {
	database := filepath.Join(w.Dir, w.main("db2"))
	if w.legacy {
		database = w.Dir + ".db"
	}
	raw, err := os.ReadFile(database)
	if errors.Is(err, fs.ErrNotExist) && !w.NeedsDB {
		return contents, nil, nil
	}
	if err != nil || gob.NewDecoder(bytes.NewReader(raw)).Decode(&contents) != nil {
		return Contents{}, nil, err
	}
	if raw, err = os.ReadFile(filepath.Join(w.Dir, w.chunk())); err == nil {
		err = gob.NewDecoder(bytes.NewReader(raw)).Decode(&objects)
	}
	return contents, objects, err
}

func (w *SavedWorld) chunk() string { return fmt.Sprintf("00_00__0_%d.chunk", w.Number) }

// Save writes the next set of files and deletes the earlier ones. A legacy
// world becomes a chunked one, and its files a backup.
func (w *SavedWorld) Save(contents Contents, objects []Object) error {
	var database, chunk bytes.Buffer
	if err := errors.Join(gob.NewEncoder(&database).Encode(contents), gob.NewEncoder(&chunk).Encode(objects)); err != nil {
		return err
	}
	w.Number++
	w.NeedsDB = true
	count := int32(len(objects))
	files := map[string][]byte{
		w.main("fwl2"):   w.encode(),
		w.main("db2"):    database.Bytes(),
		w.main("chunks"): pack(int16(worldVersion), count, int32(1), uint16(0), byte(0), w.Number, count),
		w.main("ok"):     pack(int32(worldVersion)),
		w.chunk():        chunk.Bytes(),
	}
	if err := w.write(files); err != nil {
		return err
	}
	entries, err := os.ReadDir(w.Dir)
	for _, entry := range entries {
		if name := entry.Name(); files[name] == nil && (strings.HasPrefix(name, "_main.") || strings.HasSuffix(name, ".chunk")) {
			err = errors.Join(err, os.Remove(filepath.Join(w.Dir, name)))
		}
	}
	if w.legacy {
		w.legacy = false
		for _, extension := range []string{".fwl", ".db"} {
			_ = os.Rename(w.Dir+extension, w.Dir+time.Now().Format("_backup_20060102-150405")+extension) // a .db may be absent
		}
	}
	return err
}

func (w *SavedWorld) write(files map[string][]byte) error {
	err := os.MkdirAll(w.Dir, 0o755)
	for name, data := range files {
		err = errors.Join(err, os.WriteFile(filepath.Join(w.Dir, name), data, 0o644))
	}
	return err
}
