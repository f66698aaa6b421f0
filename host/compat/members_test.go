package compat_test

import (
	"testing"

	"vtlua/host/compat"
	"vtlua/internal/fixture"
)

func TestMembersThatAreCalledByName(t *testing.T) {
	for declaration, want := range map[string]string{
		"void Oven.Fuel(int)":        "", // it has gained an optional parameter
		"void Oven.Fuel(int amount)": "",
		"void Oven.Cool(?)":          "",
		"void Oven.Repair()":         "", // of its base class
		"float Oven.m_ash":           "", // now a property, and another kind of number
		"class Door.Hinge":           "",
		"new Building(int)":          "",

		"class Kiln":                "Kiln is gone",
		"void Oven.Melt()":          "Oven.Melt() is gone",
		"new Oven(int)":             "new Oven(int) has changed to new Oven()",
		"void Oven.Clean()":         "Oven.Clean() has changed to static void Oven.Clean()",
		"void Oven.Open()":          "Oven.Open() has changed to void Oven.Open(int width)",
		"void Oven.Open(int depth)": "Oven.Open(int depth) has changed to void Oven.Open(int width)",
		"int Oven.Weigh()":          "Oven.Weigh() has changed to long Oven.Weigh()", // which a script gets as a string
		"int Oven.m_shared":         "Oven.m_shared has changed to static int Oven.m_shared",
	} {
		members, err := compat.ParseMembers("[assembly_valheim]\n" + declaration + "\n[absent]\nclass Any")
		fixture.Must(t, err)
		mismatches, unchecked := compat.CheckMembers(t.Context(), []string{dll("new")}, members)
		if got := append(mismatches, compat.Mismatch{})[0].Problem; got != want || len(unchecked) != 1 {
			t.Errorf("%s: got %q and %d unchecked, want %q and 1", declaration, got, len(unchecked), want)
		}
	}
}
