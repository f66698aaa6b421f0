package bepinex

import (
	"strconv"
	"strings"
)

// declared is a plugin with the DLL that declares it.
type declared struct {
	Plugin
	from File
}

// checkPlugins applies the rules of BepInEx's chainloader, and refuses
// wherever that would drop a plugin.
func (c *checker) checkPlugins(dlls []DLL) {
	var all []*declared
	byGUID, byFolded := map[string]*declared{}, map[string]*declared{}
	for _, d := range dlls {
		for _, plugin := range d.Plugins {
			p := &declared{plugin, d.File}
			switch first := byFolded[strings.ToLower(p.GUID)]; {
			case first == nil:
				all, byGUID[p.GUID], byFolded[strings.ToLower(p.GUID)] = append(all, p), p, p
			case first.GUID == p.GUID:
				c.refuse(d.Label, "keep one of them", "%s is declared twice: by %s (%s) and by %s (%s)",
					p.GUID, first.from.Shown, first.Version, d.Shown, p.Version)
			default:
				c.refuse(d.Label, "keep one of them, or change a GUID", "%s of %s and %s of %s differ only in case, and BepInEx may load only one",
					first.GUID, first.from.Shown, p.GUID, d.Shown)
			}
		}
	}
	for _, p := range all {
		if !p.RunsIn(c.Process) {
			c.refuse(p.from.Label, `leave it out of this game, or add [BepInProcess("`+c.Process+`.exe")]`,
				"%s runs only in %s, and this game is %s", p.from.Shown, word(strings.Join(p.Processes, ", ")), c.Process)
		}
		for _, guid := range p.Incompatibilities {
			if other := byGUID[guid]; other != nil {
				c.refuse(p.from.Label, "remove one of them", "%s is incompatible with %s, which %s declares", p.from.Shown, guid, other.from.Shown)
			}
		}
		for _, d := range p.Dependencies {
			if d.Hard {
				c.checkDependency(p, d, byFolded[strings.ToLower(d.GUID)])
			}
		}
	}
	c.checkCycles(all, byGUID)
}

func (c *checker) checkDependency(p *declared, d Dependency, found *declared) {
	needs := p.from.Shown + " needs " + word(d.GUID)
	if d.Minimum != nil {
		needs += " " + d.Minimum.String() + " or newer"
	}
	switch {
	case found == nil:
		c.refuse(p.from.Label, "add the DLL of "+word(d.GUID)+" to plugins", "%s, which no staged DLL declares", needs)
	case found.GUID != d.GUID:
		c.refuse(p.from.Label, "spell the GUID in [BepInDependency] with the same case", "%s, and %s declares %s", needs, found.from.Shown, found.GUID)
	case found.Version.Less(d.Minimum):
		c.refuse(found.from.Label, "update "+found.from.Shown, "%s, and %s is %s", needs, found.from.Shown, found.Version)
	}
}

// checkCycles refuses a cycle of dependencies, soft ones too. It names the
// first alone: each further one would repeat much of its path.
func (c *checker) checkCycles(all []*declared, byGUID map[string]*declared) {
	const finished = -1
	place := map[*declared]int{} // in trail, from 1
	var trail []string
	var visit func(p *declared) bool
	visit = func(p *declared) bool {
		if p == nil || place[p] == finished {
			return false
		}
		trail = append(trail, p.GUID)
		if at := place[p]; at > 0 {
			c.refuse(p.from.Label, "remove one of those [BepInDependency] attributes, or one of the plugins",
				"%s is in a cycle of dependencies, for which BepInEx loads no plugin at all: %s", p.from.Shown, strings.Join(trail[at-1:], " -> "))
			return true
		}
		place[p] = len(trail)
		for _, d := range p.Dependencies {
			if visit(byGUID[d.GUID]) {
				return true
			}
		}
		place[p], trail = finished, trail[:len(trail)-1]
		return false
	}
	for _, p := range all {
		if visit(p) {
			return
		}
	}
}

// word is a DLL's text for a message: quoted when empty or not plainly printable.
func word(text string) string {
	if quoted := strconv.Quote(text); text == "" || len(quoted) != len(text)+2 {
		return quoted
	}
	return text
}
