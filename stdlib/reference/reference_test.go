package reference

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "write docs/api.md")

func TestThePageIsCurrent(t *testing.T) {
	const path = "../../docs/api.md"
	page := Read().Markdown()
	if *update {
		if err := os.WriteFile(path, []byte(page), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if text, _ := os.ReadFile(path); strings.ReplaceAll(string(text), "\r\n", "\n") != page {
		t.Error("docs/api.md is stale: run go generate ./stdlib/...")
	}
}

const doors = `---@meta doors
---Swings.
---@class vt.Door: vt.Thing
---@field open? boolean whether it is
local Door = {}

---Knocks,
---twice.
---@param answer fun(who: string, n: integer): boolean what decides
---@return table<string, { x: number }> the listeners
function Door:knock(answer) end

Door.rap = Door.knock
---@class vt.Thing
---@field id string
`

func TestDefinitionsAreRead(t *testing.T) {
	r := new(Reference)
	r.parse(strings.ReplaceAll(doors, "\n", "\r\n"))
	if got := r.Members("door"); !slices.Equal(got, []string{"id", "knock", "open", "rap"}) {
		t.Errorf("the members are %v", got)
	}
	want := `door:knock(answer) -> table<string, { x: number }>
  Knocks,
  twice.
    answer: fun(who: string, n: integer): boolean - what decides
    returns: table<string, { x: number }> - the listeners`
	for _, name := range []string{"Door.knock", "front:rap"} {
		if found := r.Find(name); len(found) != 1 || found[0].Text() != want {
			t.Errorf("%s finds %+v", name, found)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(doors)
	f.Fuzz(func(t *testing.T, source string) {
		r := new(Reference)
		r.parse(source)
		page := r.Markdown()
		for _, name := range r.Names() {
			if !strings.Contains(page, name) {
				t.Errorf("the page lacks %q", name)
			}
		}
	})
}
