package game

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"vtlua/host/machine"
	"vtlua/host/sim/loader"
)

// ModLoader reads the file that says what plugins do, by GUID.
type ModLoader func(path string) (map[string]Behaviour, error)

// Behaviour stands in for a plugin's code. It runs as the plugin loads, and an error fails that.
type Behaviour func(*Mod) error

// Mod is a loaded plugin, and what its Behaviour can do to the game. Its methods
// and the functions given to them run on the game thread.
type Mod struct {
	loader.Plugin

	g           *game
	config      *loader.Config
	synced      map[loader.Key]bool
	own         map[loader.Key]string // a client's values while the server's apply
	sameVersion bool
	locked      bool // only an admin changes its synchronised settings
	script      bool // loaded by ScriptEngine
	drifted     bool
	md5         string
	written     time.Time
}

// Role tells the dedicated server from the client, hosting or not.
func (m *Mod) Role() machine.Role { return m.g.install.Role }

// IsServer reports whether this process serves a world now, dedicated or hosting.
func (m *Mod) IsServer() bool { return m.g.isServer() }

// Loaded gives another plugin's version, or "" unless it has loaded.
func (m *Mod) Loaded(guid string) string {
	if other := m.g.plugin(guid); other != nil {
		return other.Version.String()
	}
	return ""
}

// Log writes to the BepInEx log under the plugin's name.
func (m *Mod) Log(level, text string) error {
	const levels = "Debug Info Message Warning Error Fatal"
	known, ok := match(strings.Fields(levels), level, false)
	if !ok {
		return fmt.Errorf("the level %q is none of %s", level, strings.ToLower(levels))
	}
	m.log(known, text)
	return nil
}

func (m *Mod) log(level, text string) { m.g.log.Write(level, m.Name, text) }

// Print writes to the console: into the reply of the command that runs, else into the next one's.
func (m *Mod) Print(text string) {
	if c := m.g.current; c != nil {
		c.request.Print(text)
	} else if m.g.cli != nil {
		m.g.cli.Stray(text)
	}
}

// CommandOptions describes a console command.
type CommandOptions struct {
	Help          string
	Cheat, Server bool
}

// Command adds a console command, replacing one of that name as the game does.
func (m *Mod) Command(name string, o CommandOptions, run func(args []string) error) {
	class := either(o.Server, serverOnly, open)
	if o.Cheat {
		class = cheat
	}
	m.g.commands[strings.ToLower(name)] = command{access: class, help: o.Help, run: func(c *call) {
		if err := run(c.args); err != nil {
			c.threw(err)
			c.print("Error executing command: %v", err)
		}
	}}
	if m.g.scene != bootScene {
		m.g.listCommands()
	}
}

// ExtensionOptions describes an extension command.
type ExtensionOptions struct {
	Help                 string
	ReadOnly, NeedsWorld bool
	Role                 string // "server", "client", or "" for any
}

// Refusal is an extension command's own failure.
type Refusal struct{ Code, Message string }

func (r Refusal) Error() string { return r.Code + ": " + r.Message }

// Extension adds the extension command owner/name. Its data is a complete
// observation whose source is its name, unless it says otherwise.
func (m *Mod) Extension(path string, o ExtensionOptions, run func(args []string) (map[string]any, error)) error {
	role, known := map[string]string{"": anyRole, "server": serverRole, "client": clientRole}[o.Role]
	if !known {
		return fmt.Errorf("the role %q is neither server nor client", o.Role)
	}
	if ok, _ := regexp.MatchString(`^[a-z0-9._-]+/[a-z0-9._-]+$`, path); !ok {
		return fmt.Errorf("%q is not owner/command in lower case", path)
	}
	usage := strings.NewReplacer("<", "[", ">", "]").Replace(o.Help)
	m.g.addExtension(m.Version.String(), extension{path, usage, role, o.ReadOnly, o.NeedsWorld, func(c *call) {
		var refusal Refusal
		if fields, err := run(c.args); errors.As(err, &refusal) {
			c.fail(refusal.Code, refusal.Message)
		} else if err != nil {
			c.fail("extension_exception", err.Error())
		} else {
			c.succeed(c.name, fields)
		}
	}})
	return nil
}

// Static adds a member for cli_call.
func (m *Mod) Static(path string, member Static) { m.g.statics[path] = member }

// Patch is a Harmony patch.
type Patch struct {
	Method             string `decode:"-"`
	Kind, Owner, Patch string
	Priority           int
}

// AddPatch declares a patch: by default a postfix, owned by the plugin's GUID.
func (m *Mod) AddPatch(p Patch) error {
	p.Kind, p.Owner, p.Priority = cmp.Or(p.Kind, "postfix"), cmp.Or(p.Owner, m.GUID), cmp.Or(p.Priority, 400)
	if kinds := []string{"prefix", "postfix", "transpiler", "finalizer", "ilmanipulator"}; !slices.Contains(kinds, p.Kind) {
		return fmt.Errorf("the kind %q is none of %s", p.Kind, strings.Join(kinds, ", "))
	}
	if !strings.Contains(p.Method, "(") {
		p.Method += "()"
	}
	m.g.patches = append(m.g.patches, p)
	return nil
}

// AddContent registers an item, a prefab, a piece, a recipe or a status effect.
func (m *Mod) AddContent(c Content) {
	c.Tool, c.Amount = cmp.Or(c.Tool, "Hammer"), cmp.Or(c.Amount, 1)
	m.g.addContent(c)
}

// AddSkill registers a skill, which the game knows by its identifier's hash.
func (m *Mod) AddSkill(identifier string) { m.g.skills = append(m.g.skills, identifier) }

// AddSupply lets the player pay from containers.
func (m *Mod) AddSupply(s Supply) { m.g.supplies = append(m.g.supplies, s) }

// RequireSameVersion makes a server refuse a client that lacks this version of the plugin.
func (m *Mod) RequireSameVersion() { m.sameVersion = true }

// Event is something that a mod can hook.
type Event string

// The events. The zone events pass a terrain.Zone, and PeerJoin the character's name.
const (
	Loaded     Event = "loaded"
	WorldLoad  Event = "world_load"
	WorldSave  Event = "world_save"
	ZoneLoad   Event = "zone_load"
	ZoneUnload Event = "zone_unload"
	Spawn      Event = "spawn"
	Logout     Event = "logout"
	PeerJoin   Event = "peer_join"
)

// Hook handles an event.
type Hook func(args ...any) error

// On hooks an event.
func (m *Mod) On(event Event, hook Hook) error {
	if events := []Event{Loaded, WorldLoad, WorldSave, ZoneLoad, ZoneUnload, Spawn, Logout, PeerJoin}; !slices.Contains(events, event) {
		return fmt.Errorf("the event %q is none of %v", event, events)
	}
	m.g.hooks[event] = append(m.g.hooks[event], hook)
	return nil
}

func (g *game) fire(event Event, args ...any) {
	for _, hook := range g.hooks[event] {
		g.threw(hook(args...))
	}
}

// threw logs an exception that a mod let escape.
func (g *game) threw(err error) {
	if err != nil {
		g.log.Engine("Error", "Exception: "+err.Error())
	}
}

// After runs f once that time has really passed, unless the game has left its session.
func (m *Mod) After(seconds float64, f func() error) {
	m.g.in(duration(seconds), func() { m.g.threw(f()) })
}

// RPC handles what the other side sends under a name.
func (m *Mod) RPC(name string, handle func(args []string) error) { m.g.rpcs[name] = handle }

// Send calls an RPC on a joined client's server, or on each client of a server.
func (m *Mod) Send(name string, args []string) {
	m.g.broadcast(message{Kind: remoteCall, Words: append([]string{name}, args...)}, nil)
}

// Reply calls an RPC on the one whose RPC is being handled.
func (m *Mod) Reply(name string, args []string) error {
	if m.g.caller == nil {
		return errors.New("there is nobody to reply to outside an RPC's handler")
	}
	m.g.caller.send(message{Kind: remoteCall, Words: append([]string{name}, args...)})
	return nil
}

// Crash ends the process at once.
func (m *Mod) Crash(code int) { m.g.crash(code) }

// Freeze blocks the game thread.
func (m *Mod) Freeze(seconds float64) { time.Sleep(duration(seconds)) }

// Kick throws a joined client out, or every client of a server.
func (m *Mod) Kick() { m.g.kick() }
