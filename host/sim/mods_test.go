package sim_test

import (
	"os"
	"path/filepath"
	"testing"

	"vtlua/host/sim"
)

const shrine = `return { ["test.plain"] = function(mod)
  local calls, limit = 0, mod.config("General", "Max poles", mod.role == "server" and 2 or 9, { sync = true })
  mod.piece("Shrine", { resources = { Wood = 2, Unobtainium = 1 } })
  mod.recipe("Recipe_Shrine", { item = "Shrine" })
  mod.patch("Player::Awake", { kind = "prefix" })
  mod.require_same_version()
  mod.command("place", function(x, z, kept)
    calls = calls + 1
    local id = mod.spawn("Shrine", { x = x, z = z }, { persistent = kept ~= "no", items = { Coins = 3 } })
    mod.store(id, "by", mod.role)
    return "OK: " .. calls, mod.objects("Shrine", { x = x, z = z })[1].data.by
  end)
  mod.command("limit", function(n) return "OK: " .. limit(tonumber(n)) end, { server = true })
  mod.command("ping", function() mod.send("pinged", 7); mod.send("unheard") end)
  mod.rpc("pinged", function(n) mod.global_key("pinged", n) end)
  mod.extension("plain/count", function(what)
    if not what then return nil, "usage", "name a prefab" end
    return { count = #mod.objects(what), players = mod.players() }
  end, { read_only = true, needs_world = true })
  mod.static("Plain.Plugin.Limit", function() return limit() end)
  mod.static("Plain.Plugin.Names", { "a", "b\n" })
  mod.static("Plain.Plugin.Add", function(a, b) return a + b end)
  mod.on("spawn", function() mod.custom_data("visits", (mod.custom_data("visits") or 0) + 1) end)
  mod.on("zone_unload", function(zone) if zone.x == 0 and zone.z == 0 then mod.log("left home", "warning") end end)
end }`

func TestAModOnBothSides(t *testing.T) {
	plain := []string{dll("Plain")}
	server, client := newComputer(t, sim.Options{Script: shrine}).pair(plain, plain)
	const limit = "cli_extension valheim.observe/config test.plain General Max%20poles"
	client.want(limit, `"type":"System.Int32","value":"9"`)
	client.want("place 1 1", `^Error executing command: .*mods.lua:9: no world is loaded`)
	client.join(server, "OK: EXTENSION")
	client.script(limit + ` => "value":"9"
		limit 4 => not valid in the current context
		cli_acknowledge_local_cheats => OK
		place 3 3 => ^OK: 2\nclient$
		ping => ^Executed: ping$
		cli_extension plain/count => "code":"usage","message":"name a prefab"
		cli_extension valheim.observe/harmony test.plain => "method":"Player::Awake\(\)".*"kind":"prefix"
		cli_extension valheim.observe/content-census test.plain Shr => "pieces":\[.*"lookup":"unresolved","name":"Unobtainium".*"name":"Recipe_Shrine".*"side":"client"
		cli_call --limit 1 Plugin.Names => ^ITEM 0 "a"\nMORE 1 of 2 items .*\nOK: CALL .* items=2 shown=1$
		cli_call Plain.Plugin.Add 1 2.5 => ^VALUE 3.5\n
		cli_call Plain.Plugin.Add => code=call_threw
		cli_call Plain.Plugin.Nothing => code=no_member`)
	client.until("cli_extension valheim.observe/globalkeys", `"pinged 7"`)
	awaitLine(t, server.Log, "Failed to find rpc method")
	server.script(`
		limit 4 => OK: 4
		place 9 9 no => ^OK: 1\nserver$
		cli_containers_at 3 3 1 => \n  ITEM Coins x3 quality=1
		cli_extension plain/count Shrine => "complete":true,"count":2,"players":\[\{"name":"Ragnar",.*"source":"count"`)
	client.until("cli_call Plain.Plugin.Limit", `^VALUE 4\n`)
	client.travel(380, 0)
	awaitLine(t, client.Log, `\[Warning:     Plain\] left home`)
	server.want("cli_extension plain/count Shrine", `"count":1`)
	client.want("cli_extension valheim.session/leave", "OK")
	client.want(limit, `"value":"9"`)
	client.join(server, "OK: EXTENSION")
	client.want("cli_extension valheim.observe/custom-data", `"entries":\[\{"key":"visits","value":"2"\}\],"fileSource":"Local"`)
}

func TestAServerRefusesAnotherVersion(t *testing.T) {
	server, client := newComputer(t, sim.Options{Script: shrine}).pair([]string{dll("Plain")}, []string{dll("v2/Plain")})
	client.join(server, "code=join_failed")
	client.want("cli_connection_status", "connectionStatus=ErrorVersion")
}

func TestAClientWithoutTheModMissesItsPrefab(t *testing.T) {
	script := `return { ["test.plain"] = function(mod)
	  mod.prefab("Shrine")
	  mod.on("world_load", function() mod.spawn("Shrine", { x = 1, z = 1 }) end)
	end }`
	server, client := newComputer(t, sim.Options{Script: script}).pair([]string{dll("Plain")}, nil)
	client.join(server, "OK: EXTENSION")
	hash := client.want("cli_extension valheim.observe/unresolved-prefabs", `"unresolved":\[\{"count":1,"hash":(-?\d+)`)
	awaitLine(t, client.Log, "Missing prefab hash: "+hash)
}

func TestAModReadsTheStagedConfig(t *testing.T) {
	c := newComputer(t, sim.Options{Script: shrine})
	config := filepath.Join(t.TempDir(), "test.plain.cfg")
	if err := os.WriteFile(config, []byte("\ufeff[General]\r\nMax poles = 5\r\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	g := c.start(sim.Operator{Plugins: []string{dll("Plain")}, Configs: []string{config}})
	g.want("cli_extension valheim.observe/config test.plain General Max%20poles", `"defaultValue":"9".*"value":"5"`)
}

func TestWhatKeepsAGameFromStarting(t *testing.T) {
	for want, tc := range map[string]struct {
		sim.Options
		plugins []string
	}{
		`Error loading \[mods.lua\] : .*mods.lua:2`:             {sim.Options{Script: "return {\n=}"}, nil},
		`must return a function for each plugin`:                {sim.Options{Script: "return 1"}, nil},
		`Error loading \[Plain 1.0.0\] : .*mods.lua:2: .*spwan`: {sim.Options{Script: "return {['test.plain'] = function(mod)\nmod.spwan() end}"}, []string{dll("Plain")}},
		`Error loading \[Plain 1.0.0\] : System.TypeLoad`:       {sim.Options{Faults: "plugin-exception"}, []string{dll("Plain")}},
		`missing dependencies: test.library \(v2.20.0 or newer`: {sim.Options{}, []string{dll("Dependant"), dll("old/Library")}},
		`\[Rival 1.0.0\] because it is incompatible with: test`: {sim.Options{}, []string{dll("Rival"), dll("Plain")}},
		`SteamAPI_Init`:          {sim.Options{Faults: "steam-api"}, nil},
		`ended with exit code 9`: {sim.Options{Faults: "preloader-crash=9"}, nil},
	} {
		t.Run(want[:12], func(t *testing.T) {
			_, err := newComputer(t, tc.Options).try(sim.Operator{Plugins: tc.plugins})
			if err == nil {
				t.Fatal("it started")
			}
			matches(t, err.Error(), want)
		})
	}
}

func TestTheChainloaderSkipsAPluginOfAnotherProcess(t *testing.T) {
	g := newComputer(t, sim.Options{}).start(sim.Operator{Plugins: []string{dll("Dependant"), dll("Library"), dll("ServerOnly")}})
	g.want("cli_expect --strict valheimCLI=any Dependant=any Library=any", "^OK")
	awaitLine(t, g.Log, `(?s)Skipping \[ServerOnly 1.0.0\] because of process filters.*Loading \[Library 2.20.0\].*Loading \[Dependant 1.0.0\]`)
}
