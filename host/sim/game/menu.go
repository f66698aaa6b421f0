package game

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"vtlua/host/sim/home"

	"vtlua/host/sim/store"
)

func needMenu(run func(*call)) func(*call) {
	return func(c *call) {
		if c.scene != menuScene {
			c.print("ERROR: Main menu is not available")
		} else {
			run(c)
		}
	}
}

// needCharacter falls back on the first character, as the menu does.
func needCharacter(run func(*call)) func(*call) {
	return needMenu(func(c *call) {
		if all := c.characters(""); c.selected == nil && len(all) > 0 {
			c.selected = all[0]
		}
		if c.selected == nil {
			c.print("ERROR: No local character profile is available")
		} else {
			run(c)
		}
	})
}

func (g *game) localCharacters() string { return filepath.Join(g.saveDir, "characters_local") }
func (g *game) cloudCharacters() string { return filepath.Join(g.install.Home.Cloud(), "characters") }

// characters lists the cloud's before the local ones, all or those of one name.
func (g *game) characters(name string) []*store.Character {
	all := slices.Concat(store.Characters(g.cloudCharacters()), store.Characters(g.localCharacters()))
	if name == "" {
		return all
	}
	if g.faults.Has("cloud-character") {
		all = slices.Insert(all, 0, store.NewCharacter(g.cloudCharacters(), name))
	}
	return slices.DeleteFunc(all, func(c *store.Character) bool {
		return !strings.EqualFold(c.Name, name) && !strings.EqualFold(c.File(), name)
	})
}

func (g *game) choose(name string) bool {
	found := g.characters(name)
	if len(found) > 0 {
		g.selected = found[0]
		g.prefer("profile", g.selected.File())
	}
	return len(found) > 0
}

func (g *game) source() string {
	return either(filepath.Dir(g.selected.Path) == g.localCharacters(), "Local", "Cloud")
}

func (g *game) who() string {
	return fmt.Sprintf("character '%s' (%s, %s)", g.selected.Name, g.selected.File(), g.source())
}

// validName answers for a name that the game would not take.
func (c *call) validName(what, name string) bool {
	switch {
	case len([]rune(name)) < 3:
		c.print("ERROR: %s name must be at least 3 characters", what)
	case strings.ContainsAny(name, `/\:*?"<>|`):
		c.print("ERROR: %s name contains invalid filename characters", what)
	default:
		return true
	}
	return false
}

func selectCharacter(c *call) {
	switch {
	case !c.validName("Character", c.args[0]):
	case c.choose(c.args[0]):
		c.print("OK: Selected %s", c.who())
	default:
		c.print("ERROR: Character '%s' was not found", c.args[0])
	}
}

func createCharacter(c *call) {
	name, dir := c.args[0], c.cloudCharacters()
	if slices.Contains(c.args, "--local") {
		dir = c.localCharacters()
	}
	if !c.validName("Character", name) {
		return
	}
	for _, existing := range c.characters("") {
		if strings.EqualFold(existing.File(), name) && !slices.Contains(c.args, "--replace") {
			c.print("ERROR: Character '%s' already exists. Pass --replace to delete it first.", name)
			return
		}
	}
	character := store.NewCharacter(dir, name)
	if character.Save() != nil {
		c.print("ERROR: Failed to save character '%s'", name)
		return
	}
	c.selected = character
	c.prefer("profile", character.File())
	c.effect("create-character %s", name)
	c.print("OK: Created and selected character '%s' (%s) intro=on", name, c.source())
}

func createWorld(c *call) {
	name := c.args[0]
	if !c.validName("World", name) {
		return
	}
	if _, err := store.OpenWorld(c.worldsDir(), name); err == nil && !slices.Contains(c.args, "--overwrite") {
		c.print("ERROR: World '%s' already exists. Pass --overwrite to delete it first.", name)
		return
	}
	c.complain(os.RemoveAll(filepath.Join(c.worldsDir(), name)))
	w, err := store.CreateWorld(c.worldsDir(), name, c.args[1])
	if err != nil {
		c.print("ERROR: Failed to save world '%s'", name)
		return
	}
	c.effect("create-world %s", name)
	c.print("OK: WORLD_CREATED name=%s seedName=%s seed=%d uid=%d worldGenVersion=2", w.Name, w.SeedName, w.Seed, w.UID)
}

func backend(crossplay bool) string {
	return either(crossplay, "PlayFab", "Steamworks")
}

func startHostWorld(c *call) {
	name, options := c.args[0], map[string]string{"--password": "", "--public": "false", "--crossplay": "false"}
	if !c.validName("World", name) {
		return
	}
	for i := 1; i < len(c.args); i += 2 {
		if _, known := options[c.args[i]]; !known || c.word(i+1) == "" {
			c.print("ERROR: Unknown option '%s'", c.args[i])
			return
		}
		options[c.args[i]] = c.args[i+1]
	}
	crossplay := strings.EqualFold(options["--crossplay"], "true")
	c.print("OK: Starting hosted world '%s' using %s; open=true, public=%s, crossplay=%s, backend=%s, passwordSet=%s",
		c.nameInside(name), c.who(), title(strings.EqualFold(options["--public"], "true")), title(crossplay), backend(crossplay), title(options["--password"] != ""))
	c.beginSession(crossplay)
	c.serverName = ""
	c.later(3, func() { c.host(hosting{name: name, world: name, password: options["--password"]}) })
}

// nameInside is the name in a world's file, which a renamed folder does not change.
func (g *game) nameInside(name string) string {
	if w, err := store.OpenWorld(g.worldsDir(), name); err == nil {
		return w.Name
	}
	return name
}

func connectSteamUser(c *call) {
	if _, err := strconv.ParseUint(c.args[0], 10, 64); err != nil {
		c.print("ERROR: Invalid Steam user ID '%s'", c.args[0])
		return
	}
	c.print("OK: Steam user join started for %s using %s", c.args[0], c.who())
	c.connect("steam "+c.args[0], c.args[0], c.word(1), false)
}

func connectPlayFabUser(c *call) {
	c.print("OK: PlayFab user join started for %s using %s", c.args[0], c.who())
	c.connect("playfab "+c.args[0], c.args[0], c.word(1), true)
}

// parseAddress gives the name that a server at host[:port] is published under.
func parseAddress(address string) (name string, ok bool) {
	host, port, _ := strings.Cut(address, ":")
	number, err := strconv.Atoi(cmp.Or(port, "2456"))
	name = fmt.Sprint("port ", number)
	if host != "127.0.0.1" && !strings.EqualFold(host, "localhost") {
		name = home.Elsewhere + name
	}
	return name, host != "" && err == nil && number >= 1 && number <= 65535
}

func connectDirect(c *call) {
	if name, ok := parseAddress(c.args[0]); c.require(ok) {
		c.print("OK: Dedicated server join started for %s using %s", c.args[0], c.who())
		c.connect(name, c.args[0], c.word(1), false)
	}
}

func connectionStatus(c *call) {
	c.print("OK: connectionStatus=%s, server=%s", c.status, c.serverName)
}

func multiplayerIdentity(c *call) {
	c.print("OK: steamId=%s, playFabLoginState=LoggedIn, playFabId=%s, backend=%s, gameState=%s, connectionStatus=%s, isServer=%s, isOpenServer=%s, server=%s",
		c.steamID(), c.playFabID(), backend(c.crossplay), c.State(), c.status, title(c.isServer()), title(c.isServer()), c.serverName)
}

func describeAccess(c *call) {
	text, _ := encode(data{
		"schemaVersion": 1, "complete": true, "devcommands": c.devcommands, "cheatsAcknowledged": c.acknowledged(),
		"allowOnServerClients": c.allowOnServerClients(), "server": c.isServer(), "dedicated": c.dedicated && c.isServer(),
		"joinedClient": c.joined(), "localPlayer": c.player != nil, "profileAvailable": c.world != nil,
	})
	c.print("ACCESS %s", text)
}

func toggleDevcommands(c *call) {
	c.devcommands = !c.devcommands
	c.effect("devcommands %t", c.devcommands)
	c.print("Dev commands: %s", title(c.devcommands))
}

func acknowledgeCheats(c *call) {
	if c.player == nil {
		c.print("ERROR: code=no_local_player A loaded local character is required")
		return
	}
	confirmCheats(c)
	c.print("OK: localCharacterCheated=True")
}

func confirmCheats(c *call) {
	c.effect("acknowledge-cheats")
	c.confirmed = c.dedicated
	c.markCheated()
}

// markCheated is what a cheat does to the character that is being played.
func (g *game) markCheated() {
	if g.player != nil && !g.selected.UsedCheats {
		g.selected.UsedCheats = true
		g.effect("mark-cheated")
	}
}
