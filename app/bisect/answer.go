package bisect

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/app/bisect/search"
	"vtlua/host/base/fault"
	"vtlua/host/run"
	"vtlua/host/run/evidence"
)

const answerFile = "bisect.json"

// passes is the verdict when there is nothing to search for.
const passes search.Verdict = "passes"

// answer is bisect.json. Its mods are GUIDs.
type answer struct {
	Culprits []string       `json:"culprits"`
	Boots    int            `json:"boots"`
	Verdict  search.Verdict `json:"verdict"`
	Failure  string         `json:"failure,omitempty"`
	Needs    []string       `json:"needs"`    // what the culprits cannot load without
	Unproven []string       `json:"unproven"` // the culprits without which it fails in another way
	Suspects []string       `json:"suspects"` // of a stopped search: a culprit is among these
	RuledOut []string       `json:"ruledOut"` // it fails without all of these
	Tries    []boot         `json:"tries"`
}

type boot struct {
	Folder  string   `json:"folder"`
	Outcome string   `json:"outcome"`
	Mods    []string `json:"mods"` // as they are staged
}

func (b *bisection) say(format string, args ...any) {
	_, _ = b.app.Terminal.Write([]byte(b.env.Run.Secrets.Redact(fmt.Sprintf(format, args...))))
}

// some names a few mods, and counts many.
func (b *bisection) some(mods search.Set) string {
	if len(mods) == 0 {
		return "no other mod"
	} else if len(mods) > 4 {
		return fault.Count(len(mods), "mod")
	}
	return strings.Join(b.pack.names(mods), ", ")
}

func (b *bisection) announce(mods search.Set, so search.Progress) {
	state := fault.Count(len(so.Suspects), "suspect") + " left"
	if so.Confirming || len(so.Suspects) == 0 {
		state = "confirming"
	} else if len(so.Culprits) > 0 {
		state = "it takes " + b.some(so.Culprits) + " and more; " + state
	}
	b.say("boot %d: %s (%s)", len(b.boots)+1, b.some(mods), state)
}

var outcomeWords = map[search.Outcome]string{search.Passes: "passes", search.Fails: "fails", search.Unknown: "other-failure"}

// note records and shows a boot, by the outcomes of the test's runs in it.
func (b *bisection) note(mods search.Set, result *evidence.Result, runs []search.Outcome) {
	outcome, word := runs[0], outcomeWords[runs[0]]
	b.boots = append(b.boots, boot{filepath.Base(result.Dir), word, b.pack.names(mods)})
	switch result = splitRuns(result)[0]; {
	case outcome == search.Unknown:
		word = "fails in another way, which does not count: " + chooseFailure(result, nil).Text
	case outcome == search.Passes && !result.Passed:
		word = "does not show that failure"
	}
	if slices.ContainsFunc(runs, func(later search.Outcome) bool { return later != outcome }) {
		var later []string
		for _, one := range runs[1:] {
			later = append(later, outcomeWords[one])
		}
		word += "; run again in that boot: " + strings.Join(later, ", ")
	}
	b.say("  %s", word)
}

// conclude writes and shows what is known. stopped is what ended the search early, if anything did.
func (b *bisection) conclude(ctx context.Context, result search.Result, stopped error) error {
	scope, p := run.In(ctx), b.pack
	a := answer{Boots: len(b.boots), Verdict: result.Verdict, Failure: b.wanted.Text, Tries: append([]boot{}, b.boots...),
		Culprits: p.guids(nil), Needs: p.guids(nil), Unproven: p.guids(nil), Suspects: p.guids(nil), RuledOut: p.guids(nil)}
	ruledOut, verdict := p.all().Without(result.Failing), stopped
	switch boots := fault.Count(len(b.boots), "boot"); result.Verdict {
	case search.Found:
		needs := result.Failing.Without(result.Culprits)
		a.Culprits, a.Needs, a.RuledOut = p.guids(result.Culprits), p.guids(needs), p.guids(ruledOut)
		b.say("\nFOUND in %s: it fails with %s", boots, map[bool]string{true: "this mod", false: "these mods together"}[len(result.Culprits) == 1])
		for _, i := range result.Culprits {
			b.say("  %s (%s)", p.mods[i].name, strings.Join(p.guids(search.Set{i}), ", "))
		}
		if len(needs) > 0 {
			b.say("loaded as dependencies: %s", strings.Join(p.names(needs), ", "))
		}
		a.Unproven = p.guids(result.Unproven)
		for _, name := range p.names(result.Unproven) {
			b.say("without %s it fails in another way, so the test may merely need that mod, and the fault be elsewhere", name)
		}
	case search.Stopped:
		suspects := result.Culprits.With(result.Suspects...)
		a.Suspects, a.RuledOut = p.guids(suspects), p.guids(ruledOut)
		if len(b.boots) > 0 {
			b.say("\nstopped after %s\n  ruled out, since it fails without them: %s\n  a culprit is among: %s", boots, b.list(ruledOut), b.list(suspects))
		}
	case passes:
		verdict = fault.New(fault.Failed, "nothing fails with all the other mods, so there is no culprit to find").
			WithFix("write a test that shows the fault, and name its file: vtlua bisect tests/bug_spec.lua")
	case search.FailsAlone:
		a.RuledOut = p.guids(ruledOut)
		verdict = fault.New(fault.Failed, "it fails with none of the other mods too: %s", b.wanted.Text).
			WithFix("look in your mod, in what it needs, and in the profile's settings, which every boot had")
	case search.Flaky:
		verdict = fault.New(fault.Failed, "the failure is flaky: it came with some mods, and not with the same ones or more: %s", b.wanted.Text).
			WithFix("make the test fail every time, by waiting with vt.eventually or by repeating what provokes it")
	}
	_, _ = scope.Report.WriteJSON(answerFile, a) // the report remembers a failed write
	phase := evidence.Scenario
	if len(b.boots) == 0 {
		phase = evidence.Preflight
	}
	_ = scope.Step(phase, "find the culprit", evidence.StepOptions{}, func() error { return verdict })
	return nil
}

func (b *bisection) list(mods search.Set) string {
	if len(mods) == 0 {
		return "none"
	}
	return strings.Join(b.pack.names(mods), ", ")
}
