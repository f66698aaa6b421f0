// Package gameplay embeds the calls that are written in Lua over vt.clr, and
// knows which members of the game each of them uses.
package gameplay

import (
	"embed"
	"strings"
)

//go:embed *.lua members.txt
var files embed.FS

// Call is what a script calls, and the Lua behind it.
type Call struct {
	Functions []string // each as file.function
	Acts      bool     // it may change the game
	Client    bool     // it needs a player or a scene
}

func reads(functions ...string) Call { return Call{Functions: functions} }
func acts(functions ...string) Call  { return Call{Functions: functions, Acts: true} }

func (c Call) onClient() Call {
	c.Client = true
	return c
}

// Calls are named as messages name them.
var Calls = map[string]Call{
	"player.inventory":         reads("inventory.list").onClient(),
	"player.count":             reads("inventory.count").onClient(),
	"player.clear":             acts("inventory.clear").onClient(),
	"player.equip":             acts("inventory.equip").onClient(),
	"player.use":               acts("inventory.use").onClient(),
	"player.craft":             acts("crafting.craft").onClient(),
	"player.interact":          acts("interaction.interact").onClient(),
	"player.stats":             reads("character.stats").onClient(),
	"player.status_effects":    reads("character.status_effects").onClient(),
	"player.add_status_effect": acts("character.add_status_effect").onClient(),
	"player.skill":             reads("character.skill").onClient(),
	"player.set_skill":         acts("character.set_skill").onClient(),
	"player.die":               acts("character.die").onClient(),
	"placement.move":           acts("character.move").onClient(),
	"world.object":             reads("objects.object"),
	"world.creatures":          reads("objects.creatures").onClient(),
	"world.drops":              reads("objects.drops").onClient(),
	"world.items":              reads("containers.items").onClient(),
	"world.damage":             acts("combat.damage").onClient(),
	"world.destroy":            acts("objects.destroy"),
	"world.data":               reads("data.get"),
	"world.set_data":           acts("data.set"),
	"world.skip_time":          acts("settings.skip_time"),
	"world.set_config":         acts("settings.set_config"),
	"world.set_global_key":     acts("settings.set_global_key"),
	SpawnOptions:               acts("spawning.check", "spawning.prepare").onClient(),
	PlaceAtCost:                acts("building.check").onClient(),
	LiveConfig:                 reads("settings.live_config"),
	AwaitSpawns:                reads("spawning.await"),
	ChildContainers:            reads("containers.on_children"),
}

// The parts of calls that otherwise need no bridge.
const (
	SpawnOptions    = "world.spawn with level, items or frozen"
	PlaceAtCost     = "world.place with cost"
	LiveConfig      = "world.config on a joined client"
	AwaitSpawns     = "the wait for what another game has spawned"
	ChildContainers = "world.containers for carts and ships"
)

// Source is the file that the others require by this name, such as "gameplay.inventory".
func Source(module string) (file, text string, found bool) {
	name, ours := strings.CutPrefix(module, "gameplay.")
	source, err := files.ReadFile(name + ".lua")
	return name + ".lua", string(source), ours && err == nil
}
