package regression

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/session"
)

// facts are all that one game was given besides the mod, each under the words
// that a refusal uses for it.
type facts map[string]string

// factsOf leaves out what vtlua makes up anew for each boot: the names of the
// profile, a seeded world and a fresh character, the ports, and the two configs
// that hold the port and the mod's pin.
func factsOf(spec session.Spec, m *session.Member, manifest *Manifest) (facts, error) {
	f := facts{"the game's build": manifest.InstallPins.Game, "the world's UID": manifest.WorldUID, "the world's seed": spec.World.Seed,
		"the capabilities": fmt.Sprint(manifest.Capabilities, manifest.LiveOnlyCapabilities)}
	for _, file := range m.Staged.Files {
		if file.Role != roleMod && file.Source != "" {
			f[file.Path] = file.SHA256
		}
	}
	folders := map[string]decode.Path{"the fixture's files": spec.World.Fixture.Source, "the character store": decode.Path(m.Store)}
	if m.Server != nil {
		folders["the server's save folder"] = m.Server.World.Source
	} else if m.Client.HostWorld != nil {
		folders["the hosted world's files"] = m.Client.HostWorld.World.Source
	}
	for name, folder := range folders {
		if folder != "" {
			hashes, err := hashTree(string(folder))
			if err != nil {
				return nil, err
			}
			f[name] = hashes.SHA256
		}
	}
	return f, nil
}

func (f facts) differences(other facts) []string {
	all := maps.Clone(f)
	maps.Copy(all, other)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(all)), func(name string) bool { return f[name] == other[name] })
}

// holdEqual refuses facts that differ from the first that were seen under key.
func (r *Regression) holdEqual(key string, now facts) error {
	first, seen := r.baseline[key]
	if !seen {
		r.baseline[key] = now
		return nil
	}
	differing := first.differences(now)
	if len(differing) == 0 {
		return nil
	}
	r.unequal = fault.New(fault.Refused, "the arms differ in more than the mod, so they cannot be compared: %s changed during the run", strings.Join(differing, ", ")).
		WithFix("run again, and change nothing until it has finished")
	return r.unequal
}

// Loaded notes a Lua file that an arm has read. Both arms must run the same text.
func (r *Regression) Loaded(name string, text []byte) {
	_ = r.holdEqual(name, facts{name: fmt.Sprintf("%x", sha256.Sum256(text))}) // remembered for the comparison
}
