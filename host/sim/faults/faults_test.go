package faults

import (
	"fmt"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
)

func TestTriggers(t *testing.T) {
	for text, want := range map[string]string{
		"lost-reply":               "[0]",
		"crash":                    "[]",
		"crash,nth=2":              "[1]",
		"crash, on=cli_a b":        "[1]",
		"crash,on=cli_a,nth=2":     "[3]",
		"crash,nth=3,every":        "[2 3]",
		"crash,nth=1,server":       "[]",
		"crash,nth=1,boot=1":       "[]",
		"kick,nth=1,client,boot=2": "[0]",
	} {
		all, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		set, due := all.For(machine.Client, 2), []int{}
		for i, command := range []string{"help", "cli_a b", "help", "cli_a c"} {
			if len(set.Command(command)) > 0 {
				due = append(due, i)
			}
		}
		if fmt.Sprint(due) != want {
			t.Errorf("%s is due at %v, want %s", text, due, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("log=[Error:A] b%2Cc,at=menu; no-floor,on=cli_teleport,nth=2")
	f.Fuzz(func(t *testing.T, text string) {
		if _, err := Parse(text); err != nil && !fault.Is(err, fault.Usage) {
			t.Error(err)
		}
	})
}
