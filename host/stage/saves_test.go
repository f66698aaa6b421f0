package stage

import (
	"crypto/sha512"
	"encoding/binary"
	"os"
	"testing"

	"vtlua/host/base/decode"
	"vtlua/host/base/files"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
)

func TestAnExistingCharacterIsRestored(t *testing.T) {
	r := newRig(t)
	s, a := r.open()
	hero := must(a.ExistingCharacter(ctx, "HERO"))
	game := r.start(a, must(a.Profile(ctx, r.spec())).Dir, script{AtQuit: tree{
		"home/user/characters_local/Hero.fch": "cheated", "home/user/characters_local/Hero.fch.old": "older", "home/user/characters_local/Hero.fch.new": "half",
	}})
	_, err := hero.Undo(ctx)
	r.refused(err, "not proven to have stopped")
	if stopped := must(game.Undo(ctx)).Stopped; stopped.Outcome != process.Clean {
		t.Errorf("stopped %s", stopped)
	}
	if kept := must(hero.Undo(ctx)).Kept; hero.Name != "Hero" || kept != r.path("out/character") {
		t.Errorf("%s is kept in %s", hero.Name, kept)
	}
	ok(s.Close(ctx))
	r.expectNoTrace()
	r.expect(tree{"out/character/after/Hero.fch": "cheated"})
}

func TestCharacterRefusals(t *testing.T) {
	r := newRig(t)
	r.given(tree{"steam/userdata/1/892970/remote/characters/Sky.fch": "", "home/user/characters_local/sky.fch": "", "home/user/characters_local/gone.fch.old": ""})
	s, a := r.open()
	must(a.ExistingCharacter(ctx, "hero"))
	for name, message := range map[string]string{"sky": "a cloud character is never played", "gone": "holds no character gone", "Hero": "in use by another game of this run"} {
		_, err := a.ExistingCharacter(ctx, name)
		r.refused(err, message)
	}
	for _, name := range []string{"SKY", "gone"} {
		_, err := a.FreshCharacter(ctx, name)
		r.refused(err, "belongs to a character named "+name)
	}
	ok(s.Close(ctx))
	r.expectNoTrace()
}

// emptyCharacter is a save of player 0 with no statistics, world or name.
func emptyCharacter() string {
	le := binary.LittleEndian
	payload := le.AppendUint32(le.AppendUint32(le.AppendUint32(nil, 46), 205), 10)
	for range 10 {
		payload = append(le.AppendUint32(append(payload, make([]byte, (205+3)*4)...), 5), make([]byte, 10*4)...)
	}
	payload = append(payload, make([]byte, 1+4+1+8+1+1+8+1)...)
	sum := sha512.Sum512(payload)
	return string(append(le.AppendUint32(append(le.AppendUint32(nil, uint32(len(payload))), payload...), 64), sum[:]...))
}

func TestAStoredCharacterComesAndGoes(t *testing.T) {
	r := newRig(t)
	ok(files.RemoveAll(r.path("steam")))
	r.given(tree{"store/Tester.fch": emptyCharacter(), "store/disposable-characters.json": `{"format": 1, "characters": [{"name": "Tester", "playerId": 0}]}`})
	s, a := r.open()
	_, err := a.StoredCharacter(ctx, r.path("store"), "tester")
	r.refused(err, "a cloud character named tester cannot be ruled out")
	tree{"steam/userdata/": ""}.write(r.root)
	must(a.StoredCharacter(ctx, r.path("store"), "tester"))
	r.expect(tree{"home/user/characters_local/Tester.fch": emptyCharacter()})
	ok(s.Close(ctx))
	r.expectNoTrace()
}

func (r *rig) fixture() StartingWorld {
	must(saves.WriteSeeded(r.path("save/worlds_local"), "Meadow", "seed", 77))
	return StartingWorld{Fixture: saves.PinnedDirectory{Source: decode.Path(r.path("save/worlds_local"))}, UID: "77"}
}

func TestEachBootsWorldIsCollectedApart(t *testing.T) {
	r := newRig(t)
	world := r.fixture()
	r.given(tree{"home/user/worlds_local/Meadow2.fwl": "mine"})
	s, _ := r.open()
	for _, kept := range []string{"out/host-world", "out/host-world-2"} {
		a := s.Effects(machine.Client, r.path("out"))
		hosted := must(a.HostWorld(ctx, world, ""))
		tree{"MEADOW_backup_auto-1/x": kept}.write(r.path("home/user/worlds_local"))
		ok(a.Undo(ctx))
		if hosted.Name != "Meadow" || must(hosted.Undo(ctx)).Kept != r.path(kept) {
			t.Errorf("hosted %+v", hosted)
		}
		r.expect(tree{kept + "/MEADOW_backup_auto-1/x": kept, kept + "/Meadow/_main.0.fwl2": r.read("save/worlds_local/Meadow/_main.0.fwl2")})
	}
	ok(s.Close(ctx))
	r.expectNoTrace()
}

func TestWorldRefusals(t *testing.T) {
	r := newRig(t)
	r.given(tree{"home/user/worlds_local/local.fwl.old": "", "home/user/worlds/Legacy.db": "", "steam/userdata/1/892970/remote/worlds/cloud_backup_1/": ""})
	s, a := r.open()
	wrongUID := r.fixture()
	wrongHash := wrongUID
	wrongUID.UID, wrongHash.Fixture.SHA256 = "78", map[string]string{"Meadow/_main.0.fwl2": "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"}
	for message, world := range map[string]StartingWorld{
		"is named for the world Local": {Name: "Local", Seed: "a"}, "is named for the world Legacy": {Name: "Legacy"}, "is named for the world Cloud": {Name: "Cloud"},
		"78": wrongUID, "not the pinned ones": wrongHash, "no 64-bit integer": {Name: "Any", Seed: "a", UID: "x"},
	} {
		_, err := a.HostWorld(ctx, world, "")
		r.refused(err, message)
	}
	_, err := a.CopySaveFolder(ctx, saves.PinnedDirectory{Source: decode.Path(r.root)})
	r.refused(err, "holds the output folder")
	ok(s.Close(ctx))
	r.expectNoTrace()
}

func TestAWorldThatMayStillBeHostedWaitsForRecovery(t *testing.T) {
	r := newRig(t)
	s, a := r.open()
	must(a.HostWorld(ctx, r.fixture(), "")).Leave()
	ok(s.Close(ctx))
	must(os.Stat(r.path("home/user/worlds_local/Meadow")))
	r.recover()
	r.expectNoTrace()
}

func TestAServersSavesLieInTheEvidence(t *testing.T) {
	r := newRig(t)
	s, a := r.open()
	for _, world := range []StartingWorld{r.fixture(), {Name: "Seeded", Seed: "abc", UID: "77"}} {
		dir, staged, err := a.SaveFolder(ctx, world)
		ok(err)
		ok(must(saves.Find(dir, staged.Name)).CheckUID("77"))
	}
	tree{"save/adminlist.txt": "me"}.write(r.root)
	must(a.CopySaveFolder(ctx, saves.PinnedDirectory{Source: decode.Path(r.path("save"))}))
	ok(s.Close(ctx))
	r.expect(tree{"out/server-saves-3/adminlist.txt": "me"})
	r.expectNoTrace()
}

func TestTwoClientsShareOneBackupOfTheServerLists(t *testing.T) {
	r := newRig(t)
	s, host := r.open()
	peer := s.Effects(machine.Client, r.path("out/peer"))
	r.start(host, r.path("host"), script{AtStart: tree{"home/user/serverlist_local/recent": "host"}})
	r.start(peer, r.path("peer"), script{AtQuit: tree{"home/user/serverlist_local/recent.old": "peer"}})
	ok(host.Undo(ctx))
	r.expect(tree{"home/user/serverlist_local/recent": "host"})
	ok(peer.Undo(ctx))
	r.expect(tree{"home/user/serverlist_local/recent": "friends", "data/kept/latest/server lists/serverlist_local/recent.old": "peer"})
}

func TestAMacServersListsLastThroughARestartAndAreRestored(t *testing.T) {
	r := newRig(t)
	r.system = machine.MacOS
	r.given(tree{"home/user/adminlist.txt": "me"})
	s, _ := r.open()
	server := s.Effects(machine.Server, r.path("out"))
	first := r.start(server, r.path("data/server"), script{AtQuit: tree{"home/user/bannedlist.txt": "tester"}})
	_, err := server.Start(ctx, Start{})
	r.refused(err, "was not stopped before its next start")
	must(first.Undo(ctx))
	r.start(server, r.path("data/server"), script{})
	r.expect(tree{"home/user/adminlist.txt": "(missing)", "home/user/bannedlist.txt": "tester"})
	ok(s.Close(ctx))
	ok(files.RemoveAll(r.path("data/server")))
	r.expectNoTrace()
	must(os.Stat(r.path("out/game-1.log.absent")))
}

func TestAUserFolderThatTheRunMadeGoesAgain(t *testing.T) {
	r := newRig(t)
	ok(files.RemoveAll(r.path("home/user")))
	r.given(nil)
	s, a := r.open()
	profile := must(a.Profile(ctx, r.spec()))
	name := saves.UniqueName("vt")
	must(a.HostWorld(ctx, StartingWorld{Name: name}, ""))
	r.start(a, profile.Dir, script{AtStart: tree{"home/user/worlds_local/" + name + "/x": "made", "home/user/characters_local/": ""}})
	ok(s.Close(ctx))
	r.expectNoTrace()
	r.expect(tree{"out/host-world/" + name + "/x": "made"})
}
