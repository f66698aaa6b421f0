//go:build !windows

package main

import (
	"fmt"
	"testing"

	"vtlua/internal/sshd"
)

func TestWatchKeepsARemoteGameUpAndSendsItEachBuild(t *testing.T) {
	sshd.Need(t)
	host, err := newSandbox(t).addHost("box")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(host.Close)
	w := startWatch(t, map[string]string{
		"environments.json": fmt.Sprintf(`{"hosts": {"box": %s}, "environments": [{"name": "far", "roles": ["server"], "host": "box"}]}`, host.Host("")),
		"tests/a_spec.lua":  spec("one", `server:exec("say oops Error")`),
	}, "")
	w.next("oops", "FAILED")
	w.save("tests/a_spec.lua", spec("one", `print(server:exec("version"):line("OK"))`))
	w.next("The world was reused", "PASSED")
	w.save("bin/Marker.dll", markerBuild(t, "parent"))
	w.next("OK: 1.0.0", "PASSED")
	w.end("q", 0)
	if w.must(host.released()); host.Logins.Load() != 1 {
		t.Errorf("%d logins", host.Logins.Load())
	}
}
