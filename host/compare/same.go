package compare

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/config/spec"
	"vtlua/host/session"
)

// facts are all that one game was given besides the mod, each under the words
// that a refusal uses for it.
type facts map[string]string

// factsOf leaves out what vtlua makes up anew for each boot: the names of the
// profile, a seeded world and a fresh character, the ports, and the two configs
// that hold the port and the mod's pin.
func factsOf(given session.Given, manifest *Manifest) facts {
	f := facts{"the game's build": manifest.InstallPins.Game, "the world's UID": manifest.WorldUID, "the world's seed": given.Session.World.Seed,
		"the capabilities": fmt.Sprint(manifest.Capabilities, manifest.LiveOnlyCapabilities)}
	for _, file := range given.Files {
		if file.Role != spec.RoleMod && file.Source != "" {
			f[file.Path] = file.SHA256
		}
	}
	return f
}

// holdFolders refuses a change to the folders that a session reads in place.
func (a *Arms) holdFolders(s *spec.Session) error {
	folders := map[decode.Path]string{s.World.Fixture.Source: "the fixture's files"}
	for _, g := range s.Games {
		folders[decode.Path(g.CharacterStore)], folders[g.SaveFolder.Source] = "the character store", "the server's save folder"
		if g.HostWorld != nil {
			folders[g.HostWorld.World.Source] = "the hosted world's files"
		}
	}
	delete(folders, "")
	var found fault.Problems
	for _, folder := range slices.Sorted(maps.Keys(folders)) {
		hashes, err := hashTree(string(folder))
		found.Add("", cmp.Or(err, a.holdEqual(string(folder), facts{folders[folder]: hashes.SHA256})))
	}
	return found.Err()
}

func (f facts) differences(other facts) []string {
	all := maps.Clone(f)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return f[name] == other[name] })
}

// holdEqual refuses facts that differ from the first that were seen under key.
func (a *Arms) holdEqual(key string, now facts) error {
	first, seen := a.first[key]
	if !seen {
		a.first[key] = now
		return nil
	}
	differing := first.differences(now)
	if len(differing) == 0 {
		return nil
	}
	return fault.New(fault.Refused, "the arms differ in more than the mod, so they cannot be compared: %s changed during the run", strings.Join(differing, ", ")).
		WithFix("run again, and change nothing until it has finished")
}
