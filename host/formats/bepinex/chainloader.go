package bepinex

import (
	"strconv"
	"strings"

	"vtlua/host/base/digest"
)

// declared is a plugin with the DLL that declares it.
type declared struct {
	Plugin
	from *DLL
}

// checkPlugins applies the rules of BepInEx's chainloader, and sets each DLL's
// Loads. It refuses wherever something that the person asked for would not load.
func (c *checker) checkPlugins(dlls []DLL) {
	running, elsewhere := c.filterByProcess(dlls)
	all, byGUID, byFolded := []*declared{}, map[string]*declared{}, map[string]*declared{}
	for _, p := range running {
		switch first := byFolded[strings.ToLower(p.GUID)]; {
		case first == nil:
			all, byGUID[p.GUID], byFolded[strings.ToLower(p.GUID)] = append(all, p), p, p
		case first.GUID == p.GUID:
			c.warnIf(isSpare(first, p), p.from.Label, "keep one of them", "%s is declared twice: by %s (%s) and by %s (%s)",
				p.GUID, first.from.Shown, first.Version, p.from.Shown, p.Version)
			if first.Version.Less(p.Version) {
				*first = *p
			}
		default:
			c.refuse(p.from.Label, "keep one of them, or change a GUID", "%s of %s and %s of %s differ only in case, and BepInEx may load only one",
				first.GUID, first.from.Shown, p.GUID, p.from.Shown)
		}
	}
	for _, p := range all {
		p.from.Loads = append(p.from.Loads, p.Plugin)
		for _, guid := range p.Incompatibilities {
			if other := byGUID[guid]; other != nil {
				c.refuse(p.from.Label, "remove one of them", "%s is incompatible with %s, which %s declares", p.from.Shown, guid, other.from.Shown)
			}
		}
		for _, d := range p.Dependencies {
			if d.Hard {
				c.checkDependency(p, d, byFolded[strings.ToLower(d.GUID)], elsewhere[d.GUID])
			}
		}
	}
	c.checkCycles(all, byGUID)
}

// filterByProcess leaves out the plugins for another program. That is normal for
// some of a mod's or a folder's plugins, and refused when none of them is left.
func (c *checker) filterByProcess(dlls []DLL) (running []*declared, elsewhere map[string]*declared) {
	var others []*declared
	runs := map[string]bool{} // by label and by path
	for i, d := range dlls {
		for _, plugin := range d.Plugins {
			if p := (&declared{plugin, &dlls[i]}); p.RunsIn(c.Process) {
				running, runs[d.Label], runs[d.Path] = append(running, p), true, true
			} else {
				others = append(others, p)
			}
		}
	}
	elsewhere = map[string]*declared{}
	for _, p := range others {
		elsewhere[p.GUID] = p
		what := p.from.Shown
		if len(p.from.Plugins) > 1 {
			what = p.GUID + " of " + what
		}
		c.warnIf(p.from.InFolder && runs[p.from.Label] || runs[p.from.Path], p.from.Label, `leave it out of this game, or add [BepInProcess("`+c.Process+`.exe")]`,
			"%s runs only in %s, and this game is %s", what, word(strings.Join(p.Processes, ", ")), c.Process)
	}
	return running, elsewhere
}

// isSpare reports whether a second declaration of a GUID is harmless: the DLLs are
// copies, or one folder also holds an older build. Two different builds of one version
// are not, since the order in which the system lists files would decide which one loads.
func isSpare(a, b *declared) bool {
	if a.Version.Less(b.Version) || b.Version.Less(a.Version) {
		return a.from.Label == b.from.Label && a.from.InFolder && b.from.InFolder
	}
	first, err := digest.MD5(a.from.Path)
	second, _ := digest.MD5(b.from.Path)
	return err == nil && first == second
}

func (c *checker) checkDependency(p *declared, d Dependency, found, elsewhere *declared) {
	needs := p.from.Shown + " needs " + word(d.GUID)
	if d.Minimum != nil {
		needs += " " + d.Minimum.String() + " or newer"
	}
	switch {
	case found == nil && elsewhere != nil:
		c.refuse(p.from.Label, "leave both out of this game", "%s, and %s does not run in %s", needs, elsewhere.from.Shown, c.Process)
	case found == nil:
		c.refuse(p.from.Label, "add the DLL of "+word(d.GUID)+" to plugins", "%s, %w", needs, Missing("which no staged DLL declares"))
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
