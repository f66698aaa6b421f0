package inspect

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/machine/install"
)

// Install describes a game folder of any system.
type Install struct {
	Kind     string       `json:"kind"`
	Role     machine.Role `json:"role"`
	Platform machine.OS   `json:"platform"`
	Pins     struct {
		Game     string  `json:"game"`
		Loader   *string `json:"loader"` // null without BepInEx
		Patchers string  `json:"patchers"`
	} `json:"pins"`
}

func readInstall(dir string) (Result, error) {
	game, err := install.Open(dir)
	if err != nil {
		return nil, err
	}
	pins, err := install.Pins(dir)
	_, coreErr := os.Stat(filepath.Join(dir, "BepInEx", "core"))
	if unmodded := errors.Is(coreErr, fs.ErrNotExist) && pins.Game != "" && pins.Patchers != ""; err != nil && !unmodded {
		return nil, fault.Split(err)[0]
	}
	i := &Install{Kind: "install", Role: game.Role, Platform: game.OS}
	i.Pins.Game, i.Pins.Loader, i.Pins.Patchers = pins.Game, optional(pins.Loader), pins.Patchers
	return i, nil
}

// Text implements Result.
func (i *Install) Text() string {
	var r rows
	r.add("install", "%s for %s", i.Role.Title(), i.Platform.Title())
	r.add("game pin", "%s", i.Pins.Game)
	if i.Pins.Loader != nil {
		r.add("loader pin", "%s", *i.Pins.Loader)
	} else {
		r.add("loader pin", "none: BepInEx is not installed here")
	}
	r.add("patchers pin", "%s", i.Pins.Patchers)
	return r.String()
}
