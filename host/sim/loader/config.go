package loader

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
)

// Key names a setting.
type Key struct{ Section, Name string }

// Setting is an entry that a plugin has bound.
type Setting struct {
	Type           string // the .NET name without its namespace
	Default, Value string
}

// Config is a .cfg file. Names are case-sensitive, and only a whole line can be a comment.
type Config struct {
	Path     string
	Settings map[Key]*Setting
	written  map[Key]string
	stamp    string
}

// OpenConfig reads a .cfg file; a missing one is empty.
func OpenConfig(path string) *Config {
	c := &Config{Path: path, Settings: map[Key]*Setting{}}
	c.Reload()
	return c
}

// Stamp changes whenever the file does.
func Stamp(path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return "missing"
	}
	return fmt.Sprint(info.ModTime().UnixNano(), info.Size())
}

// Reload reads the file again if it has changed.
func (c *Config) Reload() {
	stamp := Stamp(c.Path)
	if stamp == c.stamp {
		return
	}
	text, _ := decode.TextFile(c.Path) // .NET too follows a byte order mark
	c.stamp, c.written = stamp, parseConfig(string(text))
	for key, setting := range c.Settings {
		setting.take(c.written, key)
	}
}

func parseConfig(text string) map[Key]string {
	values, section := map[Key]string{}, ""
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "[") && strings.HasSuffix(line, "]") {
			section = line[1 : len(line)-1]
		} else if name, value, ok := strings.Cut(line, "="); ok && !strings.HasPrefix(line, "#") {
			values[Key{section, strings.TrimSpace(name)}] = strings.TrimSpace(value)
		}
	}
	return values
}

// take keeps the present value when the written one is not of the setting's type.
func (s *Setting) take(written map[Key]string, key Key) {
	value, ok := written[key]
	switch s.Type {
	case "Boolean":
		value = strings.ToLower(value)
		ok = value == "true" || value == "false"
	case "Int32", "Single":
		_, err := fmt.Sscanf(value+"\n", "%g\n", new(float64))
		ok = err == nil
	}
	if ok {
		s.Value = value
	}
}

// Bind declares a setting, whose value is the file's or else the default.
func (c *Config) Bind(key Key, kind, otherwise string) *Setting {
	if c.Settings[key] == nil {
		c.Settings[key] = &Setting{Type: kind, Default: otherwise, Value: otherwise}
		c.Settings[key].take(c.written, key)
	}
	return c.Settings[key]
}

// Save rewrites the file as BepInEx does: sorted, described, and with the entries that nobody bound.
func (c *Config) Save(title string) error {
	for key, setting := range c.Settings {
		c.written[key] = setting.Value
	}
	var text strings.Builder
	fmt.Fprintf(&text, "## Settings file was created by %s\n", title)
	section := "\n"
	for _, key := range slices.SortedFunc(maps.Keys(c.written), func(a, b Key) int {
		return strings.Compare(a.Section+"\n"+a.Name, b.Section+"\n"+b.Name)
	}) {
		if key.Section != section {
			section = key.Section
			fmt.Fprintf(&text, "\n[%s]\n", section)
		}
		if s := c.Settings[key]; s != nil {
			fmt.Fprintf(&text, "\n# Setting type: %s\n# Default value: %s", s.Type, s.Default)
		}
		fmt.Fprintf(&text, "\n%s = %s\n", key.Name, c.written[key])
	}
	if err := os.MkdirAll(filepath.Dir(c.Path), 0o755); err != nil {
		return err
	}
	return os.WriteFile(c.Path, []byte(Native(text.String())), 0o644)
}
