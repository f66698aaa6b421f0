package console

import (
	"strings"
	"testing"
)

func TestOnlyCommandsOfTheGamesLocaleLoseThePoint(t *testing.T) {
	for text, want := range map[string]string{
		"cli_aim_at 1.5 30 -0.25":               "cli_aim_at 15E-1 30 -25E-2",
		"cli_until 2.5 ok cli_zone_ready 1.5 2": "cli_until 2.5 ok cli_zone_ready 15E-1 2",
		"cli_damage_nearest_character Boar 0.5": "cli_damage_nearest_character Boar 5E-1",
		"cli_zdos_at 1.5 2":                     "cli_zdos_at 1.5 2",
	} {
		if got := parse(request{text: text}).text; got != want {
			t.Errorf("%s is sent as %s, want %s", text, got, want)
		}
	}
}

func TestNoClipIsWrittenOutsideTheEvidence(t *testing.T) {
	err := (&Actor{}).permit(parse(request{text: "cli_extension valheim.observe/review-clip-frames a /clip 160 90 2 2"}))
	if err == nil || !strings.Contains(err.Error(), "writes a file outside the evidence") {
		t.Errorf("got %v", err)
	}
}
