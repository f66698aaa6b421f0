package loader

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestDoorstopOnWindowsReadsOnlyItsOwnVersionsSettings(t *testing.T) {
	const three, four = "[UnityDoorstop]\nenabled=true\ntargetAssembly=a\\b.dll", "[general]\r\nEnabled = True\r\ntarget_assembly=a\\b.dll"
	for _, tc := range []struct {
		proxy, ini, arguments string
		loads                 bool
	}{
		{"target_assembly", four, "", true},
		{"targetAssembly", three, "", true},
		{"target_assembly", three, "", false},
		{"targetAssembly", four, "", false},
		{"target_assembly", four, "--doorstop-enabled false", false},
	} {
		dir := t.TempDir()
		for name, content := range map[string]string{"winhttp.dll": tc.proxy, "doorstop_config.ini": tc.ini} {
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644); err != nil {
				t.Fatal(err)
			}
		}
		if target := windowsTarget(dir, strings.Fields(tc.arguments)); (target == filepath.Join(dir, "a", "b.dll")) != tc.loads {
			t.Errorf("%+v gives %q", tc, target)
		}
	}
}

func FuzzABooleanSettingStaysOne(f *testing.F) {
	f.Add("[Server]\nEnabled = true # a comment breaks the value")
	f.Fuzz(func(t *testing.T, text string) {
		config := Config{Settings: map[Key]*Setting{}, written: parseConfig(text)}
		if value := config.Bind(Key{"Server", "Enabled"}, "Boolean", "false").Value; value != "true" && value != "false" {
			t.Error(value)
		}
	})
}
