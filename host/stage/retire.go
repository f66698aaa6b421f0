package stage

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/bridge"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

// Verdict is the state of an install after a profile has run from it.
type Verdict string

// The verdicts. SourceFailed and Unknown come with an error.
const (
	Unchanged     Verdict = "unchanged"
	Restored      Verdict = "restored with a warning" // the preloader's crash logs were moved into the evidence
	SourceFailed  Verdict = "failed"                  // it differs, and is not repaired
	Unknown       Verdict = "unknown"                 // the game is not proven to have stopped
	NotApplicable Verdict = "not applicable"          // it ran in place
)

const (
	sourceSuffix = ".source.json"
	stagedSuffix = ".staged.json"

	// A larger file that changed in a profile is listed but not kept.
	maxKeptChange = 4 << 20
)

// madeProfile is the intent to make a profile.
type madeProfile struct {
	Role     machine.Role
	Top      string // new, so all in it is the run's
	Dir      string
	Install  string
	Linked   []string
	Listings string // with a suffix, the listing of the install or of the staged profile

	RuntimeChanges, SourceChanges string
}

func (*madeProfile) kind() string       { return "profile" }
func (m *madeProfile) describe() string { return "remove the profile " + m.Top }

// listInstall passes over the folders into which an author's build deploys,
// perhaps during this very run. No profile links to them.
func (m *madeProfile) listInstall(s *site) (listing, error) {
	skipped := []string{Plugins, scripts}
	for _, dir := range []string{s.journal.Run.Output, s.machine.Data} {
		if inside, err := filepath.Rel(m.Install, files.Resolved(dir)); err == nil {
			skipped = append(skipped, filepath.ToSlash(inside))
		}
	}
	return list(m.Install, func(name string) bool { return under(name, skipped...) })
}

// listProfile leaves out the bridge's token, which is no evidence.
func (m *madeProfile) listProfile() (listing, error) {
	return list(m.Dir, func(name string) bool { return under(name, m.Linked...) || under(name, "BepInEx/"+bridge.Folder) })
}

func (m *madeProfile) undo(ctx context.Context, u *undoing) error {
	var source, staged listing
	if loadJSON(m.Listings+sourceSuffix, &source) {
		if err := m.checkSource(ctx, u, source); err != nil {
			return err
		}
	} else {
		u.Source = Unchanged // nothing was linked yet, or it has been checked
	}
	if loadJSON(m.Listings+stagedSuffix, &staged) {
		u.fail(m.keepChanges(u, staged))
	}
	journal.Point()
	_, _ = os.Remove(m.Listings+stagedSuffix), os.Remove(m.Listings+sourceSuffix) // a repeated undo finds half a profile
	journal.Point()
	if files.RemoveNow(m.Top) == nil {
		return nil
	}
	if u.removeLater != nil && u.removeLater(ctx, m) {
		u.note("the profile %s shares files with another run's server, and goes when the last of those runs ends", m.Top)
		return nil
	}
	return files.RemoveAll(m.Top)
}

func (m *madeProfile) checkSource(ctx context.Context, u *undoing, before listing) error {
	now, err := m.listInstall(u.site)
	if err != nil {
		u.fail(fmt.Errorf("cannot check the install %s: %w", m.Install, err))
		return nil
	}
	c := compare(before, now)
	switch {
	case c.String() == "":
		u.Source = Unchanged
	case !m.gameAdded(ctx, u, c, now):
		u.Source = SourceFailed
		u.fail(fault.Refuse(m.Install, "changed during the run, and is left as it is: %s", c).
			WithFix("if Steam updated it or you played meanwhile, run again; otherwise verify the game's files in Steam"))
		return nil
	default:
		for _, name := range c.Added {
			if err := u.keep(filepath.Join(m.Install, name), m.SourceChanges, path.Join("added", name)); err != nil {
				return err
			}
		}
		u.Source = Restored
		u.note("the game wrote into %s (%s); those files are now in %s", m.Install, c, u.Kept)
	}
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(now))) {
		if _, existed := before[name]; !existed && now[name].Folder {
			_ = os.Remove(filepath.Join(m.Install, name)) // only if empty
		}
	}
	return nil
}

// gameAdded reports whether the changes to an install are certainly this run's. Steam, a
// mod manager or the user may add any file at any moment, so the only certain ones are
// the crash logs that BepInEx's preloader writes beside the executable, when the game
// runs from the install's own.
func (m *madeProfile) gameAdded(ctx context.Context, u *undoing, c changes, now listing) bool {
	until := u.ownedUntil(m.Role)
	games, err := u.machine.Host.Games(ctx)
	return err == nil && m.Linked == nil && len(c.Changed)+len(c.Removed) == 0 &&
		!slices.ContainsFunc(games, func(g machine.Game) bool { return files.Inside(g.Executable, m.Install) }) &&
		!slices.ContainsFunc(c.Added, func(name string) bool {
			crashLog, _ := path.Match("preloader_*.log", path.Base(name))
			return !crashLog || now[name].Time > until
		})
}

// settingsTypes are the kinds of file in which mods keep their settings.
var settingsTypes = []string{".cfg", ".ini", ".toml", ".yml", ".yaml", ".json", ".txt"}

// keepChanges lists what the game changed in the profile, and keeps the small
// files among them, such as the configs that mods wrote and a preloader's crash log.
func (m *madeProfile) keepChanges(u *undoing, staged listing) error {
	now, err := m.listProfile()
	if err != nil || u.ownedUntil(m.Role) == 0 {
		return err
	}
	c := compare(staged, now)
	return u.inEvidence(m.RuntimeChanges, func(folder string) error {
		for _, name := range slices.Concat(c.Added, c.Changed) {
			source := filepath.Join(m.Dir, name)
			telling := under(name, modFolders...) || strings.HasPrefix(name, "preloader_")
			if info, err := os.Lstat(source); telling && err == nil && info.Mode().IsRegular() && info.Size() <= maxKeptChange {
				if err := u.copyMasked(source, filepath.Join(folder, name), slices.Contains(settingsTypes, strings.ToLower(path.Ext(name)))); err != nil {
					return err
				}
			}
		}
		return writeWhole(filepath.Join(folder, "changes.json"), func(to io.Writer) error {
			encoder := json.NewEncoder(to)
			encoder.SetIndent("", "  ")
			return encoder.Encode(c)
		})
	})
}
