package logs

import (
	"context"
	"slices"
	"strings"
	"testing"
)

func TestWhichExceptionsInterruptLoading(t *testing.T) {
	thrown := func(frames ...string) string {
		return "[Error  : Unity Log] NullReferenceException: no prefab\nStack trace:\n" + strings.Join(frames, " () (at <0>:0)\n") + " () (at <0>:0)\n"
	}
	const inHandshake = "[Info   : Unity Log] 01/05/2027 09:00:00: Exception in ZRpc::HandlePackage: System.IO.EndOfStreamException: short packet\n" +
		"  at Doors.Versions.Prefix () [0x00000] in <0>:0\n  at (wrapper dynamic-method) ZNet.DMD<ZNet::RPC_PeerInfo>(ZNet,ZRpc,ZPackage)\n"
	rules, _ := Compile(nil)
	excuse, err := rules.Expect("unknown-error", "[Error  : Unity Log] NullReferenceException: no prefab", "provoked")
	if err != nil {
		t.Fatal(err)
	}
	spawn := thrown("Doors.Patch.Postfix", "Game.DMD<Game::SpawnPlayer>", "Game.UpdateRespawn")
	for name, c := range map[string]struct {
		log      string
		loading  Loading
		expected []Expectation
		want     []string
	}{
		"in a prefix":              {log: thrown("Doors.Patch.Prefix", "Game.DMD<Game::Start>"), loading: OwnLoading, want: []string{"Game.Start"}},
		"after Start":              {log: thrown("Doors.Patch.Postfix", "Game.DMD<Game::Start>"), loading: OwnLoading, want: []string{"Game.Start"}},
		"after a database's Awake": {log: thrown("Doors.Patch.Postfix", "ObjectDB.DMD<ObjectDB::Awake>"), loading: OwnLoading, want: []string{"ObjectDB.Awake"}},
		"after the scene's Awake":  {log: thrown("Doors.Patch.Postfix", "ZNetScene.DMD<ZNetScene::Awake>"), loading: OwnLoading, want: []string{"ZNetScene.Awake"}},
		"elsewhere":                {log: thrown("Doors.Patch.Prefix", "Minimap.DMD<Minimap::Awake>"), loading: OwnLoading},
		"in each frame":            {log: spawn + spawn, loading: OwnLoading, want: []string{"Game.UpdateRespawn again", "Game.UpdateRespawn again"}},
		"expected":                 {log: spawn, loading: OwnLoading, expected: []Expectation{excuse}},
		"the server's handshake":   {log: inHandshake, loading: Admission, want: []string{"ZNet.RPC_PeerInfo"}},
		"the server's own work":    {log: thrown("Doors.Patch.Prefix", "ZNetScene.CreateObjects"), loading: Admission},
	} {
		f, path := following(t, "")
		add(t, path, "[Info   :   BepInEx] Loading [Doors 1.0.0]\n[Message:   BepInEx] Chainloader startup complete\n"+c.log)
		written, cancel := context.WithCancel(t.Context())
		cancel()
		var got []string
		f.WatchLoading(written, f.Start(), c.loading, nil, c.expected, func(one Interruption) {
			_, said, _ := strings.Cut(one.Err.Message, " ended ")
			said, _, _ = strings.Cut(said, ",")
			got = append(got, said+map[bool]string{true: " again"}[one.Retried])
		})
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
