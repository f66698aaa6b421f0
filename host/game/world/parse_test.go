package world

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/game/placement"
	"vtlua/host/game/reading"
)

var centre = placement.Point{X: 16.25, Z: -8}

const (
	objectRow = "ZDO %s id=-12:%d pos=16.000,42.500,-8.000 rot=0.00,0.00,0.00 quat=0.000000,0.000000,0.000000,1.000000 scale=- persistent=True owner=9007199254740993"

	someObjects = `ZDO old oak id=-12:1 pos=16.000,42.500,-8.000 rot=0.00,0.00,0.00 quat=0,0,0,1 scale=- persistent=True owner=9007199254740993 location=5 seed=7
ZDO hash:-151837501 id=-12:2 pos=1.000,2.000,3.000 rot=0.00,0.00,0.00 quat=0,0,0,1 scale=- persistent=True owner=0
OK: ZDOS_AT 16.3,-8.0 r=8.0 zones=1 objects=2`

	someContainers = `CONTAINER iron chest pos=16.000,42.000,-8.000 defaultItemsRolled=True bytes=40 id=1:2
  ITEM Mega x Axe x3 quality=2 variant=1 durability=99.5 slot=0,0
CONTAINER piece_chest pos=17.000,42.000,-8.000 defaultItemsRolled=False bytes=-1 id=1:3
OK: CONTAINERS_AT 16.2,-8.0 r=8.0 containers=2 unreadable=0`

	someInstances = `PREFAB name=___MineRock5 m_meshFilter distance=0.50 pos=16.000,42.000,-8.000 rot=0.000,0.000,0.000 zdo=1:2 owner=7
PREFAB name=bush distance=3.00 pos=19.000,42.000,-8.000 rot=0.000,0.000,0.000 zdo=local owner=none
OK: NEARBY_PREFABS radius=8.0 count=2`
)

func lines(text string) []string { return strings.Split(text, "\n") }

func same(t *testing.T, got any, err error, want any) {
	t.Helper()
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v\nwant %#v", got, err, want)
	}
}

func TestNamesMayHoldSpaces(t *testing.T) {
	objects, err := parseObjects(lines(someObjects), centre, 8, "old oak")
	same(t, objects, err, []Object{{"old oak", "-12:1", 16, 42.5, -8, "9007199254740993"}})
	containers, err := parseContainers(lines(someContainers), centre, 8)
	same(t, containers, err, []Container{
		{Object{"iron chest", "1:2", 16, 42, -8, ""}, Contents{true, []Item{{"Mega x Axe", 3, 2, 1, 99.5}}}},
		{Object{"piece_chest", "1:3", 17, 42, -8, ""}, Contents{}},
	})
	instances, err := parseInstances(lines(someInstances), SceneOptions{Radius: 8})
	same(t, instances, err, []Instance{{"___MineRock5 m_meshFilter", new("1:2"), new("7"), 16, 42, -8, 0}, {"bush", nil, nil, 19, 42, -8, 0}})
}

func TestAPrefabUnknownToTheServerIsFoundByItsHash(t *testing.T) {
	objects, err := parseObjects(lines(someObjects), centre, 8, "Wood")
	same(t, objects, err, []Object{{"hash:-151837501", "-12:2", 1, 2, 3, "0"}})
}

var censuses = map[string]func([]string) (int, error){
	someObjects:    func(l []string) (int, error) { r, err := parseObjects(l, centre, 8, ""); return len(r), err },
	someContainers: func(l []string) (int, error) { r, err := parseContainers(l, centre, 8); return len(r), err },
	someInstances: func(l []string) (int, error) {
		r, err := parseInstances(l, SceneOptions{Radius: 8})
		return len(r), err
	},
}

func TestAPartialCensusIsIncomplete(t *testing.T) {
	for whole, parse := range censuses {
		all := lines(whole)
		last := len(all) - 1
		damaged := []string{"", strings.Join(all[:last], "\n"), all[last], whole + "\n" + all[last], whole + "\n" + all[0], "a foreign line\n" + strings.Join(all[1:], "\n")}
		for _, change := range [][2]string{{"=8.0", "=8.1"}, {" 16.", " 17."}, {",-8.0 ", ",8.0 "}, {"pos=16.000", "pos=NaN"}, {"pos=16.000", "pos=16,000"},
			{"unreadable=0", "unreadable=1"}, {" x3 ", " x "}, {" owner=", " "}, {" bytes=40", ""}} {
			if changed := strings.Replace(whole, change[0], change[1], 1); changed != whole {
				damaged = append(damaged, changed)
			}
		}
		for _, text := range damaged {
			if rows, err := parse(lines(text)); rows != 0 || !fault.Is(err, fault.Incomplete) {
				t.Errorf("got %d rows, %v, of\n%s", rows, err, text)
			}
		}
	}
}

func vector(n ...float64) (v decode.Object) {
	for i := range n {
		v = append(v, decode.Member{Key: axes[i], Value: n[i]})
	}
	return v
}

var calls = []struct {
	output, summary string
	want            []any
}{
	{"", "void", []any{nil}},
	{"VALUE null", "List<int>", []any{nil}},
	{"VALUE -5", "int", []any{-5.0}},
	{"VALUE 1E-05", "float? via=ZNet.instance", []any{1e-05}},
	{"VALUE 5", "long", []any{"5"}},
	{"VALUE 9007199254740993", "object", []any{"9007199254740993"}},
	{"VALUE 1.10", "Version", []any{"1.10"}},
	{`VALUE "a \"b\" \\ \n\u0001 é items=3"`, "string", []any{"a \"b\" \\ \n\x01 é items=3"}},
	{`VALUE "null"`, "string", []any{"null"}},
	{"VALUE 1,2.5,-3", "Vector3", []any{vector(1, 2.5, -3)}},
	{"VALUE Meadows, Swamp", "Biome", []any{"Meadows, Swamp"}},
	{"VALUE true\nOUT height=31.5\nOUT name=\"a=b\"", "bool", []any{true, 31.5, "a=b"}},
	{"", "int[] items=0 shown=0", []any{[]any{}}},
	{"ITEM 0 1\nITEM 1 2", "List<long> items=2 shown=2", []any{[]any{"1", "2"}}},
	{"ITEM 0 null\nITEM 1 \"a\"", "List<string> items=2 shown=2", []any{[]any{false, "a"}}},
	{"ITEM 0 \"a\" => null", "Dictionary<string, string> items=1 shown=1", []any{map[any]any{"a": false}}},
	{"ITEM 0 1", "KeyCollection<int, long> items=1 shown=1", []any{[]any{1.0}}},
	{"ITEM 0 \"a => b\" => 7\nITEM 1 \"c\" => 8", "Dictionary<string, long> items=2 shown=2", []any{map[any]any{"a => b": "7", "c": "8"}}},
	{"ITEM 0 1,2 => \"x\"", "Dictionary<Vector2i, string> items=1 shown=1", []any{map[any]any{"1,2": "x"}}},
}

func callReply(output, summary string) string {
	return output + "\nOK: CALL A.B kind=method overload=(int,out:string) type=" + summary
}

func TestCallValuesFollowTheDeclaredType(t *testing.T) {
	for _, c := range calls {
		got, err := parseCall(lines(callReply(c.output, c.summary)))
		same(t, got, err, c.want)
	}
}

func TestCallRefusesPartOfAResult(t *testing.T) {
	for reply, want := range map[string]fault.Kind{
		callReply("ITEM 0 1\nMORE 4 of 5 items not shown; raise --limit (now 1)", "int[] items=5 shown=1"): fault.Incomplete,
		callReply("ITEM 0 1", "int[] items=2 shown=2"):                                                     fault.Failed,
		callReply("ITEM 1 1", "int[] items=1 shown=1"):                                                     fault.Failed,
		callReply("ITEM 0 Key => 1\nITEM 1 Key => 2", "Dictionary<Key, int> items=2 shown=2"):              fault.Refused,
		callReply("", "int"): fault.Failed,
		"VALUE 1":            fault.Failed,
	} {
		if _, err := parseCall(lines(reply)); fault.KindOf(err) != want {
			t.Errorf("got %v, of\n%s", err, reply)
		}
	}
}

func TestContentStates(t *testing.T) {
	entry := func(name string, listed int, resolves string) string {
		return fmt.Sprintf(`"name":%q,"hash":%d,"listed":%d,"resolves":%s`, name, saves.StableHash(name), listed, resolves)
	}
	const none = `{"name":null,"lookup":"none"}`
	recipe := `{"name":"R","enabled":false,"amount":2,"minStationLevel":1,"item":{"name":"A","lookup":"resolved"},"station":` + none +
		`,"resources":[{"name":"Wood","lookup":"resolved","amount":3},{"name":"Gone","lookup":"unresolved","amount":1}]}`
	piece := func(tool string, enabled bool) string {
		return fmt.Sprintf(`{%s,"tool":%q,"hasComponent":true,"enabled":%t,"station":%s,"resources":[]}`, entry("P", 1, `"P"`), tool, enabled, none)
	}
	data := `{"source":"s","scope":[],"owner":{"guid":"g","installed":true},"totals":{"items":1,"prefabs":1},"statusEffects":[],"items":[{` +
		strings.Join([]string{entry("A", 1, `"A"`), entry("B", 0, `"B"`), entry("C", 1, "null"), entry("D", 2, `"D"`), entry("E", 1, `"X"`)}, "},{") +
		`}],"prefabs":[{` + entry("A", 1, `"A"`) + `}],"recipes":[` + recipe + "," + recipe + `],"pieces":[` + piece("Hammer", true) + "," + piece("Hoe", false) +
		fmt.Sprintf(`],"collisions":[{"registry":"prefabs","hash":%d}]}`, saves.StableHash("A"))
	raw, err := reading.Decode[contentCensus]([]byte(data), "s")
	if err != nil {
		t.Fatal(err)
	}
	c, err := raw.byName()
	same(t, c.Problems, err, []string{"item B: missing", "item C: missing", "item D: duplicate", "item E: duplicate", "prefab A: duplicate",
		"recipe R needs Gone: unresolved", "recipe R: duplicate", "piece P: unresolved"})
	same(t, []any{len(c.Items), c.Items["A"].State, c.Pieces["P"].Tools, c.Pieces["P"].State}, nil, []any{3, present, []string{"Hammer", "Hoe"}, unresolved})
	same(t, c.Recipes["R"], nil, Recipe{"R", duplicate, false, new("A"), nil, 2, 1, map[string]int{"Wood": 3, "Gone": 1}})

	raw.Items[0].Hash++
	if _, err := raw.byName(); err == nil || !strings.Contains(err.Error(), "not that name's") {
		t.Errorf("a wrong hash gave %v", err)
	}
	if _, err := reading.Decode[contentCensus]([]byte(strings.Replace(data, `"listed":0,`, "", 1)), "s"); err == nil || !strings.Contains(err.Error(), "lacks items[1].listed") {
		t.Errorf("a missing field gave %v", err)
	}
}

func FuzzReplies(f *testing.F) {
	for seed := range censuses {
		f.Add(seed)
	}
	for _, c := range calls {
		f.Add(callReply(c.output, c.summary))
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range censuses {
			if rows, err := parse(lines(text)); err == nil && !strings.Contains(text, fmt.Sprintf("=%d", rows)) || err != nil && rows > 0 {
				t.Errorf("%d rows, %v", rows, err)
			}
		}
		if results, err := parseCall(lines(text)); err == nil && (len(results) == 0 || !strings.Contains(text, "OK: CALL ")) {
			t.Errorf("accepted as %v", results)
		}
	})
}

func BenchmarkObjects(b *testing.B) {
	for _, count := range []int{5000, 50000} {
		var reply []string
		for i := range count {
			reply = append(reply, fmt.Sprintf(objectRow, "Beech1", i))
		}
		reply = append(reply, fmt.Sprintf("OK: ZDOS_AT 16.3,-8.0 r=8.0 zones=1 objects=%d", count))
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if _, err := parseObjects(reply, centre, 8, ""); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
