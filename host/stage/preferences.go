package stage

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
)

// watched is a file as it was at one moment. The zero value never changes.
type watched struct {
	Path string
	Was  stamp
}

func watch(path string) watched { return watched{path, stampOf(path)} }

func (w watched) changed() bool { return w.Path != "" && stampOf(w.Path) != w.Was }

// keptFolder is the run's folder for what cannot go into the evidence.
func (s *site) keptFolder() string { return filepath.Join(s.machine.Data, "kept", s.journal.Run.ID) }

// savedPreferences is the game's entries in the system's store, before a game
// changed them.
type savedPreferences struct {
	Backup string // "" if there were none
	// The store has no times to tell by, so the Unity log shows that the user has played since.
	PlayerLog watched
}

func (*savedPreferences) kind() string     { return "preferences" }
func (*savedPreferences) describe() string { return "restore the game's preferences" }

func (es *Effects) savePreferences(ctx context.Context) (*Effect, error) {
	preferences := es.stager.machine.Preferences
	in := &savedPreferences{PlayerLog: watch(preferences.PlayerLog)}
	exported, err := preferences.Store.Export(ctx)
	if err == nil && exported != nil {
		in.Backup = filepath.Join(es.stager.journal.Dir, "preferences-"+rand.Text())
		_, err = writeNew(in.Backup, bytes.NewReader(exported), 0o600, true)
		files.SyncDir(es.stager.journal.Dir)
	}
	if err != nil {
		return nil, fault.Refuse("", "the game's preferences cannot be backed up: %w", err).WithFix("free some disk space, and run vtlua as the user who plays")
	}
	return es.stager.record(ctx, in)
}

func (p *savedPreferences) undo(ctx context.Context, u *undoing) (err error) {
	var before []byte
	if p.Backup != "" {
		if before, err = os.ReadFile(p.Backup); err != nil {
			u.fail(fmt.Errorf("the preferences stay as the game left them, because their backup cannot be read: %w", err))
			return nil
		}
	}
	store := u.machine.Preferences.Store
	if store == nil {
		return errors.New("this system has no such store")
	}
	now, err := store.Export(ctx)
	switch {
	case err != nil || bytes.Equal(now, before):
		return err
	case !p.PlayerLog.changed():
		return store.Import(ctx, before)
	}
	kept := filepath.Join(u.keptFolder(), "preferences")
	u.note("you have played since the run began, so the game's preferences stay; those from before the run are in %s", kept)
	return files.Replace(kept, kept+partialSuffix, func(to io.Writer) error {
		_, err := to.Write(before)
		return err
	})
}
