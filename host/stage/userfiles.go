package stage

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/machine/process"
	"vtlua/host/stage/journal"
)

const foldersKey = "folders"

// guardUserFiles backs up all that a game changes beside its world and its character.
func (es *Effects) guardUserFiles(ctx context.Context) error {
	m := es.stager.machine
	if err := es.share(ctx, foldersKey, es.noteFolders); err != nil {
		return err
	}
	theirs, err := es.stager.usersGames(ctx)
	if err != nil {
		return err
	}
	var backups []*backedUp
	if es.role == machine.Client {
		// The game writes both lists, locally and in the cloud, and rotates each through .new and .old.
		names := []string{"recent", "recent.new", "recent.old", "favorite", "favorite.new", "favorite.old"}
		backups = append(backups, &backedUp{What: "server lists", Folder: filepath.Join(m.UserData, "serverlist_local"), Names: names})
		for _, folder := range m.CloudFolders("serverlist") {
			backups = append(backups, &backedUp{What: "cloud server lists", Folder: folder, Names: names, Cloud: true})
		}
	}
	// A host uses these lists, and so does a macOS server despite -savedir. What a game of
	// the user's own writes meanwhile could not be told from the run's, and must stay.
	if (es.role == machine.Client || m.OS == machine.MacOS) && !theirs[machine.Server] {
		for _, name := range playerLists {
			b := backupOf("player list", filepath.Join(m.UserData, name))
			b.setAside, backups = m.OS == machine.MacOS, append(backups, b)
		}
	}
	if !theirs[machine.Client] {
		for _, file := range m.Preferences.Files {
			b := backupOf("preferences", file)
			b.PlayerLog, backups = watch(m.Preferences.PlayerLog), append(backups, b)
		}
		if m.Preferences.Store != nil {
			err = es.share(ctx, "preferences", es.savePreferences)
		}
	}
	for _, b := range backups {
		if err == nil {
			err = es.share(ctx, guardKey(b), func(ctx context.Context) (*Effect, error) { return es.guard(ctx, b) })
		}
	}
	return err
}

// backupOf follows a link, since these files are written in place.
func backupOf(what, file string) *backedUp {
	file = files.Resolved(file)
	return &backedUp{What: what, Folder: filepath.Dir(file), Names: []string{filepath.Base(file)}}
}

// usersGames says in which roles a game runs that this run did not start.
func (s *Stager) usersGames(ctx context.Context) (map[machine.Role]bool, error) {
	games, err := s.machine.Host.Games(ctx)
	s.starting.Lock()
	defer s.starting.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	roles := map[machine.Role]bool{}
	for _, game := range games {
		if !slices.ContainsFunc(s.processes, func(p *process.Process) bool { return p.Identity.PID == game.PID }) {
			roles[game.Role] = true
		}
	}
	return roles, err
}

func (es *Effects) guard(ctx context.Context, b *backedUp) (*Effect, error) {
	for dir := b.Folder; !files.Taken(dir) && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		b.NewFolders = append(b.NewFolders, dir)
	}
	if err := es.backUp(b, "user-files"); err != nil {
		return nil, err
	}
	b.Role = "" // the games of the run share it
	e, err := es.stager.record(ctx, b)
	if err != nil || !b.setAside {
		return e, err
	}
	for name := range b.Files {
		if err := files.RemoveAll(filepath.Join(b.Folder, name)); err != nil {
			return e, fault.From(err)
		}
		journal.Point()
	}
	return e, nil
}

// pluginFolder is where ValheimCLI puts a screenshot that has no full path.
const pluginFolder = "valheimCLI"

// userFolders is the user folder's outline before a run: its top level, and all
// of ValheimCLI's folder.
type userFolders struct {
	Root     string
	Before   []string
	Evidence string
}

func (*userFolders) kind() string { return "folders" }

func (f *userFolders) describe() string { return "remove the folders that were made in " + f.Root }

func (es *Effects) noteFolders(ctx context.Context) (*Effect, error) {
	in := &userFolders{Root: files.Resolved(es.stager.machine.UserData), Evidence: es.stager.reserve(es.evidence, "plugin-files")}
	outline, err := in.outline()
	if err != nil {
		return nil, fault.From(err)
	}
	in.Before = slices.Sorted(maps.Keys(outline))
	return es.stager.record(ctx, in)
}

func (f *userFolders) outline() (listing, error) {
	return list(f.Root, func(name string) bool {
		return filepath.Dir(name) != "." && !under(name, pluginFolder)
	})
}

func (f *userFolders) undo(_ context.Context, u *undoing) error {
	now, err := f.outline()
	if err != nil {
		return err
	}
	until := u.ownedUntil(machine.Client)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(now))) {
		_, before := slices.BinarySearch(f.Before, name)
		switch path := filepath.Join(f.Root, name); {
		case before:
		case now[name].Folder:
			_ = os.Remove(path) // only if empty: whatever is still in it is the user's
			journal.Point()
		case under(name, pluginFolder) && now[name].Time <= until:
			if err := u.keep(path, f.Evidence, name[len(pluginFolder):]); err != nil {
				return err
			}
		}
	}
	return nil
}
