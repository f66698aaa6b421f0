package placement

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

const goodTrace = "OK: TELEPORT_TRACE id=3 distant=True requestedMs=70 movedMs=2070 areaReadyMs=2500 floorReadyMs=2600 doneMs=8070 floorAtDone=True final=120.00,33.50,-40.00"

func TestTraceMarshalsAsItsEvidenceFile(t *testing.T) {
	timing, err := parseTrace(goodTrace, 3)
	got, _ := json.Marshal(timing)
	want := `{"Id":3,"Distant":true,"RequestedMs":70,"MovedMs":2070,"AreaReadyMs":2500,"FloorReadyMs":2600,"DoneMs":8070,` +
		`"FloorAtDone":true,"FinalX":120,"FinalY":33.5,"FinalZ":-40,"Raw":"` + goodTrace + `"}`
	if err != nil || string(got) != want {
		t.Fatalf("got %s, %v", got, err)
	}
}

func TestTraceIsWholeAndConsistent(t *testing.T) {
	for _, c := range []struct{ old, new, want string }{
		{"movedMs=2070", "movedMs=-1", ""},
		{"areaReadyMs=2500 floorReadyMs=2600", "areaReadyMs=70 floorReadyMs=70", ""},
		{"floorReadyMs=2600 doneMs=8070 floorAtDone=True", "floorReadyMs=-1 doneMs=15070 floorAtDone=False", ""},
		{"distant=True", "distant=True retries=0", ""},
		{"id=3", "id=2", "is not the armed one, 3"},
		{" distant=True", "", "fields once"},
		{"distant=True", "id=3", "fields once"},
		{"distant=True", "distant=True id=3", "fields once"},
		{"distant=True", "near=True", "fields once"},
		{"distant=True", "distant=1", "malformed"},
		{"doneMs=8070", "doneMs=8.5", "malformed"},
		{"33.50", "NaN", "malformed"},
		{"33.50", "33,50", "malformed"},
		{"requestedMs=70", "requestedMs=-1", "outside the teleport"},
		{"movedMs=2070", "movedMs=69", "outside the teleport"},
		{"movedMs=2070", "movedMs=-2", "outside the teleport"},
		{"doneMs=8070", "doneMs=2599", "outside the teleport"},
		{"floorReadyMs=2600", "floorReadyMs=-1", "about the floor"},
		{"floorAtDone=True", "floorAtDone=False", "about the floor"},
		{"areaReadyMs=2500", "areaReadyMs=-1", "about the floor"},
		{"areaReadyMs=2500", "areaReadyMs=2601", "about the floor"},
	} {
		_, err := parseTrace(strings.Replace(goodTrace, c.old, c.new, 1), 3)
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v, want %q", c.new, err, c.want)
		}
	}
}

const twoPeers = "OK: 2 peer(s)\nPEER 1 reference position=0.0,0.00,0.0 zone=0,0\nPEER 2 character position=1.0,30.00,2.0 zone=0,0"

func TestPeersAgreeWithTheirCount(t *testing.T) {
	count, players, err := parsePeers(strings.Split("a late line\n"+twoPeers, "\n"))
	if err != nil || count != 2 || len(players) != 1 || players[0] != (peer{2, 1, 2}) {
		t.Errorf("got %d, %v, %v", count, players, err)
	}
	for _, change := range [][2]string{{"OK: 2", "OK: 1"}, {"OK: 2 peer(s)", ""}, {"PEER 2", "PEER 3"}, {"character", "ghost"}, {"1.0,30.00", "here"}} {
		if _, _, err := parsePeers(strings.Split(strings.Replace(twoPeers, change[0], change[1], 1), "\n")); !errors.Is(err, wire.ErrGarbled) {
			t.Errorf("%q: got %v", change, err)
		}
	}
}

const standing = `{"source":"local-player-support","complete":true,"units":"metres","x":10,"y":40,"z":20,"speed":0,` +
	`"grounded":true,"flying":false,"attached":false,"dead":false,"teleporting":false}`

func TestSupportedIsThePluginsRule(t *testing.T) {
	for _, c := range []struct {
		old, new string
		kind     fault.Kind
		want     string
	}{
		{`"x":10`, `"x":12`, "", ""},
		{`"y":40`, `"y":40.3`, "", ""},
		{`"speed":0`, `"speed":0.15`, "", ""},
		{`"x":10`, `"x":12.01`, fault.Support, "2.01 m away"},
		{`"y":40`, `"y":39.69`, fault.Support, "at the height 39.69, and the ground should be at 40.00"},
		{`"speed":0`, `"speed":0.16`, fault.Support, "moves at 0.16 m/s"},
		{`"grounded":true`, `"grounded":false`, fault.Support, "not grounded"},
		{`"attached":false`, `"attached":true`, fault.Support, "attached"},
		{`"dead":false`, `"dead":true`, fault.Support, "dead"},
		{`"teleporting":false`, `"teleporting":true`, fault.Support, "teleporting"},
		{`"flying":false`, `"flying":true`, fault.Flying, "flying"},
		{`"flying":false,`, ``, fault.Failed, "lacks flying"},
		{`"speed":0`, `"speed":null`, fault.Failed, "lacks speed"},
		{`metres`, `feet`, fault.Failed, "not in metres"},
		{`local-player`, `other`, fault.Failed, "source"},
	} {
		s, err := decodeSupport([]byte(strings.Replace(standing, c.old, c.new, 1)))
		if err == nil {
			err = judge(Point{X: 10, Z: 20}.At(40), s)
		}
		if fault.KindOf(err) != c.kind || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got %v", c.new, err)
		}
	}
}

func FuzzReplies(f *testing.F) {
	for _, seed := range []string{goodTrace, twoPeers, standing} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if timing, err := parseTrace(text, 3); err == nil {
			if _, err := json.Marshal(timing); err != nil || timing.ID != 3 || timing.FloorReadyMs > timing.DoneMs {
				t.Errorf("accepted %+v: %v", timing, err)
			}
		}
		if count, players, err := parsePeers(strings.Split(text, "\n")); err == nil && len(players) > count {
			t.Errorf("%d peers, and the players %v", count, players)
		}
		if s, err := decodeSupport([]byte(text)); err == nil && !json.Valid(s.Raw) {
			t.Errorf("accepted %q", text)
		}
	})
}
