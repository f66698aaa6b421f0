package stage

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"vtlua/host/base/files"
	"vtlua/host/machine"
)

func TestAJournalOfTheFirstReleaseIsRecovered(t *testing.T) {
	r := &rig{T: t, root: files.Resolved(t.TempDir())}
	for _, file := range must(txtar.ParseFile("testdata/journal-1.txtar")).Files {
		text := strings.ReplaceAll(string(file.Data), "ROOT", filepath.ToSlash(r.root))
		if filepath.Ext(file.Name) == ".journal" {
			text = strings.TrimSpace(text) // txtar ends every file with a line break
		}
		tree{file.Name: text}.write(r.root)
		if filepath.Ext(file.Name) != processSuffix {
			ok(os.Chtimes(r.path(file.Name), time.Time{}, time.Unix(1e9, 0))) // before the game ended
		}
	}
	const user = "h/sim/user/IronGate/Valheim/"
	recovered := must(Recover(ctx, &machine.Machine{Data: r.path("h/sim/data"), UserData: r.path(user), Host: r}, false))
	if len(recovered) != 1 || strings.Count(recovered[0].String(), "done:") != 6 {
		t.Error(recovered)
	}
	r.expect(tree{user + "serverlist_local/recent": "a friend's server\n", user + "serverlist_local/recent.old": "an earlier server\n"})
	for pattern, want := range map[string]int{
		user + "*/vtlua*": 0, "out/host-world/vtlua*": 1, "out/character/vtlua*": 1, "out/user-files": 0, "h/sim/data/journal/*": 0,
	} {
		if found := must(filepath.Glob(r.path(pattern))); len(found) != want {
			t.Errorf("%s matches %v", pattern, found)
		}
	}
}
