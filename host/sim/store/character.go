package store

import (
	"bytes"
	"crypto/sha512"
	"encoding/json"
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/sim/terrain"
)

const oldestCharacter, characterVersion, statistics, statisticSets = 46, 47, 205, 10

// Character is a player profile.
type Character struct {
	Path, Name             string
	ID                     int64
	FirstSpawn, UsedCheats bool
	PlayerData
}

// PlayerData is the part of a profile that the game keeps as one blob.
type PlayerData struct {
	Custom    map[string]string
	Inventory []Item
	Known     []string // the recipes and pieces that it has discovered
	Skills    map[string]float64
	Logout    map[int64]terrain.Vec // by world UID
	Saved     time.Time
}

func newPlayerData() PlayerData {
	return PlayerData{Custom: map[string]string{}, Skills: map[string]float64{}, Logout: map[int64]terrain.Vec{}}
}

// NewCharacter is a character of that folder who has never spawned. It is not saved yet.
func NewCharacter(dir, name string) *Character {
	c := &Character{Path: filepath.Join(dir, strings.ToLower(name)+".fch"), Name: name, ID: int64(rand.Int32()) + 1, FirstSpawn: true}
	c.PlayerData = newPlayerData()
	c.Inventory = []Item{{Prefab: "ArmorRagsChest", Stack: 1, Quality: 1}, {Prefab: "Torch", Stack: 1, Quality: 1}}
	return c
}

// File is the name of the character's file, without its extension.
func (c *Character) File() string { return strings.TrimSuffix(filepath.Base(c.Path), ".fch") }

// Characters reads the characters of a folder, leaving out damaged ones as the menu does.
func Characters(dir string) (list []*Character) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasSuffix(path, ".fch") {
			if c, err := openCharacter(path); err == nil {
				list = append(list, c)
			}
		}
	}
	return list
}

// openCharacter reads a .fch file.
func openCharacter(path string) (*Character, error) {
	raw, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return decodeCharacter(path, raw)
}

func decodeCharacter(path string, raw []byte) (*Character, error) {
	r := &reader{rest: (&reader{rest: raw}).blob()}
	version := r.int32()
	r.take(8)
	table := func() { r.repeat(func() { r.text(); r.take(4) }) }
	for range statisticSets {
		r.take(4 * statistics)
		for range 3 {
			table()
		}
		r.repeat(table)
		for range 5 {
			table()
		}
	}
	c := &Character{Path: path, FirstSpawn: r.flag(), PlayerData: newPlayerData()}
	r.repeat(func() {
		if r.take(8 + 3*13 + 12); r.flag() {
			r.blob()
		}
	})
	c.Name, c.ID = r.text(), r.int64()
	r.text()
	c.UsedCheats = r.flag()
	if r.int64(); r.flag() && (json.Unmarshal(r.blob(), &c.PlayerData) != nil || c.Custom == nil || c.Logout == nil) {
		c.PlayerData = newPlayerData() // the real game's
	}
	if r.short || version < oldestCharacter || version > characterVersion {
		return nil, errors.New("the character is damaged or of another version")
	}
	return c, nil
}

// Save writes .fch.new, moves .fch to .fch.old and renames, as the game does.
func (c *Character) Save() error {
	c.Saved = time.Now()
	data, _ := json.Marshal(c.PlayerData)
	set := pack([statistics]float32{}, [3]int32{}, int32(5), [10]int32{})
	payload := pack(int32(characterVersion), int32(statistics), int32(statisticSets), bytes.Repeat(set, statisticSets),
		c.FirstSpawn, int32(0), c.Name, c.ID, "", c.UsedCheats, c.Saved.Unix(), true, sized(data))
	sum := sha512.Sum512(payload)
	if err := errors.Join(os.MkdirAll(filepath.Dir(c.Path), 0o755), os.WriteFile(c.Path+".new", pack(sized(payload), sized(sum[:])), 0o644)); err != nil {
		return err
	}
	if err := os.Rename(c.Path, c.Path+".old"); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return os.Rename(c.Path+".new", c.Path)
}
