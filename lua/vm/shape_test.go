package vm

import "testing"

func TestASlipIsToldFromAnotherName(t *testing.T) {
	for pair, want := range map[[2]string]bool{
		{"wood", "Wood"}: true, {"Wod", "Wood"}: true, {"Woood", "Wood"}: true, {"cuont", "count"}: true, {"coutn", "count"}: true,
		{"Wool", "Wood"}: false, {"Bowl", "Bow"}: false, {"Cold", "Gold"}: false, {"old", "Gold"}: false,
		{"slot12", "slot21"}: false, {"slot2", "slot12"}: false, {"x", "y"}: false, {"", "x"}: false,
	} {
		if isSlip(pair[0], pair[1]) != want || isSlip(pair[1], pair[0]) != want {
			t.Errorf("%q: want %v", pair, want)
		}
	}
}
