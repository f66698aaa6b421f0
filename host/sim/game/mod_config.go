package game

import (
	"fmt"
	"slices"
	"strconv"

	"vtlua/host/sim/loader"
)

type syncedSetting struct {
	GUID  string
	Key   loader.Key
	Value string
}

// syncPatch is how ServerSync keeps a server's values out of a client's file.
var syncPatch = Patch{Method: "BepInEx.Configuration.ConfigEntryBase::GetSerializedValue()", Kind: "prefix", Owner: "org.bepinex.helpers.ServerSync", Priority: 400}

// Setting is an entry of a mod's .cfg file.
type Setting struct {
	mod   *Mod
	key   loader.Key
	entry *loader.Setting
}

// Bind declares a setting of its default's type: bool, int, float64 or string.
// With sync, the server's value replaces a client's while it is joined.
func (m *Mod) Bind(section, name string, otherwise any, sync bool) Setting {
	kind := map[string]string{"bool": "Boolean", "int": "Int32", "float64": "Single", "string": "String"}[fmt.Sprintf("%T", otherwise)]
	key := loader.Key{Section: section, Name: name}
	m.synced[key] = sync
	if sync && !slices.Contains(m.g.patches, syncPatch) {
		m.g.patches = append(m.g.patches, syncPatch)
	}
	return Setting{m, key, m.config.Bind(key, kind, fmt.Sprint(otherwise))}
}

// Get is the present value, as a bool, a float64 or a string.
func (s Setting) Get() any {
	switch s.entry.Type {
	case "Boolean":
		return s.entry.Value == "true"
	case "String":
		return s.entry.Value
	}
	n, _ := strconv.ParseFloat(s.entry.Value, 64)
	return n
}

// Set changes the value and saves the file. A synchronised one goes to the others, as
// with ServerSync. Where that is refused, the client alone keeps its new value.
func (s Setting) Set(value any) {
	s.entry.Value = fmt.Sprint(value)
	s.mod.saveConfig()
	if s.mod.synced[s.key] {
		s.mod.g.broadcast(message{Kind: settings, Settings: []syncedSetting{{s.mod.GUID, s.key, s.entry.Value}}}, nil)
	}
}

// LockConfig makes a server take changes of the plugin's synchronised settings from admins alone.
func (m *Mod) LockConfig() { m.locked = true }

func (g *game) settingsFrom(p *peer, list []syncedSetting) {
	for _, s := range list {
		if m := g.plugin(s.GUID); m != nil && m.synced[s.Key] && (!m.locked || g.isAdmin(p)) {
			Setting{m, s.Key, m.config.Settings[s.Key]}.Set(s.Value)
		}
	}
}

func (m *Mod) saveConfig() {
	if len(m.config.Settings) > 0 && m.own == nil {
		m.g.complain(m.config.Save(fmt.Sprintf("plugin %s v%s\n## Plugin GUID: %s", m.Name, m.Version, m.GUID)))
	}
}

func (g *game) syncedSettings() (list []syncedSetting) {
	for _, m := range g.plugins {
		for key, synced := range m.synced {
			if synced {
				list = append(list, syncedSetting{m.GUID, key, m.config.Settings[key].Value})
			}
		}
	}
	return list
}

func (g *game) takeSettings(list []syncedSetting) {
	for _, s := range list {
		m := g.plugin(s.GUID)
		if m == nil || !m.synced[s.Key] {
			continue
		}
		if m.own == nil {
			m.own = map[loader.Key]string{}
		}
		if _, kept := m.own[s.Key]; !kept {
			m.own[s.Key] = m.config.Settings[s.Key].Value
		}
		m.config.Settings[s.Key].Value = s.Value
	}
}

func (m *Mod) unsync() {
	for key, value := range m.own {
		m.config.Settings[key].Value = value
	}
	m.own = nil
}
