package game

import (
	"strings"
	"testing"
)

func TestNumbersInEachCulture(t *testing.T) {
	german, french := culture{",", "."}, culture{",", "\u00a0"}
	for _, tc := range []struct {
		culture
		text string
		want float64 // 0: refused
	}{
		{invariant, "33.5", 33.5}, {invariant, "33,5", 0}, {invariant, "NaN", 0}, {invariant, "0x10", 0}, {invariant, "1e99", 0},
		{german, "33.5", 335}, {german, "33,5", 33.5}, {german, "335E-1", 33.5},
		{french, "33.5", 0}, {french, "335E-1", 33.5},
	} {
		if got, ok := tc.parse(tc.text); ok != (tc.want != 0) || ok && got != tc.want {
			t.Errorf("%+v gives %v, %t", tc, got, ok)
		}
	}
}

func FuzzArguments(f *testing.F) {
	f.Add(`a.b=0123abcd world=any "x\"y" 1,2,3`)
	f.Fuzz(func(t *testing.T, text string) {
		words := callWords().FindAllString(text, -1)
		if pins, problem := parsePins(words); problem == "" && len(pins) != len(words) {
			t.Error("a pin was dropped")
		}
		for _, word := range words {
			if shown, _ := show(parseArgument(word)); strings.ContainsAny(shown, "\r\n") {
				t.Errorf("%q breaks a line", shown)
			}
		}
	})
}
