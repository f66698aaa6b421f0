package fault_test

import (
	"fmt"
	"strings"
	"testing"

	"vtlua/host/base/fault"
)

func TestOnlyANearNameIsOffered(t *testing.T) {
	known := strings.Fields("yaw protect arrive find_site position wood_pole2 wood_pole x")
	for name, want := range map[string]string{
		"yaws": "yaw", "ywa": "yaw", "protcet": "protect", "arive": "arrive", "FindSite": "find_site", "rrive": "arrive",
		"pos": "position", "Wood_Pole2 ": "wood_pole2", "wood_pole2(Clone)": "wood_pole2", "X": "x",
		"items": "", "unprotect": "", "leave": "", "y": "", "": "", "find_player": "", strings.Repeat("a", 1<<20): "",
	} {
		if got := fault.Nearest(name, known); got != want {
			t.Errorf("%.20q: got %q, want %q", name, got, want)
		}
	}
}

func TestTheValidNamesAreListedWhenNoneIsNear(t *testing.T) {
	many := []string{"darkwood_roof"}
	for i := range 1500 {
		many = append(many, fmt.Sprintf("piece%04d", i))
	}
	for want, got := range map[string]string{
		"did you mean yaw?":                                  fault.Suggest("yew", []string{"yaw", "count"}),
		"the valid names are count, yaw":                     fault.Suggest("items", []string{"yaw", "count", "yaw"}),
		"the only valid name is yaw":                         fault.Suggest("items", []string{"yaw"}),
		"there are none":                                     fault.Suggest("items", nil),
		"the 1501 valid names include darkwood_roof, piece0": fault.Suggest("roof", many),
	} {
		if !strings.HasPrefix(got, want) || len(got) > 200 {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
