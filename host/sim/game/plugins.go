package game

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strconv"
	"time"

	"vtlua/host/base/digest"
	"vtlua/host/formats/bepinex"
	"vtlua/host/sim/bridge"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
	"vtlua/host/sim/socket"
)

const (
	cliGUID          = "valheimCLI.valheimCLI"
	scriptEngineGUID = "com.bepis.bepinex.scriptengine"
	gameVersion      = "1.0.30"
)

// registry is what the game and its plugins have declared. It outlives a session, as static memory does.
type registry struct {
	plugins  []*Mod
	commands map[string]command
	owners   map[string]*owner
	content  []Content
	prefabs  map[string]Content
	patches  []Patch
	statics  map[string]Static
	classes  *bridge.Classes
	rpcs     map[string]func(args []string) error
	hooks    map[Event][]Hook
	standing standing
	supplies []Supply
	skills   []string // the identifiers of mods' own
}

func newRegistry() registry {
	r := registry{
		commands: vanillaCommands(), owners: map[string]*owner{}, prefabs: map[string]Content{},
		statics: map[string]Static{}, classes: bridge.NewClasses(), rpcs: map[string]func([]string) error{}, hooks: map[Event][]Hook{},
	}
	for _, c := range vanillaContent() {
		r.addContent(c)
	}
	return r
}

func (r *registry) plugin(guid string) *Mod {
	for _, p := range r.plugins {
		if p.GUID == guid {
			return p
		}
	}
	return nil
}

func (g *game) networkVersion() uint32 {
	a, err := bepinex.Read(g.install.Path(g.install.Data, "Managed", "assembly_valheim.dll"))
	if err != nil {
		return 0
	}
	return a.NetworkVersion
}

func (g *game) loadPlugins(load ModLoader) {
	g.addGameClasses()
	var behaviours map[string]Behaviour
	if path := os.Getenv(home.ScriptVariable); path != "" {
		var err error
		if behaviours, err = load(path); err != nil {
			g.log.Write("Error", "BepInEx", fmt.Sprintf("Error loading [%s] : %v", filepath.Base(path), err))
		}
	}
	var start func(p loader.Plugin) error
	start = func(p loader.Plugin) error {
		if f, ok := g.faults.Holds("plugin-exception"); ok && (f.Value == p.GUID || f.Value == "" && p.GUID != cliGUID && p.GUID != bridge.GUID) {
			return errors.New("System.TypeLoadException: Could not resolve type with token 0100002a from typeref")
		}
		m := &Mod{Plugin: p, g: g, config: loader.OpenConfig(filepath.Join(g.root, "config", p.GUID+".cfg")), synced: map[loader.Key]bool{}}
		g.plugins = append(g.plugins, m)
		if behaviour := behaviours[p.GUID]; behaviour != nil {
			if err := behaviour(m); err != nil {
				g.plugins = g.plugins[:len(g.plugins)-1]
				return err
			}
		}
		switch p.GUID {
		case cliGUID:
			g.startCLI(m)
		case bridge.GUID:
			g.startBridge(m)
		case scriptEngineGUID:
			g.startScriptEngine(m, start)
		}
		m.saveConfig()
		return nil
	}
	loader.Chainload(g.root, g.processName(), g.log, start)
	g.listCommands()
	g.fire(Loaded)
}

func (g *game) startScriptEngine(m *Mod, start func(loader.Plugin) error) {
	if m.config.Bind(loader.Key{Section: "General", Name: "LoadOnStart"}, "Boolean", "false").Value != "true" {
		return
	}
	for _, p := range loader.Find(filepath.Join(g.root, "scripts"), g.log) {
		m.log("Info", "Loading "+p.GUID)
		if err := start(p); err != nil {
			m.log("Error", fmt.Sprintf("Failed to load plugin %s because of exception: %v", p.Name, err))
		} else {
			g.plugin(p.GUID).script = true
		}
	}
	m.log("Message", "Reloaded all plugins!")
}

func (g *game) startCLI(m *Mod) {
	bind := func(section, name, kind, otherwise string) string {
		return m.config.Bind(loader.Key{Section: section, Name: name}, kind, otherwise).Value
	}
	enabled := bind("Server", "Enabled", "Boolean", "true") == "true"
	port, _ := strconv.Atoi(bind("Server", "Port", "Int32", "5555"))
	bind("Server", "AllowOnServerClients", "Boolean", "false")
	bind("ClientLaunch", "AutoStartQueuedJoin", "Boolean", "true")
	bind("Expectations", "File", "String", "")
	bind("Expectations", "Strict", "Boolean", "false")

	commands := cliCommands()
	for name, without := range map[string][]string{
		"original-plugin": {"cli_extensions", "cli_extension", "cli_access", "cli_expect", "cli_manifest", "cli_world", "cli_build"},
		"early-fork":      {"cli_extensions", "cli_extension", "cli_access"},
	} {
		for _, command := range without {
			if g.faults.Has(name) {
				delete(commands, command)
			}
		}
	}
	maps.Copy(g.commands, commands)
	for _, e := range cliExtensions() {
		g.addExtension(m.Version.String(), e)
	}
	g.addVanillaStatics()
	g.listCommands()
	if f, ok := g.faults.Holds("no-console"); ok {
		g.unavailable = int(f.Number(1))
	}
	g.cli = &socket.Server{Game: g, Faults: g.faults, Polling: g.polling, Overdue: make(chan struct{})}
	if enabled {
		g.cli.Listen(port)
	}
	g.LogCLI("Info", fmt.Sprint("valheimCLI loaded. CLI server on port ", port))
}

// cliSetting reads one of ValheimCLI's settings, which it follows while the game runs.
func (g *game) cliSetting(section, name string) string {
	config := g.plugin(cliGUID).config
	config.Reload()
	return config.Settings[loader.Key{Section: section, Name: name}].Value
}

func (g *game) allowOnServerClients() bool {
	return g.cliSetting("Server", "AllowOnServerClients") == "true"
}

// MD5 is the hash of the plugin's file as it is now, or "-" when it cannot be read.
func (m *Mod) MD5() string {
	if m.drifted {
		return "d1f7d1f7d1f7d1f7d1f7d1f7d1f7d1f7"
	}
	info, err := os.Stat(m.Path)
	if err != nil {
		return "-"
	}
	if !info.ModTime().Equal(m.written) {
		md5, _ := digest.MD5(m.Path)
		m.md5, m.written = cmp.Or(md5, "-"), info.ModTime()
	}
	return m.md5
}

// changedSinceLoad goes by the time alone, so a file dated in the future counts as changed.
func (m *Mod) changedSinceLoad(started time.Time) string {
	switch {
	case m.script || m.MD5() == "-":
		return "unknown"
	case m.drifted || m.written.After(started):
		return "yes"
	}
	return "no"
}
