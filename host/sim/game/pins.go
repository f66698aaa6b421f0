package game

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

type pin struct{ key, value string }

func isHashPrefix(text string) bool {
	return len(text) >= 8 && len(text) <= 32 && strings.Trim(text, "0123456789abcdefABCDEF") == ""
}

func isWorldKey(key string) bool {
	return slices.Contains([]string{"world", "seed", "worlduid", "worldfiles"}, strings.ToLower(key))
}

func folded(name string) string { return strings.ToLower(underscored(name)) }

func parsePins(words []string) (pins []pin, problem string) {
	seen := map[string]bool{}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		p := pin{strings.TrimSpace(key), strings.TrimSpace(value)}
		switch key = folded(p.key); {
		case key == "" || p.value == "":
			return nil, fmt.Sprintf("'%s' is not key=value", word)
		case seen[key]:
			return nil, p.key + " is listed twice"
		case key == "worldfiles" && !isHashPrefix(p.value),
			!isWorldKey(key) && !isHashPrefix(p.value) && !strings.EqualFold(p.value, "any") && !strings.EqualFold(p.value, "absent"):
			return nil, fmt.Sprintf("%s: '%s' is not 8 to 32 hex digits, any or absent", p.key, p.value)
		}
		seen[key], pins = true, append(pins, p)
	}
	return pins, ""
}

// mismatches judges pins. A standing file's world keys wait for a world.
func (g *game) mismatches(pins []pin, strict, standing bool) (problems []string) {
	byName := map[string][]*Mod{} // a GUID has no precedence
	for _, m := range g.plugins {
		file := filepath.Base(m.Path)
		for _, name := range []string{m.GUID, m.Name, strings.TrimSuffix(file, filepath.Ext(file))} {
			if key := folded(name); !slices.Contains(byName[key], m) {
				byName[key] = append(byName[key], m)
			}
		}
	}
	listed, worldListed := map[*Mod]bool{}, false
	for _, p := range pins {
		key, problem := folded(p.key), ""
		if !isWorldKey(key) {
			for _, m := range byName[key] {
				listed[m] = true
			}
			problem = g.pluginMismatch(byName[key], strings.ToLower(p.value))
		} else if g.world != nil {
			worldListed = worldListed || key == "world" || key == "worlduid"
			problem = g.world.mismatch(key, p.value)
		} else if !standing {
			problem = "no world loaded, expected " + p.value
		}
		if problem != "" {
			problems = append(problems, p.key+": "+problem)
		}
	}
	for _, m := range g.plugins {
		if strict && !listed[m] {
			problems = append(problems, fmt.Sprintf("%s: loaded but not listed (strict), md5 %.8s (%s)", m.GUID, m.MD5(), filepath.Base(m.Path)))
		}
	}
	if strict && g.world != nil && !worldListed {
		problems = append(problems, fmt.Sprintf("world: %s (uid %d) is loaded but not listed (strict); add world=, worlduid= or world=any", g.world.Name, g.world.UID))
	}
	return problems
}

func (g *game) pluginMismatch(matches []*Mod, value string) string {
	var m *Mod
	var guids []string
	for _, match := range slices.Backward(matches) {
		m, guids = match, slices.Insert(guids, 0, match.GUID)
	}
	switch {
	case len(matches) > 1 && value != "absent":
		return fmt.Sprintf("names %d loaded plugins (%s); use a GUID", len(matches), strings.Join(guids, ", "))
	case m == nil && value == "absent", m != nil && value == "any":
		return ""
	case m == nil:
		return "not loaded, expected " + value
	case value == "absent":
		return fmt.Sprintf("loaded (%s), expected absent", filepath.Base(m.Path))
	case !strings.HasPrefix(m.MD5(), value):
		return fmt.Sprintf("md5 %.8s, expected %s (%s)", m.MD5(), value, filepath.Base(m.Path))
	case m.changedSinceLoad(g.started) == "yes":
		return "file matches but was written after the game loaded it; the running code may be the previous build"
	}
	return ""
}

func (w *world) mismatch(key, value string) string {
	actual := map[string]string{"world": w.Name, "seed": w.SeedName, "worlduid": fmt.Sprint(w.UID), "worldfiles": w.filesHash}[key]
	if actual == value ||
		key == "world" && (folded(value) == "any" || folded(value) == folded(actual)) ||
		key == "worldfiles" && strings.HasPrefix(actual, strings.ToLower(value)) {
		return ""
	}
	return actual + ", expected " + value
}

// standing is the expectations file as it was last read.
type standing struct {
	text, problem string
	pins          []pin
}

func (s *standing) follow(path string) {
	text, err := os.ReadFile(path)
	if err != nil {
		*s = standing{problem: "expectations file not found: " + path}
		return
	}
	if s.text == string(text) && s.problem == "" {
		return
	}
	s.text = string(text)
	var words []string
	for line := range strings.Lines(strings.TrimPrefix(string(text), "\ufeff")) {
		line, _, _ = strings.Cut(" "+strings.ReplaceAll(line, "\t", " "), " #")
		if line = strings.TrimSpace(line); line != "" {
			words = append(words, line)
		}
	}
	s.pins, s.problem = parsePins(words)
}

func (g *game) checkStanding() (path string, strict bool, problems []string) {
	path, strict = g.cliSetting("Expectations", "File"), g.cliSetting("Expectations", "Strict") == "true"
	if path == "" {
		return "", strict, nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(g.root, "config", path)
	}
	if g.standing.follow(path); g.standing.problem != "" {
		return path, strict, []string{g.standing.problem}
	}
	return path, strict, g.mismatches(g.standing.pins, strict, true)
}

func (c *call) printMismatches(problems []string) {
	for _, problem := range problems {
		c.print("MISMATCH %s", problem)
	}
}

func (c *call) meetsStanding() bool {
	switch c.name {
	case "cli_manifest", "cli_world", "cli_expect", "cli_connection_status", "help", "cli_build", "cli_self_unload", "cli_await_plugin":
		return true
	}
	path, _, problems := c.checkStanding()
	if c.printMismatches(problems); len(problems) > 0 {
		c.print("ERROR: code=expectation_mismatch message=Refused: this game does not match %s; cli_manifest, cli_world and cli_expect still answer.", path)
	}
	return len(problems) == 0
}

func expect(c *call) {
	words := slices.DeleteFunc(slices.Clone(c.args), func(word string) bool { return word == "--strict" })
	strict := len(words) < len(c.args)
	pins, malformed := parsePins(words)
	if malformed != "" {
		c.print("ERROR: code=bad_input message=%s", malformed)
		return
	}
	var problems []string
	var verdict string
	if len(pins) > 0 {
		problems = c.mismatches(pins, strict, false)
		verdict = fmt.Sprintf("%d expectation(s) met%s", len(pins), either(strict, " (strict)", ""))
	} else {
		var path string
		path, strict, problems = c.checkStanding()
		verdict = fmt.Sprintf("%s strict=%t file=%s", either(path == "", "off (no [Expectations] File is set)", "holds"), strict, path)
	}
	if c.printMismatches(problems); len(problems) > 0 {
		c.print("ERROR: code=expectation_mismatch mismatches=%d", len(problems))
	} else {
		c.print("OK: EXPECT %s", verdict)
	}
}

func manifest(c *call) {
	for _, m := range slices.SortedFunc(slices.Values(c.plugins), func(a, b *Mod) int { return strings.Compare(a.GUID, b.GUID) }) {
		c.print("PLUGIN guid=%s name=%s version=%s md5=%s changed_since_load=%s file=%s", m.GUID, underscored(m.Name), m.Version, m.MD5(), m.changedSinceLoad(c.started), m.Path)
	}
	c.print("OK: MANIFEST plugins=%d", len(c.plugins))
}

func describeWorld(c *call) {
	w := c.world
	if w == nil {
		c.print("ERROR: code=no_world message=No world is loaded.")
		return
	}
	hashed, dir := "client_has_no_files", ""
	if w.files != nil {
		hashed, dir = either(w.filesHash == "-", "no_directory", "at_load"), w.files.Dir
	}
	c.print("WORLD name=%s seed=%s uid=%d worldgen=%d files=%s files_hashed=%s dir=%s\nOK: WORLD", underscored(w.Name), underscored(w.SeedName), w.UID, w.GeneratorVersion, w.filesHash, hashed, dir)
}

func describeBuild(c *call) {
	m := c.plugin(cliGUID)
	c.print("OK: BUILD guid=%s version=%s assembly=%s source=plugins md5=%s loaded=%s location=%s", m.GUID, m.Version, m.Assembly.Name, m.MD5(), c.started.UTC().Format("2006-01-02T15:04:05Z"), m.Path)
}
