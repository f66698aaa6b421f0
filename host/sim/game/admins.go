package game

import (
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// adminList is the game's SyncedList: it looks at its file when it is asked, and at most every ten seconds.
type adminList struct {
	path    string
	entries []string
	checked time.Time
	noticed bool
}

func (l *adminList) load() {
	l.entries = nil
	for _, line := range readLines(l.path) {
		if line = strings.TrimRight(line, "\r\n"); line != "" && !strings.HasPrefix(line, "//") {
			l.entries = append(l.entries, line)
		}
	}
}

func (g *game) openAdminList(folder string) {
	g.admins = adminList{path: filepath.Join(folder, "adminlist.txt")}
	g.admins.load()
}

// adminEntries are a server's. At full speed the first question after a change gets the old list.
func (g *game) adminEntries() []string {
	l := &g.admins
	switch {
	case !g.realTime:
		if before := *l; l.noticed {
			l.load()
			l.noticed = false
		} else {
			l.load()
			before.noticed = !slices.Equal(l.entries, before.entries)
			*l = before
		}
	case time.Since(l.checked) > 10*time.Second:
		l.load()
		l.checked = time.Now()
	}
	return l.entries
}

func (g *game) isAdmin(p *peer) bool {
	entries := g.adminEntries()
	return slices.Contains(entries, p.steamID) || slices.Contains(entries, "Steam_"+p.steamID)
}

// IsAdmin is ZNet.LocalPlayerIsAdminOrHost. A client goes by the list that it was
// sent as it joined, and finds itself there only with the platform's prefix.
func (m *Mod) IsAdmin() bool {
	return m.g.isServer() || slices.Contains(m.g.admins.entries, "Steam_"+m.g.steamID())
}

// Sender is who called an RPC.
type Sender struct {
	Name  string // the character's; "" for a client's server
	Admin bool
}

// Sender is nil outside an RPC's handler.
func (m *Mod) Sender() *Sender {
	switch g := m.g; {
	case g.caller == nil:
		return nil
	case g.caller.link == g.server:
		return &Sender{Admin: true}
	default:
		return &Sender{g.caller.name, g.isAdmin(g.caller)}
	}
}
