package console

import (
	"context"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Access is what the game allows its console to do, and what the game is.
type Access struct {
	Complete             bool
	SchemaVersion        int
	Devcommands          bool
	CheatsAcknowledged   bool
	AllowOnServerClients bool
	Server               bool // a dedicated server or a host
	Dedicated            bool
	JoinedClient         bool
	LocalPlayer          bool
}

// Access reads cli_access.
func (a *Actor) Access(ctx context.Context) (Access, error) {
	var access Access
	reply, err := a.Exec(ctx, "cli_access")
	if err == nil {
		err = decodeLine(reply, "ACCESS ", &access)
	}
	switch {
	case err != nil:
		return access, err
	case access.SchemaVersion != 1:
		return access, fault.New(fault.Refused, "cli_access has the schema %d, and vtlua knows 1", access.SchemaVersion).WithFix(wire.PluginFix)
	case !access.Complete:
		return access, fault.New(fault.Incomplete, "the %s cannot tell its access yet", a.opts.Name)
	}
	a.access = &access
	return access, nil
}

// selectCharacter makes the plan's character the one that enters a world. The
// game takes the first that matches by name, a cloud character too, so only
// the file and the location in its reply count.
func (a *Actor) selectCharacter(ctx context.Context) error {
	line, err := a.Line(ctx, "OK: Selected character ", "cli_select_character", a.opts.Character)
	if err != nil {
		return err
	}
	file := strings.ToLower(line[strings.LastIndex(line, "' (")+1:]) // after the name, which may hold anything
	if want := strings.ToLower(" (" + a.opts.Character + ", Local"); !strings.HasPrefix(file, want+")") && !strings.HasPrefix(file, want+",") {
		return fault.New(fault.Refused, "the game did not select the local file %s.fch, and vtlua plays no other character, least of all one in the cloud: %s", a.opts.Character, line).
			WithFix("give the disposable local character a name that no other character has")
	}
	return nil
}

// Plugin is one loaded BepInEx plugin.
type Plugin struct {
	GUID, Name, Version string
	MD5                 string `lua:"md5"`
	File                string
}

// Plugins lists what the game has loaded.
func (a *Actor) Plugins(ctx context.Context) ([]Plugin, error) {
	reply, err := a.Exec(ctx, "cli_manifest")
	if err != nil {
		return nil, err
	}
	return readManifest(reply)
}

func readManifest(reply *Reply) ([]Plugin, error) {
	plugins := []Plugin{}
	for _, line := range reply.Lines {
		if strings.HasPrefix(line, "PLUGIN ") {
			head, _, _ := strings.Cut(line, " file=")
			f := wire.ParseFields(head)
			plugins = append(plugins, Plugin{f["guid"], f["name"], f["version"], f["md5"], wire.Path(line, " file=")})
		}
	}
	summary, _ := reply.Line("OK: MANIFEST ")
	if count, ok := wire.ParseFields(summary).Number("plugins"); !ok || int(count) != len(plugins) {
		return nil, fault.New(fault.Failed, "%w: cli_manifest does not count the plugins that it lists:%s", wire.ErrGarbled, quote(reply.Lines)).WithFix(wire.PluginFix)
	}
	return plugins, nil
}

// PinFound pins whatever the game has loaded, and from then on whichever world
// it is in, for a person at a prompt. It returns each plugin's pin. A test never
// does this: its pins come from the project's files.
func (a *Actor) PinFound(ctx context.Context) (map[string]string, error) {
	ctx, release := a.Bind(ctx)
	defer release()
	reply, err := a.ask(ctx, "cli_manifest")
	if err != nil {
		return nil, err
	}
	plugins, err := readManifest(reply)
	if err != nil {
		return nil, err
	}
	var words []string
	pins := map[string]string{}
	for _, p := range plugins {
		// If a plugin has no file, or its file was rebuilt after it loaded, the build that runs
		// is unknown.
		line, _ := reply.Line("PLUGIN guid=" + p.GUID + " ")
		if p.MD5 == "-" || strings.Contains(line, " changed_since_load=yes ") {
			p.MD5 = "any"
		}
		words, pins[p.GUID] = append(words, p.GUID+"="+p.MD5), p.MD5
	}
	a.opts.Plugins, a.opts.Follow = strings.Join(words, " "), true
	return pins, a.Check(ctx)
}

// Forgive clears a fatal error, when a person at the prompt asks to go on. The next
// command checks the pins first, and a game that has exited stays an error.
func (a *Actor) Forgive() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.dead, a.pins.epoch = nil, 0
}

// Location is the path of the valheimCLI.dll that the game runs.
func (a *Actor) Location(ctx context.Context) (string, error) {
	line, err := a.Line(ctx, "OK: BUILD ", "cli_build")
	return wire.Path(line, " location="), err
}

// PinFoundWorld pins the world of a server that was left to make its own.
func (a *Actor) PinFoundWorld(ctx context.Context) (uid string, err error) {
	follows := a.opts.Follow
	a.opts.Follow = true
	err = a.PinMenu(ctx)
	a.opts.Follow = follows
	return a.World(), err
}
