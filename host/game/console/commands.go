package console

import (
	"strings"
	"sync"
)

// trait is something that vtlua knows about a command.
type trait uint

const (
	readOnly    trait = 1 << iota // changes nothing, so it may be polled
	cheat                         // the game runs it only once cheats are acknowledged
	directCheat                   // needs no acknowledgement, yet makes cheated items or changes the character
	unmarked                      // the game lists it as a cheat, but it leaves nothing in the character
	exempt                        // the standing expectations file does not guard it
	localised                     // parses numbers in the process's locale
	enters                        // starts to join or host a world
	leaves                        // starts to leave it
	hosts                         // its first argument is a world
	hasPassword                   // a second argument would be a password
)

// traitTable lists console commands and extension commands by trait. The wire
// has no read-only flag for console commands: one that is not listed here is a
// mutation. cli_build_list, cli_build_status and cli_build_probe only look like
// reads.
var traitTable = map[trait]string{
	readOnly: `help cli_manifest cli_world cli_expect cli_build cli_await_plugin cli_access cli_extensions
		cli_connection_status cli_multiplayer_identity cli_peers
		cli_zdos_at cli_containers_at cli_prefabs_at cli_nearby_prefabs cli_area_ready cli_zone_ready cli_solids_over
		cli_find_locations cli_check_global_key
		cli_ground_height cli_generator_at cli_terrain_ops cli_rocks_at cli_rock_health cli_surface_at cli_paint_at
		cli_terrain_modifiers_at cli_piece_support cli_piece_health cli_build_snap_points cli_piece_geometry
		cli_player_state cli_sleep_state cli_check_intro_complete cli_check_bird_drop
		cli_wait_teleportable cli_teleport_trace_wait cli_route_list cli_route_status
		cli_weapon_state cli_store_items cli_trader_items_nearest cli_camera_status`,
	cheat: `cli_call cli_until cli_prefabs_at cli_nearby_prefabs cli_zone_ready cli_check_global_key cli_spawn_piece
		cli_destroy_nearby_prefabs cli_clear_view cli_generator_at cli_terrain_edit cli_piece_health cli_build_place_at
		cli_build_place_snapped cli_build_rotate cli_piece_set_health cli_piece_support_settle cli_fly cli_set_tutorials
		cli_set_guardian_power cli_set_in_bed cli_set_deathlink_choice cli_route_list cli_route_status cli_teleport cli_arrive
		cli_teleport_test_mode cli_walk cli_route_add cli_route_clear cli_route_start cli_route_stop cli_cart cli_store_items
		cli_trader_items_nearest cli_pick_nearest cli_interact_nearest cli_rpc_use_nearest cli_interact_nearest_trader
		cli_close_store cli_hold_attack cli_damage_nearest_character cli_rpc_damage_nearest_character
		cli_rpc_damage_burst_nearest_character cli_send_chat_rpc cli_bed_say cli_env cli_mist cli_freefly_pose
		cli_freefly_release cli_set_camera_shake cli_screenshot cli_screenshot_path64 cli_capture cli_world_dump
		cli_destroy_prefabs_at cli_rock_hit cli_clutter cli_hud cli_camera_arc cli_camera_path cli_camera_stop cli_camera_status`,
	directCheat: `cli_give_item cli_equip_item cli_clear_inventory cli_apply_magic_effect cli_setup_reload_on_kill_clip
		cli_spawn_at cli_spawn_near cli_spawn_frozen cli_zdo_resend_destroyed cli_goto_location cli_explore_map
		cli_aim_at cli_aim_at_nearest_character cli_fire_current_weapon cli_freeze_nearest_character
		cli_set_nearby_character_health cli_destroy_nearby_characters
		cli_build_nocost cli_build_try_place cli_build_try_place_at cli_build_probe cli_build_probe_at`,
	unmarked: `cli_set_player_safety cli_set_tod cli_set_env`,
	exempt:   `help cli_manifest cli_world cli_expect cli_connection_status cli_build cli_self_unload cli_await_plugin`,
	localised: `cli_teleport cli_spawn_at cli_spawn_near cli_spawn_frozen cli_set_tod cli_zone_ready cli_clear_view
		cli_interact_nearest cli_pick_nearest cli_rpc_use_nearest cli_trader_items_nearest cli_interact_nearest_trader
		cli_destroy_nearby_characters cli_set_nearby_character_health cli_freeze_nearest_character
		cli_aim_at cli_aim_at_nearest_character cli_fire_current_weapon cli_hold_attack cli_damage_nearest_character
		cli_rpc_damage_nearest_character cli_rpc_damage_burst_nearest_character cli_piece_health cli_piece_set_health
		cli_apply_magic_effect cli_zdo_resend_destroyed cli_walk cli_set_camera_shake cli_freefly_pose cli_map_zoom cli_map_center`,
	enters: `valheim.session/join connect cli_connect cli_connect_direct cli_connect_steam_user cli_connect_playfab_user
		cli_start_host_world cli_start_local_world`,
	leaves:      `valheim.session/leave cli_logout_save`,
	hosts:       `cli_start_host_world cli_start_local_world`,
	hasPassword: `connect cli_connect cli_connect_direct cli_connect_steam_user cli_connect_playfab_user`,
}

var traits = sync.OnceValue(func() map[string]trait {
	all := map[string]trait{}
	for t, names := range traitTable {
		for name := range strings.FieldsSeq(names) {
			all[name] |= t
		}
	}
	return all
})

// forbidden lists what no script may send, with the reason and the way to do it.
var forbidden = []struct{ names, because, fix string }{
	{"confirmcheats cli_acknowledge_local_cheats", "marks the character as cheated for good",
		"call :ensure_access(), which does it only where it is safe"},
	{"cli_create_character", "writes a character among the user's own, or replaces one",
		"use a project session, which has a fresh character"},
	{"cli_create_world", "writes a world among the user's own, or overwrites one",
		"name the world in vtlua.lua or in the plan's host_world"},
	{"cli_screenshot cli_screenshot_path64 cli_capture cli_world_dump cli_biome_map cli_bc_screenshot valheim.observe/review-clip-frames",
		"writes a file outside the evidence", "call evidence.screenshot(client, name)"},
	{"bind unbind resetbinds alias", "changes the user's own settings", "send the command itself"},
	{"quit exit cli_self_unload", "ends the game or its plugin", "call :close()"},
}

// notPolled are extension commands that are listed as read-only, yet keep a
// snapshot that a second call would replace.
var notPolled = map[string]bool{"valheim.observe/review-begin": true}
