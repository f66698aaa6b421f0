package main

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionIsTheReleaseThenTheModuleThenTheCommit(t *testing.T) {
	commit := []debug.BuildSetting{{Key: "vcs.revision", Value: "0123456789abcdef"}, {Key: "vcs.modified", Value: "true"}}
	for _, c := range []struct {
		release, module string
		settings        []debug.BuildSetting
		want            string
	}{
		{"v1.2.0", "v1.1.0", commit, "v1.2.0"},
		{"", "v1.1.0", commit, "v1.1.0"},
		{"", "(devel)", commit, "devel-0123456789ab+dirty"},
		{"", "(devel)", nil, ""},
	} {
		if got := versionOf(c.release, &debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: c.settings}); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}
