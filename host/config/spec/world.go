package spec

import (
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
)

// World says which world a game starts with: a Fixture, or a Name and a Seed.
type World struct {
	Fixture    saves.PinnedDirectory // the folder that holds the one world; hashes are optional
	Name, Seed string
	UID        string // what a fixture must hold, or a seeded world gets; "": any
}

// HostWorld is the world that a client hosts from its menu: a pinned fixture
// with its UID, or one to create from a seed.
type HostWorld struct {
	World         saves.PinnedDirectory
	WorldUID      string
	Create        *SeededWorld
	Crossplay     bool
	SaveDirectory decode.Path // holds worlds_local; "": the user's
	SaveSeconds   int
}

// NewHostWorld is a hosted world with its defaults.
func NewHostWorld() *HostWorld { return &HostWorld{SaveSeconds: 120} }

// Decode applies the defaults first, since a plan without the field has no
// HostWorld to hold them.
func (h *HostWorld) Decode(value any) error {
	type fields HostWorld
	if h.SaveSeconds == 0 {
		h.SaveSeconds = NewHostWorld().SaveSeconds
	}
	return decode.Into(value, (*fields)(h))
}

// validate reports every problem that shows without reading the fixture. Unless
// it must name a world, one that names none hosts the session's.
func (h *HostWorld) validate(mustName bool) error {
	var found fault.Problems
	if h.Create != nil {
		exclude(&found, "a world to create has no files or UID yet", given{"world", isSet(h.World)}, given{"world_uid", h.WorldUID != ""})
		found.Add("create", h.Create.Validate())
	} else if mustName || isSet(h.World) || h.WorldUID != "" {
		err := checkPinnedDirectory(h.World)
		if err == nil && len(h.World.SHA256) > 0 {
			_, err = h.World.WorldName()
		}
		found.Add("world", err)
		found.Refuse(len(h.World.SHA256) == 0, "world: sha256", "a hosted fixture must be pinned file by file", "list each file's relative path with its SHA256")
		found.Add("world_uid", CheckUID(h.WorldUID))
	}
	found.Refuse(h.SaveDirectory != "" && !machine.IsFullPath(string(h.SaveDirectory)), "save_directory", "must be a full path", "leave it out for the game's own save folder")
	found.Within("save_seconds", h.SaveSeconds, 1, 600)
	return found.Err()
}

// SeededWorld is a world that does not exist yet.
type SeededWorld struct{ Name, Seed string }

// Validate refuses a name or a seed that the game or Windows would not take.
func (w SeededWorld) Validate() error {
	var found fault.Problems
	if !IsToken(w.Name) || len(w.Name) < 3 || len(w.Name) > 64 {
		found.Refuse(true, "name", "is not a world's name", "use 3 to 64 letters, digits, _ and -, starting with a letter or digit")
	} else {
		found.Add("name", saves.CheckWorldName(w.Name))
	}
	found.Refuse(isDeviceName(w.Name), "name", "is a device's name on Windows", "choose another")
	found.Add("seed", saves.CheckSeedName(w.Seed))
	return found.Err()
}

// TokenFix says what IsToken accepts.
const TokenFix = "use letters, digits, _ and -, starting with a letter or digit"

// IsToken reports whether name is letters, digits, _ and -, and starts with a
// letter or digit.
func IsToken(name string) bool {
	return madeOf(name, letters+digits+"_-") && madeOf(name[:1], letters+digits)
}

func isDeviceName(name string) bool {
	name = strings.ToUpper(name)
	return slices.Contains([]string{"CON", "PRN", "AUX", "NUL"}, name) ||
		len(name) == 4 && (name[:3] == "COM" || name[:3] == "LPT") && madeOf(name[3:], digits[1:])
}
