package install

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
)

// The two words that a pin may hold in place of a hash.
const (
	pinAny    = "any"
	pinAbsent = "absent"
)

// IsWorldKey reports whether a pin's key is about the world, not a plugin.
func IsWorldKey(key string) bool {
	return slices.Contains([]string{"world", "worlduid", "seed", "worldfiles"}, strings.ToLower(key))
}

// foldName is a plugin's or a world's name as ValheimCLI compares it.
func foldName(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "_")) }

// WorldIdentity is the world that a run will load. What is not known yet is empty.
type WorldIdentity struct{ Name, UID string }

// CheckStanding refuses a standing expectations file, named in ValheimCLI's
// config, under which the game would refuse the commands of a run with these
// pins in this world.
func (l Loader) CheckStanding(pins map[string]string, world WorldIdentity) error {
	c, err := l.CLIConfig()
	if err != nil || c.ExpectationsFile == "" {
		return err
	}
	const clear = "clear [Expectations] File in " + CLIConfigFile
	path := decode.Path(c.ExpectationsFile).In(filepath.Join(string(l), configDir))
	if !files.Inside(path, string(l)) || machine.IsFullPath(c.ExpectationsFile) && !filepath.IsAbs(c.ExpectationsFile) {
		return fault.Refuse(c.Path, "the standing expectations file %s is outside the install", c.ExpectationsFile).WithFix("move it into BepInEx/config, or " + clear)
	}
	if !files.IsFile(path) {
		return fault.Refuse(c.Path, "the standing expectations file %s is missing, so the game would refuse every command", path).WithFix("write it, or " + clear)
	}
	text, err := decode.TextFile(path)
	if err != nil {
		return err
	}
	standing, problems := parseStanding(string(text))
	if c.Strict && !slices.ContainsFunc(standing, func(p standingPin) bool { return p.key == "world" || p.key == "worlduid" }) {
		problems = append(problems, fault.Refuse("", "is strict and names no world, so the game would refuse every command once one loads").WithFix("add the line world=any"))
	}
	planned := map[string]string{}
	for key, value := range pins {
		planned[foldName(key)] = strings.ToLower(value)
	}
	for _, pin := range standing {
		if why := pin.conflict(planned, world); why != "" {
			problems = append(problems, fault.Refuse(lineName(pin.line), "%s, but %s", pin.text, why).WithFix("change that line, or "+clear))
		}
	}
	return fault.At(path, errors.Join(problems...))
}

// standingPin is one line of a standing file; key and value are folded.
type standingPin struct {
	line             int
	text, key, value string
}

// conflict says why no game could meet both this line and the plan.
func (p standingPin) conflict(planned map[string]string, world WorldIdentity) string {
	want, pinned := planned[p.key]
	switch {
	case p.key == "world" && p.value != pinAny && world.Name != "" && p.value != foldName(world.Name):
		return "the run's world is " + world.Name
	case p.key == "worlduid" && world.UID != "" && p.value != world.UID:
		return "the run's world has UID " + world.UID
	case IsWorldKey(p.key):
	case !pinned && p.value != pinAbsent:
		return "the plan does not pin that plugin"
	case pinned && ((p.value == pinAbsent) != (want == pinAbsent) || p.value != pinAny && !strings.HasPrefix(want, p.value)):
		return "the plan pins " + want
	}
	return ""
}

// maxBadLines keeps a wrong file from giving a message as long as itself.
const maxBadLines = 20

func parseStanding(text string) (pins []standingPin, problems []error) {
	first := map[string]int{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.TrimSpace(withoutComment(line)); line == "" {
			continue
		}
		key, value, _ := strings.Cut(strings.ToLower(line), "=")
		why := malformed(key, value)
		if earlier, twice := first[key]; why == "" && twice {
			why = "repeats the key of " + lineName(earlier)
		}
		if why == "" {
			first[key] = number
			pins = append(pins, standingPin{number, line, key, value})
		} else if len(problems) < maxBadLines {
			problems = append(problems, fault.Refuse(lineName(number), "the standing expectation %.80q %s", line, why).WithFix("write one key=value on each line"))
		}
	}
	return pins, problems
}

func malformed(key, value string) string {
	isHash := len(value) >= 8 && len(value) <= 32 && digest.IsHex(value)
	_, notInteger := strconv.ParseInt(value, 10, 64)
	switch {
	case key == "" || value == "" || strings.ContainsFunc(key+value, unicode.IsSpace):
		return "is not one key=value"
	case key == "worlduid" && notInteger != nil:
		return "needs an integer"
	case key == "worldfiles" && !isHash:
		return "needs 8 to 32 hex digits"
	case !IsWorldKey(key) && !isHash && value != pinAny && value != pinAbsent:
		return "needs 8 to 32 hex digits, any or absent"
	}
	return ""
}

// withoutComment cuts at a # that starts the line or follows whitespace.
func withoutComment(line string) string {
	afterSpace := true
	for i, r := range line {
		if r == '#' && afterSpace {
			return line[:i]
		}
		afterSpace = unicode.IsSpace(r)
	}
	return line
}

func lineName(n int) string { return fmt.Sprintf("line %d", n) }
