package game

import (
	"cmp"
	"os"
	"strings"
	"time"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/faults"
)

// moment injects the faults that are due at a moment of the game's life.
func (g *game) moment(name string) {
	for _, f := range g.faults.Moment(name) {
		g.Record("fault", f.Name)
		g.inject(f)
	}
}

// around injects a command's faults that come before its effect, or after.
func (g *game) around(due faults.List, after bool) {
	for _, f := range due {
		if f.After == after {
			g.inject(f)
		}
	}
}

// inject carries out the faults that make the game do something. Those that damage a
// reply are package socket's, and those that last are looked up where they apply.
func (g *game) inject(f faults.Fault) {
	switch f.Name {
	case "freeze":
		if f.Value == "long" {
			g.age()
		}
		time.Sleep(f.Duration(24 * time.Hour))
	case "crash":
		g.crash(int(f.Number(1)))
	case "kick":
		g.kick()
	case "die":
		g.die()
	case "drift":
		if p := g.subject(f.Value); p != nil {
			p.drifted = true
		}
	case "log":
		level, source, text := "Error", "Simulator", f.Value
		if header, rest, ok := strings.Cut(text, "]"); ok && strings.HasPrefix(header, "[") {
			level, source, _ = strings.Cut(header[1:], ":")
			text = strings.TrimPrefix(rest, " ")
		}
		if source == "Unity" {
			g.log.UnityOnly(text)
		} else {
			g.log.Write(strings.TrimSpace(level), strings.TrimSpace(source), text)
		}
	case "change-install":
		g.writeIntoInstall(cmp.Or(f.Value, g.install.Data+"/boot.config"))
	case "add-to-install":
		g.writeIntoInstall(cmp.Or(f.Value, "added-by-a-mod.txt"))
	}
}

// age lets an hour pass at once for a game thread that is about to block.
func (g *game) age() {
	g.update(func(s *status) { s.lastFrame = time.Now().Add(-time.Hour) })
	if g.cli != nil {
		close(g.cli.Overdue)
	}
}

// subject is the plugin that a fault names, by default the last loaded one other than ValheimCLI and the bridge.
func (g *game) subject(guid string) *Mod {
	if guid != "" {
		return g.plugin(guid)
	}
	for i := len(g.plugins) - 1; i >= 0; i-- {
		if g.plugins[i].GUID != cliGUID && g.plugins[i].GUID != bridge.GUID {
			return g.plugins[i]
		}
	}
	return g.plugin(cliGUID)
}

// writeIntoInstall appends to a file of Steam's install, also when this game runs from a profile.
func (g *game) writeIntoInstall(name string) {
	root, err := os.OpenRoot(g.install.Home.Install(g.install.Role))
	if err == nil {
		defer root.Close()
		old, _ := root.ReadFile(name) // an added file has no content yet
		err = root.WriteFile(name, append(old, "written by the game\n"...), 0o644)
	}
	g.complain(err)
}
