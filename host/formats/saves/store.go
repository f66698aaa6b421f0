package saves

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

const storeIndex = "disposable-characters.json"

type registration struct {
	Name     string
	PlayerID int64
}

// StoredCharacter gives the .fch file of a character that a store declares
// disposable, once the save's player ID is the registered one.
func StoredCharacter(store, name string) (string, error) {
	if _, err := listFiles(store, isLitter); err != nil {
		return "", err
	}
	if insideGameFolder(store) {
		return "", fault.At(store, fault.New(fault.Invalid, "a character store cannot lie in the game's own character folders").
			WithFix("move it elsewhere, such as into the mod's repository"))
	}
	index := filepath.Join(store, storeIndex)
	value, err := decode.JSONFile(index)
	if err != nil {
		return "", err
	}
	registered, err := parseStore(value)
	if err != nil {
		return "", fault.At(index, err)
	}
	i := slices.IndexFunc(registered, func(r registration) bool { return strings.EqualFold(r.Name, name) })
	if i < 0 {
		return "", fault.At(index, fault.New(fault.Invalid, "%s is not registered as a disposable character", shown(name)).
			WithFix("name a registered one, or add this one's name and playerId"))
	}
	file := filepath.Join(store, registered[i].Name+".fch")
	id, err := parseFile(file, maxCharacterBytes, parsePlayerID)
	if err != nil {
		return "", err
	}
	if id != registered[i].PlayerID {
		return "", fault.At(file, fault.New(fault.Invalid, "its player ID is %d, and %s registers %d", id, storeIndex, registered[i].PlayerID).
			WithFix("restore the registered save, or write the new ID if this character is disposable too"))
	}
	return file, nil
}

// insideGameFolder knows the game's character folders by their names, so that
// another account's are refused as well.
func insideGameFolder(dir string) bool {
	dir = strings.ToLower(filepath.ToSlash(files.Resolved(dir) + string(os.PathSeparator)))
	return slices.ContainsFunc([]string{"/characters_local/", "/irongate/valheim/characters/", "/892970/remote/characters/"},
		func(folder string) bool { return strings.Contains(dir, folder) })
}

var characterName = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_-]{0,63}$`) })

func parseStore(value any) ([]registration, error) {
	var index struct {
		Format     int
		Characters []registration
	}
	if err := decode.Into(value, &index); err != nil {
		return nil, err
	}
	if index.Format != 1 {
		return nil, fault.At("format", fault.New(fault.Invalid, "is %d, and vtlua reads 1", index.Format))
	}
	names, ids := map[string]bool{}, map[int64]bool{}
	for _, r := range index.Characters {
		switch {
		case !characterName().MatchString(r.Name):
			return nil, fault.New(fault.Invalid, "%q cannot name a character", r.Name).WithFix("use up to 64 letters, digits, _ and -")
		case names[strings.ToLower(r.Name)] || ids[r.PlayerID]:
			return nil, fault.New(fault.Invalid, "the name or the playerId of %s is registered twice", r.Name).WithFix("keep one entry for each character")
		}
		names[strings.ToLower(r.Name)], ids[r.PlayerID] = true, true
	}
	return index.Characters, nil
}
