package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// sent is one command in a game's record. It is addressed as the nth of its name
// in its process, which other commands' polls do not shift.
type sent struct {
	role, boot, name string
	nth              int
}

func (c sent) process() string { return c.role + " " + c.boot }

func (c sent) trigger() string {
	return fmt.Sprintf("%s,boot=%s,on=%s,nth=%d", c.role, c.boot, c.name, c.nth)
}

func (c sent) String() string {
	return fmt.Sprintf("%s%s-%s-%d", c.role, c.boot, c.name[strings.LastIndex(c.name, "/")+1:], c.nth)
}

// The sweep has its own list, so that it does not take the product's word for what mutates.
var sweptMutations = []string{"devcommands", "confirmcheats", "cli_acknowledge_local_cheats", "cli_create_character", "cli_select_character",
	"cli_start_host_world", "cli_set_player_safety", "cli_skip_intro", "cli_teleport", "cli_teleport_peer", "cli_save", "marker_place", "clr_spy", "clr_set", "clr_call",
	"cli_extension valheim.session/join", "cli_extension valheim.session/leave", "cli_extension valheim.session/save"}

func (c sent) mutates() bool { return slices.Contains(sweptMutations, c.name) }

// polls reports whether the number of such commands depends on the games' pace.
func (c sent) polls() bool {
	return slices.Contains([]string{"cli_expect", "cli_extensions", "cli_extension valheim.session/state"}, c.name)
}

func commandsIn(record string) (commands []sent) {
	for line := range strings.Lines(record) {
		if words := strings.Fields(line); words[2] == "command" {
			c := sent{role: words[0], boot: words[1], name: words[3], nth: 1}
			if c.name == "cli_extension" {
				c.name += " " + words[4]
			}
			for _, earlier := range commands {
				if earlier.process() == c.process() && strings.HasPrefix(earlier.name, c.name) {
					c.nth++
				}
			}
			commands = append(commands, c)
		}
	}
	return commands
}

// mutationsIn lists each process's mutations, in order.
func mutationsIn(record string) map[string]string {
	lists := map[string]string{}
	for _, c := range commandsIn(record) {
		if c.mutates() {
			lists[c.process()] += c.name + "; "
		}
	}
	return lists
}

// sweptFault is a fault, and what a run must make of it.
type sweptFault struct {
	name, fault string
	cause       string // a pattern for the result's errors; "" if the run must pass
	code        int    // of a failed run; 0 if that depends on the place
	unanswered  bool   // at a mutation, the outcome is unknown
	harmless    bool   // at some places, so the run may pass
}

var sweptFaults = []sweptFault{
	{name: "lost-before", fault: "lost-reply,before", cause: "connection closed before the reply", unanswered: true},
	{name: "lost-after", fault: "lost-reply,after", cause: "connection closed before the reply", unanswered: true},
	{name: "garbled-frame", fault: "garbled-reply", cause: "garbled reply", unanswered: true},
	{name: "garbled-lines", fault: "garbled-reply=lines", cause: "\ufffd|garbled reply", harmless: true},
	{name: "late", fault: "late-reply=0.05"},
	{name: "too-late", fault: "timeout-started", cause: "did not finish within", unanswered: true},
	{name: "frozen", fault: "freeze=long,after", cause: "the game thread has been frozen for", unanswered: true},
	{name: "crash", fault: "crash=7,after", cause: "exited with code 7", code: 1},
	{name: "kick", fault: "kick", cause: "ErrorKicked", harmless: true},
	{name: "drift", fault: "drift", cause: `example\.marker: md5`, code: 3},
}

func TestSweepOfFaults(t *testing.T) {
	t.Parallel()
	var cases []sweepCase
	for _, session := range sweptSessions {
		record := clean(t, session).record
		for _, c := range commandsIn(record) {
			for _, f := range sweptFaults {
				if f.name == "kick" && session == "hosted" { // a lone host has nobody to kick
					continue
				}
				cases = append(cases, sweepCase{name: fmt.Sprint(session, "/", f.name, "/", c), slow: c.polls() && c.nth > 1,
					run: func(t *testing.T) string { return f.strike(t, session, c, record) }})
			}
		}
	}
	sweep(t, 8, cases)
}

func (f sweptFault) strike(t *testing.T, session string, c sent, cleanRecord string) string {
	const tries = 4
	for range tries {
		r := newTrial(t, session)
		code, failures := r.start("VTLUA_SIM_FAULTS=" + f.fault + "," + c.trigger()).verdict()
		r.leftNothing()
		record := r.read("record")
		sentOnce(t, record, cleanRecord, code == 0)
		if before, after, fired := strings.Cut(record, c.process()+" fault "); fired {
			// Generating a world blocks the game thread, so a host's poll that times out then is sent again.
			if f.name == "too-late" && c.polls() && strings.HasSuffix(mutationsIn(before)[c.process()], "cli_start_host_world; ") {
				f.harmless = true
			}
			f.judge(t, c, code, failures, after)
			return fmt.Sprint("exit ", code)
		}
		if code != 0 || !c.polls() {
			t.Fatalf("the fault never fired, and the run exited with %d", code)
		}
	}
	return "poll not repeated"
}

// sentOnce requires that each game got the clean run's mutations, or the first of
// them, and that a run that passed had its effect and looked at it afterwards.
func sentOnce(t *testing.T, record, cleanRecord string, passed bool) {
	t.Helper()
	got := mutationsIn(record)
	for process, want := range mutationsIn(cleanRecord) {
		if !strings.HasPrefix(want, got[process]) || passed && got[process] != want {
			t.Errorf("the %s got the mutations\n%s\nand without a fault it gets\n%s", process, got[process], want)
		}
		delete(got, process)
	}
	if len(got) > 0 {
		t.Errorf("further games got mutations: %v", got)
	}
	const proof = `(?s)effect teleport .*effect spawn wood_pole2 .*command cli_zdos_at .*effect save .* 2 start .* 2 command cli_zdos_at `
	if passed && !regexp.MustCompile(proof).MatchString(record) {
		t.Errorf("the run passed without its effect, or without observing it:\n%s", record)
	}
}

// judge holds the verdict against the fault, and against what the games recorded after it.
func (f sweptFault) judge(t *testing.T, c sent, code int, failures, after string) {
	t.Helper()
	want := f.code
	if f.unanswered && c.mutates() {
		if want = 3; !strings.Contains(failures, "may or may not have run") {
			t.Errorf("the outcome is unknown, and the result does not say so")
		}
	}
	// A kick takes a moment, and nothing can see one that lands after the last check.
	checkedAfterKick := regexp.MustCompile(`(?s)client 1 effect left ErrorKicked.*client 1 command `).MatchString(after)
	switch {
	case f.cause == "" && code != 0:
		t.Errorf("a harmless fault failed the run")
	case code == 0 && f.cause != "" && !f.harmless, code == 0 && checkedAfterKick:
		t.Errorf("the run passed")
	case code == 0:
	case code != 1 && code != 3, want != 0 && code != want:
		t.Errorf("the exit code is %d; want %d", code, want)
	case !regexp.MustCompile(f.cause).MatchString(failures):
		t.Errorf("the result does not name the cause, %q:\n%s", f.cause, failures)
	}
	if changed := regexp.MustCompile(c.process() + ` effect (spawn|safety|join|devcommands|acknowledge-cheats|create-character|skip-intro)`); f.name == "drift" && changed.MatchString(after) {
		t.Errorf("a mutation ran after the plugin had changed: %s", changed.FindString(after))
	}
}
