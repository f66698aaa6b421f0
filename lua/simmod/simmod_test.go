package simmod

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"testing"
)

// What the functions do is tested against a running game, in host/sim.
func TestTheDefinitionsListEveryFunction(t *testing.T) {
	text, err := os.ReadFile("../../stdlib/definitions/sim.lua")
	if err != nil {
		t.Fatal(err)
	}
	var defined []string
	for _, match := range regexp.MustCompile(`(?m)^function mod\.(\w+)`).FindAllSubmatch(text, -1) {
		defined = append(defined, string(match[1]))
	}
	bound := slices.AppendSeq(slices.Collect(maps.Keys(declarations(nil, nil))), maps.Keys(actions(nil)))
	slices.Sort(defined)
	slices.Sort(bound)
	if !slices.Equal(defined, bound) {
		t.Errorf("defined: %v\nbound:   %v", defined, bound)
	}
}
