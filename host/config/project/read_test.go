package project

import (
	"strings"
	"testing"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

func read(t *testing.T, text string) (*Project, error) {
	t.Helper()
	value, err := decode.JSON([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return Read(".", value)
}

func TestEachMistakeIsOneProblem(t *testing.T) {
	const mod = `{"mod": "A.dll", `
	for text, want := range map[string]string{
		`null`:          "returns nothing",
		`{}`:            "mod: is required",
		`{"mod": ""}`:   "mod: is empty",
		`{"mod": true}`: "mod: must be a path or false",

		mod + `"plugins": ["B.dll", ""]}`:                   "plugins[2]: is empty",
		mod + `"configs": {"../a.cfg": "b.cfg"}}`:           "must be a file name without a folder",
		mod + `"world": {"seed": "A", "fixture": "f"}}`:     "world: has both a seed and a fixture",
		mod + `"world": {"seed": "a b"}}`:                   "world.seed: ",
		mod + `"patches": {}}`:                              "patches.owner: is required",
		mod + `"optional_references": ["Jotunn.dll"]}`:      "optional_references[1]: must be an assembly's name",
		mod + `"log_scan": {"type-load": {"reason": "r"}}}`: "log_scan",
		mod + `"sessions": {}}`:                             "sessions: is empty",
		mod + `"sessions": 5}`:                              "sessions: must be a table",
		mod + `"sessions": {"a b": {"client": {}}}}`:        "a session's name is letters",

		mod + `"sessions": {"a": {"server": {"vanilla": true, "plugins": "B.dll"}}}}`:        "sessions.a.server.vanilla: a vanilla game loads no mod",
		mod + `"sessions": {"a": {"server": {}, "client": {"host_world": {}}}}}`:             "a hosting client joins no server",
		mod + `"sessions": {"a": {"server": {"log_scan": {"type-load": {"reason": "r"}}}}}}`: "sessions.a.server.log_scan",
	} {
		if _, err := read(t, text); len(fault.Split(err)) != 1 || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngave %v\nwant only %q", text, err, want)
		}
	}
}
