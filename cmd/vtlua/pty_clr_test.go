//go:build !windows

package main

import (
	"fmt"
	"testing"

	"vtlua/internal/fixture"
	"vtlua/internal/player"
)

func TestThePromptCompletesAndShowsLiveObjects(t *testing.T) {
	t.Parallel()
	player.Need(t)
	s := newSandbox(t)
	server := s.Dir + "/server"
	s.Env = append(s.Env, "HOME="+s.Dir+"/user")
	fixture.Must(t, player.Install(server, player.Stub))
	s.put(t, "vtlua.lua", fmt.Sprintf(`return { mod = %q, sessions = { default = { server = {} } } }`, inRepo("examples/trophies/builds/candidate/Trophies.dll")))
	c := s.console(t, "repl", "--server-install", server, "--session", "default")
	c.enter("G = clr.of(game.server)")
	c.enter("zones = G.ZoneSy\t.inst\t")
	c.enter("zones:SetGl\t('defeated_eikthyr')")
	c.enter("G.Trophies.Tal\t.bos\t", `List<string> { "eikthyr" }`)
	c.enter("zones", "ZoneSystem {", "LocationsGenerated = true", "m_globalKeys = <HashSet<string> from ZoneSystem.instance.m_globalKeys>")
	c.leave(0)
}
