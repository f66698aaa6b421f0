package bake

import (
	"strings"
	"testing"
	"vtlua/host/base/decode"
	"vtlua/host/config/project"
)

func TestOnlyAGeneratedWorldIsBaked(t *testing.T) {
	value, _ := decode.JSON([]byte(`{"mod": "A.dll", "sessions": {"joins": {"client": {"join": "127.0.0.1:2456"}}, "attached": {"server": {"mode": "attach"}}}}`))
	p, err := project.Read(".", value)
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"joins": "does not generate", "attached": "does not generate", "join": `did you mean joins?`} {
		if _, _, err := describe(p, Order{Session: name}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v; want %q", name, err, want)
		}
	}
}
