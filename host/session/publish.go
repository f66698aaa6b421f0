package session

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"

	"github.com/sirupsen/logrus"
)

// publishedFile is among a run's private files, for each game by its port.
const publishedFile = "published-%v.json"

// published tells a prompt in another process how to pin an owned game that is in a world.
type published struct {
	Name     string       `json:"name"`
	Role     machine.Role `json:"role"`
	Port     int          `json:"port"`
	Pins     spec.Pins    `json:"pins"`
	WorldUID string       `json:"worldUid"`
	Session  string       `json:"session"`
	Index    int          `json:"index"`           // in the session
	Joins    string       `json:"joins,omitempty"` // the name of its server or host
}

// publish withdraws the pins when uid is "". It serves only a prompt, so its
// failure fails no run.
func (g *Game) publish(b *boot, uid string) {
	var err error
	switch {
	case b.published == "":
	case uid == "":
		err = os.RemoveAll(b.published)
	default:
		game := published{g.Name(), g.Spec.Role, g.Spec.Port, g.Facts.Pins.Plugins(), uid, g.session.Name, slices.Index(g.session.Games, g), ""}
		if g.Joined != nil {
			game.Joins = g.Joined.Name()
		}
		text, _ := json.Marshal(game)
		err = os.WriteFile(b.published, text, 0o600)
	}
	if err != nil {
		logrus.WithError(err).Debug("the world pins are not published")
	}
}

// readPublished lists the games of the vtlua that is running, servers first.
func readPublished(m *machine.Machine) (games []published, err error) {
	const others = "`vtlua repl --session NAME` boots a game, and `vtlua repl --port 5555` attaches to one that you started"
	live := journal.Live(m.UserData)
	switch {
	case len(live) == 0:
		return nil, fault.New(fault.Refused, "no running vtlua has a game to attach to").WithFix(others)
	case len(live) > 1:
		return nil, fault.New(fault.Refused, "%d runs of vtlua have servers, and the prompt cannot tell which is meant", len(live)).
			WithFix("name a server's ValheimCLI port: vtlua repl --port N")
	}
	holder, dir := live[0].Run, live[0].Dir
	files, _ := fs.Glob(os.DirFS(dir), "*/"+fmt.Sprintf(publishedFile, "*")) // the pattern is valid
	for _, file := range files {
		var game published
		if text, err := os.ReadFile(filepath.Join(dir, file)); err == nil && json.Unmarshal(text, &game) == nil {
			games = append(games, game)
		}
	}
	if len(games) == 0 {
		return nil, fault.New(fault.Refused, "%s (run %s) has no game in a world", holder.Name, holder.ID).WithFix("try again once its game has booted")
	}
	slices.SortStableFunc(games, func(a, b published) int { return cmp.Or(cmp.Compare(b.Role, a.Role), a.Index-b.Index) })
	return games, nil
}
