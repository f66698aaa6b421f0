package game

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/machine"
)

// This file is what the game writes beside its worlds and characters.

func (g *game) writeFile(path string, lines []string) {
	g.complain(errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(strings.Join(lines, "")), 0o644)))
}

func readLines(path string) []string {
	text, _ := os.ReadFile(path) // there may be none
	return slices.Collect(strings.Lines(string(text)))
}

// prefer sets one of Unity's PlayerPrefs. They are a file on every system here.
func (g *game) prefer(key, value string) {
	path := g.install.Home.Preferences(g.root != "")
	lines := slices.DeleteFunc(readLines(path), func(line string) bool { return strings.HasPrefix(line, key+"=") })
	g.writeFile(path, append(lines, key+"="+value+"\n"))
}

// mostRecent is how many servers the game remembers.
const mostRecent = 11

// rememberServer merges the cloud's list of recent servers with the local one,
// puts name first, and writes both.
func (g *game) rememberServer(name string) {
	paths := []string{filepath.Join(g.install.Home.Cloud(), "serverlist", "recent"), filepath.Join(g.saveDir, "serverlist_local", "recent")}
	servers := []string{name + "\n"}
	for _, server := range slices.Concat(readLines(paths[0]), readLines(paths[1])) {
		if len(servers) < mostRecent && !slices.Contains(servers, server) {
			servers = append(servers, server)
		}
	}
	for _, path := range paths {
		_ = os.Rename(path, path+".old") // there may be none
		g.writeFile(path, servers)
	}
}

// openPlayerLists makes the lists that are missing, as a host does too.
func (g *game) openPlayerLists() {
	folder := either(g.install.OS == machine.MacOS, g.install.Home.UserData(), g.saveDir)
	for _, name := range []string{"admin", "permitted", "banned"} {
		if path := filepath.Join(folder, name+"list.txt"); readLines(path) == nil {
			g.writeFile(path, []string{"// List " + name + " players ID  ONE per line\n"})
		}
	}
	g.openAdminList(folder)
}
