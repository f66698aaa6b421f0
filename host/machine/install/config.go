package install

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strconv"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// setting is one `key = value` line of a BepInEx .cfg or a Doorstop .ini. A
// section's header is a setting without a key.
type setting struct{ section, key, value string }

// parseSettings reads both formats. Neither has comments after a value.
func parseSettings(text string) []setting {
	var settings []setting
	var section string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		key, value, assigns := strings.Cut(line, "=")
		switch {
		case line == "" || line[0] == '#' || line[0] == ';':
		case line[0] == '[' && line[len(line)-1] == ']':
			section = line[1 : len(line)-1]
			settings = append(settings, setting{section: section})
		case assigns && key != "":
			settings = append(settings, setting{section, strings.TrimSpace(key), strings.TrimSpace(value)})
		}
	}
	return settings
}

// config is a plugin's settings by section and key, which BepInEx matches in
// exact case. A value that BepInEx cannot parse leaves the default.
type config map[[2]string]string

// readConfig gives no settings for a missing file, which BepInEx would create.
func readConfig(path string) (config, error) {
	text, err := decode.TextFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return parseConfig(string(text)), nil
}

func parseConfig(text string) config {
	c := config{}
	for _, s := range parseSettings(text) {
		c[[2]string{s.section, s.key}] = s.value
	}
	return c
}

func (c config) text(section, key string) string { return c[[2]string{section, key}] }

func (c config) is(section, key, want string) bool {
	return strings.EqualFold(c.text(section, key), want)
}

// CLIConfigFile is the name of ValheimCLI's file in BepInEx/config.
const CLIConfigFile = CLIGUID + ".cfg"

// CLIConfig is what ValheimCLI will make of its config file.
type CLIConfig struct {
	Path                 string
	Enabled              bool
	Port                 int
	AllowOnServerClients bool
	ExpectationsFile     string // as written; "": none
	Strict               bool
}

// ReadCLIConfig reads ValheimCLI's config. What the file does not set, or a
// missing file, has the plugin's defaults.
func ReadCLIConfig(path string) (CLIConfig, error) {
	c, err := readConfig(path)
	return c.cli(path), err
}

// CLIConfig reads the loader folder's ValheimCLI config.
func (l Loader) CLIConfig() (CLIConfig, error) {
	return ReadCLIConfig(filepath.Join(string(l), configDir, CLIConfigFile))
}

func (c config) cli(path string) CLIConfig {
	port, err := strconv.ParseInt(c.text("Server", "Port"), 10, 32)
	if err != nil {
		port = 5555
	}
	return CLIConfig{
		Path:                 path,
		Enabled:              !c.is("Server", "Enabled", "false"),
		Port:                 int(port),
		AllowOnServerClients: c.is("Server", "AllowOnServerClients", "true"),
		ExpectationsFile:     c.text("Expectations", "File"),
		Strict:               c.is("Expectations", "Strict", "true"),
	}
}

// Check refuses a config with which ValheimCLI would not answer on port, or
// would not run test commands on a client that joins another game.
func (c CLIConfig) Check(port int, joins bool) error {
	var problems []error
	if !c.Enabled {
		problems = append(problems, fault.Refuse(c.Path, "turns ValheimCLI's server off").WithFix("set [Server] Enabled = true"))
	}
	if c.Port != port {
		problems = append(problems, fault.Refuse(c.Path, "makes ValheimCLI listen on port %d, and the plan's port is %d", c.Port, port).
			WithFix("set [Server] Port = %d, or change the plan's port", port))
	}
	if joins && !c.AllowOnServerClients {
		problems = append(problems, fault.Refuse(c.Path, "does not let test commands run on a joined client").
			WithFix("set [Server] AllowOnServerClients = true, in that case and with no comment after it"))
	}
	return errors.Join(problems...)
}
