package game

import (
	"errors"
	"fmt"

	"vtlua/host/sim/store"
	"vtlua/host/sim/terrain"
)

// ModWorld is the loaded world, as a mod acts on it.
type ModWorld struct{ g *game }

// World fails where a real mod would meet a null instance: at the menu.
func (m *Mod) World() (ModWorld, error) {
	if m.g.world == nil {
		return ModWorld{}, errors.New("no world is loaded")
	}
	return ModWorld{m.g}, nil
}

// Ground is the height of the ground, loaded or not.
func (w ModWorld) Ground(at terrain.Vec) float64 { return w.g.world.Ground(at) }

// Spawn adds an object and returns its id.
func (w ModWorld) Spawn(o store.Object) (string, error) {
	if !w.g.knows(o.Prefab) {
		return "", fmt.Errorf("there is no prefab %q", o.Prefab)
	}
	return w.g.create(o), nil
}

// Destroy removes an object and reports whether it existed.
func (w ModWorld) Destroy(id string) bool {
	exists := w.g.world.objects[id] != nil
	if exists {
		w.g.destroy(id)
	}
	return exists
}

// Store writes a value into an object, with which it is saved and shared. kind is its C# type.
func (w ModWorld) Store(id, key, kind, value string) error {
	if w.g.world.objects[id] == nil {
		return fmt.Errorf("there is no object %s", id)
	}
	w.g.setValue(id, key, kind, value)
	return nil
}

// Objects lists the objects that match, by name and position.
func (w ModWorld) Objects(matches func(*store.Object) bool) []store.Object {
	return w.g.world.find(matches)
}

// Keys lists the global keys, each as "name" or "name value".
func (w ModWorld) Keys() []string { return w.g.world.keys }

// SetKey sets or removes a global key on every side.
func (w ModWorld) SetKey(key string, set bool) { w.g.setKey(key, set) }

// Player is a player that this process knows of.
type Player struct {
	Name     string
	Position terrain.Vec
}

// Players lists the local player, then a server's peers.
func (m *Mod) Players() (players []Player) {
	if p := m.g.player; p != nil {
		players = append(players, Player{m.g.selected.Name, p.position})
	}
	for _, p := range m.g.peers {
		if p.character {
			players = append(players, Player{p.name, p.position})
		}
	}
	return players
}

// CustomData is the local player's custom data, which a logout saves with the character.
func (m *Mod) CustomData() (map[string]string, error) {
	if m.g.player == nil {
		return nil, errors.New("there is no local player")
	}
	return m.g.selected.Custom, nil
}
