package plan

import (
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
)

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

// Validate reports every problem that shows without reading the fixture.
func (h *HostWorld) Validate() error {
	var found problems
	if h.Create != nil {
		found.exclude("a world to create has no files or UID yet", given{"world", isSet(h.World)}, given{"world_uid", h.WorldUID != ""})
		found.add("create", h.Create.Validate())
	} else {
		err := checkPinnedDirectory(h.World)
		if err == nil && len(h.World.SHA256) > 0 {
			_, err = h.World.WorldName()
		}
		found.add("world", err)
		found.refuse(len(h.World.SHA256) == 0, "world: sha256", "a hosted fixture must be pinned file by file", "list each file's relative path with its SHA256")
		found.add("world_uid", CheckUID(h.WorldUID))
	}
	found.refuse(h.SaveDirectory != "" && !machine.IsFullPath(string(h.SaveDirectory)), "save_directory", "must be a full path", "leave it out for the game's own save folder")
	found.within("save_seconds", h.SaveSeconds, 1, 600)
	return found.err()
}

// SeededWorld is a world that does not exist yet.
type SeededWorld struct{ Name, Seed string }

// Validate refuses a name or a seed that the game or Windows would not take.
func (w SeededWorld) Validate() error {
	var found problems
	if !IsToken(w.Name) || len(w.Name) < 3 || len(w.Name) > 64 {
		found.refuse(true, "name", "is not a world's name", "use 3 to 64 letters, digits, _ and -, starting with a letter or digit")
	} else {
		found.add("name", saves.CheckWorldName(w.Name))
	}
	found.refuse(isDeviceName(w.Name), "name", "is a device's name on Windows", "choose another")
	found.add("seed", saves.CheckSeedName(w.Seed))
	return found.err()
}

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
