package game

import "strings"

func cliCommands() map[string]command {
	return map[string]command{
		"cli_access":                   {open, "", "Report the test access state", describeAccess},
		"cli_acknowledge_local_cheats": {open, "", "Mark the local character as cheated", acknowledgeCheats},
		"cli_area_ready":               {open, "<x> <z> [list]", "Report whether an area has loaded", areaReady},
		"cli_build":                    {open, "", "Describe this build of the plugin", describeBuild},
		"cli_build_nocost":             {open, "[true|false]", "Build without resources", needPlayer(buildNoCost)},
		"cli_build_place_at":           {cheat, "<piece> <x> <y> <z> [yaw] [nocost]", "Place a piece as a player does", needPlayer(buildPlaceAt)},
		"cli_call":                     {cheat, "[options] [Type.Member] [arg ...]", "Call a static member", callMember},
		"cli_clear_inventory":          {open, "", "Empty the inventory", needPlayer(clearInventory)},
		"cli_connect_direct":           {open, "<host[:port]> [password]", "Start joining an address", needCharacter(connectDirect)},
		"cli_connect_playfab_user":     {open, "<id> [password]", "Start joining a crossplay lobby", needCharacter(connectPlayFabUser)},
		"cli_connect_steam_user":       {open, "<id> [password]", "Start joining a Steam user", needCharacter(connectSteamUser)},
		"cli_connection_status":        {open, "", "Report the connection", connectionStatus},
		"cli_containers_at":            {open, "<x> <z> [radius]", "List saved containers", containersAt},
		"cli_create_character":         {open, "<name> [--local] [--replace]", "Create and select a character", needMenu(createCharacter)},
		"cli_create_world":             {open, "<name> <seed> [--overwrite]", "Create a world", needMenu(createWorld)},
		"cli_env":                      {cheat, "<tod|keep> <name|keep> [seconds]", "Override time and weather", overrideSky},
		"cli_equip_item":               {directCheat, "<name>", "Equip a carried item", needPlayer(equipItem)},
		"cli_expect":                   {open, "[--strict] [key=value ...]", "Check plugins and world", expect},
		"cli_extension":                {open, "[extension-id/command] [arguments]", "Run an extension command", invokeExtension},
		"cli_extensions":               {open, "", "List the extension commands", listExtensions},
		"cli_fly":                      {cheat, "[on|off|toggle]", "Set debug flying", needPlayer(fly)},
		"cli_generator_at":             {cheat, "<x> <z> ...", "Sample the world generator", generatorAt},
		"cli_give_item":                {directCheat, "<prefab> [count] [quality]", "Add an item", needPlayer(giveItem)},
		"cli_ground_height":            {open, "<x> <z> ...", "Measure the loaded ground", groundHeight},
		"cli_logout_save":              {open, "", "Start logging out", logoutSave},
		"cli_manifest":                 {open, "", "List the loaded plugins", manifest},
		"cli_multiplayer_identity":     {open, "", "Report the platform identities", multiplayerIdentity},
		"cli_nearby_prefabs":           {cheat, "[radius]", "List objects around the player", needPlayer(nearbyPrefabs)},
		"cli_peers":                    {open, "", "List the connected peers", needServer(listPeers)},
		"cli_player_state":             {open, "", "Report the player", needPlayer(playerState)},
		"cli_prefabs_at":               {cheat, "<x> <y> <z> [radius]", "List loaded objects", prefabsAt},
		"cli_save":                     {open, "[seconds]", "Save the world and confirm it", saveCommand},
		"cli_screenshot":               {cheat, "[name|path] [supersize]", "Take a screenshot", screenshot},
		"cli_screenshot_path64":        {cheat, "<token> [supersize]", "Take a screenshot to an encoded path", screenshotPath64},
		"cli_select_character":         {open, "<name-or-filename>", "Select a character", needMenu(selectCharacter)},
		"cli_set_env":                  {directCheat, "<name|reset>", "Override the weather", setEnvironment},
		"cli_set_player_safety":        {directCheat, "<true|false> [targetable]", "Set god, ghost and debug mode", needPlayer(setSafety)},
		"cli_set_tod":                  {directCheat, "<0..1|-1>", "Override the time of day", setTimeOfDay},
		"cli_skip_intro":               {open, "[seconds]", "End the first-spawn intro", skipIntro},
		"cli_spawn_at":                 {directCheat, "<prefab> <x> <y> <z> [count] [level] [radius]", "Spawn at a point", spawnAt},
		"cli_spawn_near":               {directCheat, "<prefab> [count] [level] [radius]", "Spawn ahead of the player", needPlayer(spawnNear)},
		"cli_spawn_piece":              {cheat, "<prefab> <x> <y> <z> <yaw>", "Spawn with an exact transform", spawnPiece},
		"cli_start_host_world":         {open, "<name> [--password p] [--public b] [--crossplay b]", "Start hosting a world", needCharacter(startHostWorld)},
		"cli_teleport":                 {cheat, "<x> <y> <z> [instant]", "Teleport the player", needPlayer(teleportSelf)},
		"cli_teleport_peer":            {open, "<peer> <x> <y> <z> [yaw]", "Ask a peer to teleport", needServer(teleportPeer)},
		"cli_teleport_trace_arm":       {open, "", "Trace the next teleport", armTrace},
		"cli_teleport_trace_wait":      {open, "<id> [seconds]", "Await a traced teleport", waitForTrace},
		"cli_wait_teleportable":        {open, "[seconds] [still] [grounded]", "Wait until a teleport would be taken", waitTeleportable},
		"cli_world":                    {open, "", "Describe the loaded world", describeWorld},
		"cli_zdos_at":                  {open, "<x> <z> [radius]", "List saved objects", zdosAt},
	}
}

func cliExtensions() []extension {
	const reads, mutates, inWorld, anywhere = true, false, true, false
	return []extension{
		{"valheim.session/state", "", anyRole, reads, anywhere, sessionState},
		{"valheim.session/join", "<host[:port]> <character> [password-variable]", anyRole, mutates, anywhere, sessionJoin},
		{"valheim.session/leave", "", clientRole, mutates, inWorld, sessionLeave},
		{"valheim.session/save", "[seconds]", serverRole, mutates, inWorld, sessionSave},
		{"valheim.session/teleport-signals", "", anyRole, reads, anywhere, func(c *call) {
			c.succeed("teleport-signals", data{"commands": strings.Fields(
				"cli_skip_intro cli_wait_teleportable cli_teleport_trace_arm cli_teleport_trace_wait cli_teleport_test_mode cli_teleport_peer")})
		}},
		{"valheim.world/player-support", "", clientRole, reads, inWorld, playerSupport},
		{"valheim.world/player-support-wait", "<x> <ground-y> <z> <seconds>", clientRole, reads, inWorld, waitForSupport},
		{"valheim.world/terrain", "<x> <z> <generator|loaded-ground>", anyRole, reads, inWorld, terrainHeight},
		{"valheim.world/terrain-grid", "<x> <z> <spacing> <countX> <countZ> <generator|loaded-ground>", anyRole, reads, inWorld, terrainGrid},
		{"valheim.world/terrain-paint", "<x> <z>", anyRole, reads, inWorld, terrainPaint},
		{"valheim.world/terrain-surface", "<x> <z>", anyRole, reads, inWorld, terrainSurface},
		{"valheim.observe/config", "<guid> <section> <key>", anyRole, reads, anywhere, observeConfig},
		{"valheim.observe/content-census", "<owner-guid> <prefix> ...", anyRole, reads, inWorld, contentCensus},
		{"valheim.observe/custom-data", "[prefix]", clientRole, reads, inWorld, observeCustomData},
		{"valheim.observe/globalkeys", "", anyRole, reads, inWorld, observeGlobalKeys},
		{"valheim.observe/harmony", "[owner]", anyRole, reads, anywhere, observeHarmony},
		{"valheim.observe/unresolved-prefabs", "[radius]", clientRole, reads, inWorld, observeUnresolved},
		{"valheim.observe/zones", "<x,z> ...", anyRole, reads, inWorld, observeZones},
	}
}

// vanillaCommands are those of the game's own that tests commonly send.
func vanillaCommands() map[string]command {
	key := func(set bool, verb string) func(*call) {
		return func(c *call) {
			c.setKey(strings.Join(c.args, " "), set)
			c.print("%s global key %s", verb, strings.Join(c.args, " "))
		}
	}
	return map[string]command{
		"confirmcheats": {open, "", "allow cheats", confirmCheats},
		"devcommands":   {open, "", "enables cheats", toggleDevcommands},
		"help": {open, "", "lists the commands", func(c *call) {
			for _, line := range c.Commands() {
				c.print("%s", strings.Replace(line[:strings.LastIndex(line, "|")], "|", " - ", 1))
			}
		}},
		"info": {open, "", "print system info", func(c *call) { c.print("Render threading mode:Direct\nTotal allocated mem: 0mb") }},
		"kick": {serverOnly, "<name>", "kick a player", func(c *call) {
			for _, p := range c.peers {
				if strings.EqualFold(p.name, c.args[0]) {
					c.refuse(p, "ErrorKicked")
					return
				}
			}
		}},
		"listkeys": {cheat, "", "lists the global keys", func(c *call) {
			c.print("%s", strings.Join(append([]string{"Keys " + fixed(0, float64(len(c.world.keys)))}, c.world.keys...), "\n"))
		}},
		"pos": {cheat, "", "print the player's position", needPlayer(func(c *call) {
			c.print("Player position (X,Y,Z):%s", triple(0, c.player.position))
		})},
		"removekey": {cheat, "<name>", "removes a global key", key(false, "Removing")},
		"save":      {serverOnly, "", "force saving of world", func(c *call) { c.later(2.3, func() { c.complain(c.saveWorld()) }) }},
		"setkey":    {cheat, "<name>", "sets a global key", key(true, "Setting")},
	}
}
