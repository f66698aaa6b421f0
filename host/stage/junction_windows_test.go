package stage

import (
	"os"
	"os/exec"
	"testing"

	"vtlua/host/base/files"
)

func TestAnInstallBehindAJunctionIsLinked(t *testing.T) {
	r := newRig(t)
	ok(os.Rename(r.path("game"), r.path("moved")))
	if output, err := exec.Command("cmd", "/c", "mklink", "/J", r.path("game"), r.path("moved")).CombinedOutput(); err != nil || !files.Taken(r.path("game/valheim.exe")) {
		t.Skipf("this system makes no junction: %v %s", err, output)
	}
	_, a := r.open()
	if p := must(a.Profile(ctx, r.spec())); !files.Taken(p.Executable) {
		t.Error("the profile lacks", p.Executable)
	}
}
