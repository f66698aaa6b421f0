package stage

import (
	"os"
	"testing"

	"vtlua/host/base/files"
	"vtlua/host/base/secret"
	"vtlua/host/stage/journal"
)

func TestRecoveryLeavesAModThatTheUserHasDisabledOrUninstalledSince(t *testing.T) {
	const dir = "game/BepInEx/plugins/Me-Mod"
	for name, c := range map[string]struct {
		change func(r *rig) error
		want   tree
	}{
		"untouched":   {func(*rig) error { return nil }, tree{dir + "/Mod.dll": "released"}},
		"uninstalled": {func(r *rig) error { return os.RemoveAll(r.path(dir)) }, tree{dir + "/Mod.dll": "(missing)"}},
		"disabled": {func(r *rig) error { return os.Rename(r.path(dir+"/Mod.dll"), r.path(dir+"/Mod.dll.old")) },
			tree{dir + "/Mod.dll": "(missing)", dir + "/Mod.dll.old": "built"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.given(tree{dir + "/Mod.dll": "released"})
			s := must(Open(ctx, r.machine(), journal.Run{ID: "killed", Output: r.path("out")}, new(secret.Set)))
			e := must(s.Effects(BuildRole, r.path("out")).Protect(ctx, InstalledMod{Places: []string{r.path("game/BepInEx/plugins")}, Names: []string{"Mod"}}))
			tree{dir + "/Mod.dll": "built"}.write(r.root)
			ok(os.WriteFile(s.journal.Dir+"/"+string(BuildRole)+processSuffix, nil, 0o666))
			ok(c.change(r))
			e.intent.(*protectedMod).stamps = nil // as in a recovery
			must(e.Undo(ctx))
			ok(s.Close(ctx))
			r.expect(c.want)
			if name != "untouched" && len(must(files.List(r.path("out"), "copied-by-build"))) != 1 {
				t.Error("the earlier version was not kept")
			}
		})
	}
}
