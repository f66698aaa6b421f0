package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The scenario has one request of each kind that waits, reads or mutates.
var bridgeSweptFiles = map[string]string{
	"vtlua.lua": `return { mod = os.getenv("MARKER") .. "/builds/candidate/Marker.dll", sim = "sim.lua", sessions = { default = { server = {} } } }`,
	"sim.lua": `
return { ["example.marker"] = function(mod)
  local Lamp = mod.class("Lamp", { fuel = 0, fed = {} })
  mod.class("Keeper", { Feed = function(x)
    mod.spawn("wood_pole2", { x = x, z = 0 })
    table.insert(Lamp.fed, Lamp.fuel)
  end })
end }`,
	"marker_spec.lua": `
local clr = require "vt.clr"
local game = require("vt.session").use()
local G = clr.of(game.server)
it("feeds a lamp once", function()
  local feeds = clr.spy(game.server, "Keeper.Feed")
  G.Lamp.fuel = 5
  G.Keeper.Feed(3)
  assert.equal(3, feeds:wait().args.x)
  clr.frames(game.server, 2)
  assert.same({ 5 }, clr.list(G.Lamp.fed))
end)`,
}

func newBridgeTrial(t *testing.T) *trial {
	r := newTrial(t, "default")
	for name, text := range bridgeSweptFiles {
		r.must(os.WriteFile(r.path(name), []byte(text), 0o666))
	}
	return r
}

func TestSweepOfBridgeFaults(t *testing.T) {
	t.Parallel()
	untroubled := newBridgeTrial(t).start()
	if code, failures := untroubled.verdict(); code != 0 {
		t.Fatalf("the scenario fails without a fault: %s", failures)
	}
	record := untroubled.read("record")
	var cases []sweepCase
	for _, c := range commandsIn(record) {
		for _, f := range sweptFaults {
			// A lone server kicks nobody, and the bridge has no timeout of its own to report.
			if !strings.HasPrefix(c.name, "clr_") || f.name == "kick" || f.name == "too-late" {
				continue
			}
			// To hang up releases everything too.
			f.harmless = c.name == "clr_release" && (strings.HasPrefix(f.name, "lost") || strings.HasPrefix(f.name, "garbled"))
			cases = append(cases, sweepCase{name: fmt.Sprint(f.name, "/", c), slow: f.name == "frozen" && c.name == "clr_release",
				run: func(t *testing.T) string { return f.strikeBridge(t, c, mutationsIn(record)[c.process()]) }})
		}
	}
	sweep(t, 6, cases)
}

func (f sweptFault) strikeBridge(t *testing.T, c sent, untroubled string) string {
	r := newBridgeTrial(t)
	code, failures := r.start("VTLUA_SIM_FAULTS=" + f.fault + "," + c.trigger()).verdict()
	r.leftNothing()
	record := r.read("record")
	_, after, fired := strings.Cut(record, c.process()+" fault ")
	got, effects := mutationsIn(record)[c.process()], strings.Count(record, "effect spawn")
	switch {
	case !fired:
		t.Fatalf("the fault never fired, and the run exited with %d", code)
	case !strings.HasPrefix(untroubled, got) || effects > 1:
		t.Errorf("the server got the mutations\n%s\nand without a fault it gets\n%s", got, untroubled)
	case code == 0 && (effects != 1 || !strings.Contains(record, "command clr_list")):
		t.Errorf("the run passed without its effect, or without observing it:\n%s", record)
	}
	f.judge(t, c, code, failures, after)
	return fmt.Sprint("exit ", code)
}
