package stage

import (
	"context"
	"os"
	"strings"
	"testing"

	"vtlua/host/machine"
)

// fileStore stands in for the registry, in a file that the fake game can write.
type fileStore string

func (f fileStore) Export(context.Context) ([]byte, error) { return os.ReadFile(string(f)) }

func (f fileStore) Import(_ context.Context, exported []byte) error {
	return os.WriteFile(string(f), exported, 0o666)
}

func TestPreferencesStayOnceTheUserHasPlayed(t *testing.T) {
	r := newRig(t)
	r.runner("abandon", 0)
	r.killGames()
	since := tree{"registry": "my new settings", "home/user/Player.log": "a session of the user's"}
	since.write(r.root)
	told := r.recover()
	r.expect(since)
	r.expect(tree{"data/kept/run-1/preferences": "settings"})
	if !strings.Contains(told, "the game's preferences stay") {
		t.Error(told)
	}
}

func TestWhatTheUsersOwnGamesWriteMeanwhileStays(t *testing.T) {
	for role, theirs := range map[machine.Role]tree{
		machine.Server: {"home/user/bannedlist.txt": "a griefer"},
		machine.Client: {"registry": "my new settings", "home/user/prefs": "my new settings"},
	} {
		r := newRig(t)
		r.games = []machine.Game{{PID: 42, Role: role}}
		s, _ := r.open()
		ours := map[machine.Role]machine.Role{machine.Server: machine.Client, machine.Client: machine.Server}[role]
		r.start(s.Effects(ours, r.path("out")), r.path("data/game"), script{AtStart: theirs})
		ok(s.Close(ctx))
		r.expect(theirs)
	}
}
