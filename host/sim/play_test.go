package sim_test

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image/png"
	"os"
	"path/filepath"
	"testing"

	"vtlua/host/formats/saves"
	"vtlua/host/sim"
)

func TestANewCharacterHostsAndOnlySavedObjectsLast(t *testing.T) {
	c := newComputer(t, sim.Options{})
	g := c.start(sim.Operator{})
	states := g.dial(t)
	states.send("SUBSCRIBE_STATE")
	states.expect("SUBSCRIBED")
	uid := g.want("cli_create_world Fresh UFpb0JbRZB", `seed=301358575 uid=(-?\d+)`)
	g.script(`
		cli_select_character freydis => 'Freydis' \(freydis, Cloud\)
		cli_create_character Tester --local => ^OK: Created and selected character 'Tester' \(Local\)
		cli_create_character tester --local => already exists
		cli_start_host_world Fresh --public false => \(tester, Local\); open=true, public=False, crossplay=False, backend=Steamworks, passwordSet=False$`)
	states.expect("STATE_CHANGED:Unknown", "STATE_CHANGED:InWorldNoPlayer", "STATE_CHANGED:InWorld")
	g.script(`
		cli_set_player_safety true => code=command_not_allowed
		devcommands => True
		cli_set_player_safety true targetable => god=True ghost=False debugMode=True cheats=True ghostReplicated=True targetable=True$
		cli_spawn_piece wood_pole2 5 36 5 90 => ^That command is a cheat
		cli_acknowledge_local_cheats => localCharacterCheated=True
		cli_wait_teleportable => teleport_refused reason=the first-spawn intro
		cli_skip_intro => skipped=True
		cli_call Player.m_localPlayer.InGodMode => ^VALUE false
		cli_skip_intro => skipped=False
		cli_spawn_piece wood_pole2 5 36 5 90 => ^OK: spawned wood_pole2 at 5.000,36.000,5.000 yaw=90.000 zdo=-?\d+:\d+ persistent=True$
		cli_extension valheim.session/save => "after":1,"before":0,.*"worldUid":"` + uid + `"
		cli_spawn_piece wood_pole2 6 36 5 0 => ^OK`)
	states.expect("STATE_CHANGED:InWorldNoPlayer", "STATE_CHANGED:InWorld")
	if err := must(os.FindProcess(g.PID)).Kill(); err != nil {
		t.Fatal(err)
	}
	_ = g.stop()
	if world := must(saves.ReadMetadata(filepath.Join(c.UserData, "worlds_local", "Fresh", "_main.1.fwl2"))); fmt.Sprint(world.UID) != uid {
		t.Errorf("the saved world is %+v", world)
	}

	g = c.start(sim.Operator{World: "Fresh"})
	g.script(`
		cli_zdos_at 5 5 2 => ^ZDO wood_pole2 id=\S+ pos=5.000,36.000,5.000 rot=0.00,90.00,0.00 quat=0.000000,0.707107,0.000000,0.707107 scale=- persistent=True owner=-?[1-9]\d*\nOK: ZDOS_AT 5.0,5.0 r=2.0 zones=1 objects=1$
		devcommands => True
		cli_spawn_at boar 5 36 5 => ^OK: Spawned 1x Boar`)
	if err := g.stop(); err != nil {
		t.Fatal(err)
	}
	c.recorded("client 2 exit 0")
	c.start(sim.Operator{World: "Fresh"}).want("cli_zdos_at 5 5 2", "objects=2")
}

func TestJoinArriveLeave(t *testing.T) {
	c := newComputer(t, sim.Options{})
	server, client := c.pair(nil, nil)
	if games := must(c.Host.Games(t.Context())); len(games) != 2 {
		t.Errorf("the games are %v", games)
	}
	server.want("cli_typo", "^Executed: cli_typo$")
	client.want("cli_extension valheim.session/join "+server.Join+" Ragnar", "code=join_failed")
	client.until("cli_extension valheim.session/state", `"connectionStatus":"ErrorPassword".*"phase":"menu"`)
	client.join(server, `"action":"join"`)
	client.want("cli_world", "uid="+server.WorldUID+" .* files_hashed=client_has_no_files dir=\n")
	server.want("cli_peers", `^OK: 1 peer\(s\)\nPEER 1 character position=2.0,\d+\.\d\d,2.0 zone=0,0$`)

	client.script(`
		cli_peers => server only
		cli_extension valheim.world/terrain 200 200 loaded-ground => "complete":false,"height":null
		cli_teleport_trace_arm => id=1`)
	server.want("cli_teleport_peer 1 200 45 200", "^OK: asked peer 1 to teleport to 200.0,45.0,200.0$")
	client.want("cli_teleport_trace_wait 1", `distant=True requestedMs=\d+ movedMs=\d+ areaReadyMs=\d+ floorReadyMs=\d+ doneMs=\d+ floorAtDone=True final=200.00,`)
	ground := client.want("cli_extension valheim.world/terrain 200 200 loaded-ground", `"height":([\d.]+)`)
	generated := server.want("cli_extension valheim.world/terrain 200 200 generator", `"height":([\d.]+)`)
	client.script(`
		cli_extension valheim.world/player-support-wait 200 ` + ground + ` 200 30 => "grounded":true,"heldMs":
		cli_extension valheim.world/player-support-wait 200 ` + generated + ` 200 0.01 => "code":"support_timeout","message":"not at expected supported point
		cli_extension valheim.observe/zones 0,0 => "instances":0,.*"terrainLoaded":false
		cli_extension valheim.observe/unresolved-prefabs => "complete":true,.*"scanned":[1-9]
		cli_extension valheim.session/leave => "action":"leave"`)
	server.want("cli_peers", "^OK: 0 peer")

	client.join(server, "OK: EXTENSION")
	client.want("cli_extension valheim.world/player-support", `"x":200,`)
	if err := server.stop(); err != nil {
		t.Fatal(err)
	}
	c.recorded("(?s)server 1 effect save Dedicated.*server 1 exit 0")
	client.until("cli_extension valheim.session/state", `"connectionStatus":"ErrorDisconnected".*"phase":"menu"`)
	client.join(server, "code=join_failed")
	client.want("cli_connection_status", "ErrorConnectFailed")
	if games := must(c.Host.Games(t.Context())); len(games) != 1 || games[0].PID != client.PID {
		t.Errorf("the games are %v", games)
	}
}

func TestJoiningAHostByIdentityAndByLobby(t *testing.T) {
	c := newComputer(t, sim.Options{})
	host, guest := c.host(), c.start(sim.Operator{})
	guest.want("cli_connect_steam_user "+host.want("cli_multiplayer_identity", `steamId=(\d{17}),.*isOpenServer=True`), "^OK: Steam user join started")
	guest.until("cli_extension valheim.session/state", `"worldReady":true`)
	host.script(`
		cli_extension valheim.session/leave => OK
		cli_start_host_world Meadow --crossplay true => backend=PlayFab`)
	owner := matches(t, awaitLine(t, host.Log, `Created PlayFab lobby .*`), `owned by "(\w+)"`)[1]
	guest.until("cli_extension valheim.session/state", `"phase":"menu"`)
	guest.want("cli_connect_playfab_user "+owner, "^OK: PlayFab user join started")
	guest.until("cli_extension valheim.session/state", `"worldReady":true`)
	host.want("kick freydis", "Executed")
	guest.until("cli_connection_status", "ErrorKicked")
}

func TestTeleportTraps(t *testing.T) {
	g := newComputer(t, sim.Options{Faults: "locale=de; drop-teleport,on=cli_teleport 9; die,on=info"}).host()
	g.script(`
		cli_teleport_trace_arm => id=1
		cli_teleport 1 -50 1 => OK
		cli_teleport_trace_wait 1 => floorReadyMs=-1 .* floorAtDone=False
		cli_wait_teleportable => OK
		cli_teleport -200 33.5 2000E-1 => ^OK: Teleported to -200,0, 335,0, 200,0 distant=True$
		cli_wait_teleportable => grounded=False position=-200.00,28.50,200.00
		cli_teleport_trace_arm => id=2
		cli_teleport 9 40 9 => ^OK
		cli_teleport_trace_wait 2 0.01 => teleport_trace_timeout id=2
		cli_teleport_trace_wait 1 => teleport_trace_unknown
		cli_fly on => fly=True changed=True
		cli_extension valheim.world/player-support-wait 0 0 0 1 => invalid_player_state
		info => Render
		cli_teleport_trace_wait 2 => teleport_trace_interrupted`)
	g.until("cli_fly", "fly=False")
}

func TestActingAndObserving(t *testing.T) {
	g := newComputer(t, sim.Options{}).host()
	height := g.travel(20, 20)
	g.script(`
		cli_build_place_at wood_pole 20 ` + height + ` 20 => Equip a hammer first
		cli_give_item Hammer => ^OK: added item prefab=Hammer name=\$item_hammer stack=1 quality=1$
		cli_equip_item hamm => prefab=Hammer .* already=False
		cli_build_place_at chest_w 20 ` + height + ` 20 => is not selectable
		cli_give_item Wood 5 => stack=5
		cli_build_place_at chest_w 20 ` + height + ` 20 => code=missing_requirements
		cli_spawn_piece piece_workbench 30 ` + height + ` 20 0 => ^OK: spawned
		cli_build_place_at chest_w 20 ` + height + ` 20 => ^OK: placed prefab=piece_chest_wood
		cli_call Player.m_localPlayer.GetInventory.CountItems "$item_wood" => ^VALUE 3\nOK: CALL .* type=int$
		cli_build_place_at chest_w 20 ` + height + ` 20 0 nocost => code=occupied
		cli_build_place_at sign 2000 30 20 => code=not_loaded
		cli_containers_at 20 20 => ^CONTAINER piece_chest_wood .* bytes=-1 id=\S+\nOK: CONTAINERS_AT 20.0,20.0 r=40.0 containers=1 unreadable=0$
		cli_prefabs_at 20 ` + height + ` 20 0.1 => ^PREFAB name=piece_chest_wood distance=0.00 .*\nOK: NEARBY_PREFABS radius=0.5 count=1$
		cli_area_ready 20 20 0 => ready=True zone=0,0 loaded=True objects=\d+ without_instance=0
		cli_ground_height 20 20 900 0 => ^GROUND 20.0,20.0 h=[\d.]+\nGROUND 900.0,0.0 none
		cli_extension valheim.world/terrain-grid -200 200 100 16 2 generator => "samples":\[\{"biome":"Meadows","complete":true,"height":25,
		cli_extension valheim.world/terrain-grid 0 0 1 17 16 generator => code=usage
		cli_env 0.5 Rain => ^OK: ENV current=Rain tod=0.500
		cli_set_env Frogs => Environment not found
		setkey Defeated_Troll => Setting
		cli_call --limit 1 Nowhere.Thing => code=no_type
		cli_extension valheim.observe/globalkeys => "keys":\["defeated_troll"\]`)

	path := filepath.Join(t.TempDir(), "a view.png")
	g.want("cli_screenshot_path64 "+base64.RawURLEncoding.EncodeToString([]byte(path)), "a view.png size=320x180$")
	awaitLine(t, path, "IEND")
	g.exec("info") // the frame that writes it has ended
	if size := must(png.Decode(bytes.NewReader(must(os.ReadFile(path))))).Bounds().Dx(); size != 320 {
		t.Errorf("the picture is %d wide", size)
	}
}

func TestStatusShowsAWorldBeingGenerated(t *testing.T) {
	g := newComputer(t, sim.Options{Faults: "slow-worldgen=600"}).start(sim.Operator{})
	g.want("cli_start_host_world Missing", "^OK: Starting")
	for status := ""; !bytes.Contains([]byte(status), []byte("phase=generating_locations")) || bytes.Contains([]byte(status), []byte("Seconds=-1")); status = g.line() {
		g.send("STATUS")
	}
	g.send("CMDT:0.01:cli_world")
	matches(t, g.output(), "had not started")
}
