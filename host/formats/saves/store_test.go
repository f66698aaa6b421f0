package saves

import (
	"crypto/sha512"
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/base/decode"
)

const playerID = 9007199254740993 // a float64 cannot hold it

// characterPayload has one row in each table, and has visited one world.
func characterPayload() string {
	zeros := func(n int) string { return strings.Repeat("\x00", n) }
	const table = "\x01\x00\x00\x00\x03key\x00\x00\x80\x3f"
	group := zeros(4*205) + strings.Repeat(table, 3) + unhex("05000000") + strings.Repeat(table, 10)
	world := zeros(8) + strings.Repeat("\x01"+zeros(12), 3) + zeros(12) + "\x01\x03\x00\x00\x00map"
	return unhex("2e000000 cd000000 0a000000") + strings.Repeat(group, 10) + unhex("00 01000000") + world +
		"\x04Tess" + string(le.AppendUint64(nil, playerID)) + "\x00\x00" + zeros(8) + "\x01\x04\x00\x00\x00data"
}

func sealed(payload string) string {
	digest := sha512.Sum512([]byte(payload))
	return string(le.AppendUint32(nil, uint32(len(payload)))) + payload + unhex("40000000") + string(digest[:])
}

func TestAStoredCharacterMustBeTheRegisteredOne(t *testing.T) {
	const tess = `{"name": "tess", "playerId": 9007199254740993}`
	payload := characterPayload()
	store := func(characters, save string) tree {
		return tree{storeIndex: "\ufeff" + `{"format": 1, "characters": [` + characters + `]}`, "tess.fch": save}
	}
	dir := store(tess, sealed(payload)).write(t)
	equal(t, must(StoredCharacter(dir, "Tess")), filepath.Join(dir, "tess.fch"))

	for want, files := range map[string]tree{
		"tess is not registered":                store("", sealed(payload)),
		"its player ID is 9007199254740993":     store(strings.Replace(tess, "993", "992", 1), sealed(payload)),
		"registered twice":                      store(tess+`, {"name": "TESS", "playerId": 1}`, sealed(payload)),
		"cannot name a character":               store(`{"name": "../tess", "playerId": 1}`, sealed(payload)),
		"its checksum is wrong":                 store(tess, strings.Replace(sealed(payload), "Tess", "Bess", 1)),
		"its version is 45, and vtlua reads 46": store(tess, sealed("\x2d"+payload[1:])),
		"48, whose player ID is not where":      store(tess, sealed("\x30\x00\x00\x00more"+payload[4:])),
		"not laid out as its version says":      store(tess, sealed(payload+"\x00")),
		"tess.fch: file does not exist":         store(tess, "").without("tess.fch"),
		"format: is 2":                          {storeIndex: `{"format": 2}`},
	} {
		refused(t, errorOf(StoredCharacter(files.write(t), "tess")), want)
	}
	inside := tree{"characters_local/store/" + storeIndex: ""}.write(t)
	refused(t, errorOf(StoredCharacter(filepath.Join(inside, "characters_local/store"), "tess")), "the game's own character folders")
}

func TestLaterCharactersAreReadAsFarAsTheirID(t *testing.T) {
	payload := characterPayload()
	noStatistics := payload[strings.Index(payload, "\x04Tess")-len("\x00\x01\x00\x00\x00")-(8+3*13+12+8):]
	for name, later := range map[string]string{
		"Valheim 1.0.30":   "\x2f" + payload[1:],
		"a further field":  "\x30" + payload[1:] + "more",
		"other statistics": unhex("30000000 01000000 01000000") + strings.Repeat("\x00", 4+3*4+4+5*4) + noStatistics,
	} {
		if id, err := parsePlayerID([]byte(sealed(later))); id != playerID {
			t.Errorf("%s: got %d, %v", name, id, err)
		}
	}
}

func FuzzCharacter(f *testing.F) {
	f.Add(characterPayload())
	f.Fuzz(func(t *testing.T, payload string) {
		for _, file := range []string{payload, sealed(payload)} {
			if id, err := parsePlayerID([]byte(file)); err != nil && id != 0 {
				t.Errorf("%d, %v", id, err)
			}
		}
	})
}

func FuzzStore(f *testing.F) {
	f.Add(`{"format": 1, "characters": [{"name": "tess", "playerId": 1}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		value, _ := decode.JSON([]byte(text))
		registered, _ := parseStore(value)
		for _, r := range registered {
			if strings.ContainsAny(r.Name, `/\.`) {
				t.Errorf("%q leaves the store", r.Name)
			}
		}
	})
}
