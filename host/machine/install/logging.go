package install

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// LoaderConfig is BepInEx's own config file, in a loader folder.
const LoaderConfig = configDir + "/BepInEx.cfg"

// neededLogging is what puts into LogOutput.log every line that a start waits
// for and a scan looks for. Unity's own log is no substitute: it has no levels.
var neededLogging = []struct {
	section, key, needed, byDefault string
}{
	{"Harmony.Logger", "LogChannels", "Warn, Error", "Warn, Error"},
	{"Logging", "UnityLogListening", "true", "true"},
	{"Logging.Disk", "Enabled", "true", "true"},
	{"Logging.Disk", "LogLevels", "Fatal, Error, Warning, Message, Info", "Fatal, Error, Warning, Message, Info"},
	{"Logging.Disk", "WriteUnityLog", "true", "false"},
}

// missingLogging lists the settings that a BepInEx.cfg must change. A list of
// levels keeps those that it has, such as Debug.
func missingLogging(c config) (changes []setting) {
	for _, n := range neededLogging {
		value := c.text(n.section, n.key)
		if value == "" {
			value = n.byDefault
		}
		has, needed := strings.Split(strings.ReplaceAll(value, " ", ""), ","), strings.Split(n.needed, ", ")
		holds := func(word string) bool {
			return slices.ContainsFunc(has, func(other string) bool { return strings.EqualFold(other, word) })
		}
		if holds("All") || !slices.ContainsFunc(needed, func(word string) bool { return !holds(word) }) {
			continue
		}
		if len(needed) > 1 {
			needed = append(needed, slices.DeleteFunc([]string{"Debug", "IL", "Info"}, func(word string) bool { return !holds(word) || slices.Contains(needed, word) })...)
		}
		changes = append(changes, setting{n.section, n.key, strings.Join(needed, ", ")})
	}
	return changes
}

// WithNeededLogging returns the text of a BepInEx.cfg with the logging that a
// run needs, or nil if it has that already. BepInEx takes a key's last value.
func WithNeededLogging(text []byte) []byte {
	changes := missingLogging(parseConfig(string(text)))
	if len(changes) == 0 {
		return nil
	}
	text = append(slices.Clip(text), "\n## Set by vtlua, which has to read the whole log\n"...)
	for _, s := range changes {
		text = fmt.Appendf(text, "[%s]\n%s = %s\n", s.section, s.key, s.value)
	}
	return text
}

// CheckLog refuses a BepInEx.cfg that lacks that logging. Only an install that
// runs in place can, since a profile's is completed as it is staged.
func (l Loader) CheckLog() error {
	c, err := readConfig(l.path(LoaderConfig))
	if err != nil {
		return err
	}
	var fixes []string
	for _, s := range missingLogging(c) {
		fixes = append(fixes, fmt.Sprintf("[%s] %s = %s", s.section, s.key, s.value))
	}
	if fixes == nil {
		return nil
	}
	return fault.Refuse(l.path(LoaderConfig), "keeps lines out of BepInEx's log, so a mod's errors could pass unseen").
		WithFix("set %s, or run without --in-place", strings.Join(fixes, " and "))
}
