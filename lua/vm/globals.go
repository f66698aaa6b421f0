package vm

import lua "github.com/yuin/gopher-lua"

// Globals is a shallow copy of the global variables, package and package.loaded.
type Globals map[*lua.LTable]map[lua.LValue]lua.LValue

// metatableKey stands for a table's metatable; no field can have this key.
var metatableKey = lua.LNil

// Globals copies the present globals.
func (v *VM) Globals() Globals {
	g := Globals{}
	for _, table := range []*lua.LTable{v.L.G.Global, v.loaded, v.pkg} {
		fields := map[lua.LValue]lua.LValue{metatableKey: table.Metatable}
		table.ForEach(func(key, value lua.LValue) { fields[key] = value })
		g[table] = fields
	}
	return g
}

// Change is one global that has another value than in a copy.
type Change struct {
	table          *lua.LTable
	key, old, next lua.LValue
}

// Changes lists what differs now from the copy.
func (g Globals) Changes() []Change {
	var changes []Change
	for table, fields := range g {
		table.ForEach(func(key, value lua.LValue) {
			if fields[key] == nil {
				changes = append(changes, Change{table, key, lua.LNil, value})
			}
		})
		for key, old := range fields {
			now := table.Metatable
			if key != metatableKey {
				now = table.RawGet(key)
			}
			if now != old {
				changes = append(changes, Change{table, key, old, now})
			}
		}
	}
	return changes
}

// Accept makes a change part of the copy.
func (g Globals) Accept(c Change) { g[c.table][c.key] = c.next }

// Undo takes the change back.
func (c Change) Undo() { c.set(c.old) }

// Redo makes the change again.
func (c Change) Redo() { c.set(c.next) }

func (c Change) set(value lua.LValue) {
	if c.key == metatableKey {
		c.table.Metatable = value
	} else {
		c.table.RawSet(c.key, value)
	}
}
