package stage

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

// Recovery is what one interrupted run had left.
type Recovery struct {
	Run   journal.Run
	Items []Item
}

// Item is one effect of an interrupted run.
type Item struct {
	Action string // such as "remove the profile X"
	Done   bool
	Notes  []string
}

// String is a heading and a line per item.
func (r Recovery) String() string {
	lines := []string{fmt.Sprintf("run %s (%s) was interrupted:", r.Run.ID, r.Run.Name)}
	for _, item := range r.Items {
		lines = append(lines, map[bool]string{true: "  done:  ", false: "  to do: "}[item.Done]+item.Action)
		for _, note := range item.Notes {
			lines = append(lines, "         "+note)
		}
	}
	return strings.Join(lines, "\n")
}

// Recover undoes what interrupted runs left in the machine's user folder and
// installs, whichever data folder they used; a dry run only lists it. On an
// error something is left, and the items say what.
func Recover(ctx context.Context, m *machine.Machine, dryRun bool) ([]Recovery, error) {
	take := journal.Acquire // which needs no new file, as the disk may be full
	if len(journal.Live(m.UserData)) > 0 {
		take = journal.Share
	}
	lock, err := take(ctx, m.UserData, journal.Run{ID: fmt.Sprint("recovery-", os.Getpid()), Name: "vtlua recover"})
	if err != nil {
		return nil, err
	}
	var recovered []Recovery
	err = lock.Holding(ctx, func(beside bool) (err error) {
		recovered, err = recoverAll(ctx, m, lock, beside, dryRun)
		return err
	})
	return recovered, errors.Join(err, lock.Release())
}

// recoverAll is beside other runs only where all of them, living or dead, have only
// dedicated servers, whose saves are not in the user folder.
func recoverAll(ctx context.Context, m *machine.Machine, lock *journal.Lock, beside, dryRun bool) ([]Recovery, error) {
	journals, err := lock.Unfinished()
	var all []Recovery
	for _, j := range journals {
		if err == nil {
			var items []Item
			if items, err = recoverRun(ctx, &site{machine: m, journal: j}, lock, beside, dryRun); len(items) > 0 {
				all = append(all, Recovery{j.Run, items})
			}
		}
		j.Close()
	}
	return all, err
}

func recoverRun(ctx context.Context, s *site, lock *journal.Lock, beside, dryRun bool) ([]Item, error) {
	effects, err := s.pendingEffects()
	if err != nil {
		return nil, err
	}
	items := make([]Item, len(effects))
	for i, e := range effects {
		items[i].Action = e.intent.describe()
	}
	if dryRun {
		return items, nil
	}
	if beside {
		s.removeLater = func(_ context.Context, profile *madeProfile) bool { return s.passOnProfile(lock, profile) }
	}
	var problems []error
	idle := false
	for i, e := range effects {
		if !e.isProcess() && !idle {
			if !beside {
				problems = append(problems, s.requireNoGame(ctx))
			}
			if err := errors.Join(problems...); err != nil {
				return items, err
			}
			idle, problems = true, nil
		}
		if _, folders := e.intent.(*userFolders); folders && len(problems) > 0 {
			continue // they still hold what could not be moved
		}
		outcome, failures, err := e.undo(ctx)
		items[i].Done, items[i].Notes = err == nil, outcome.Notes
		if outcome.Kept != "" {
			items[i].Notes = append(items[i].Notes, "kept in "+outcome.Kept)
		}
		for _, failure := range failures {
			items[i].Notes = append(items[i].Notes, fault.From(failure).Message)
		}
		if err != nil {
			problems = append(problems, err)
		}
	}
	if len(problems) > 0 {
		return items, fault.At("recovering run "+s.journal.Run.ID, errors.Join(problems...))
	}
	if !s.journal.IsCommon() {
		if err := s.passOnEnd(lock); err != nil {
			return items, err
		}
	}
	return items, s.journal.Finish()
}

// pendingEffects decodes what the journal has yet to undo, in the order to do so.
func (s *site) pendingEffects() ([]*Effect, error) {
	var effects []*Effect
	for _, entry := range s.journal.Entries() {
		blanks := blankIntents()
		i := slices.IndexFunc(blanks, func(in intent) bool { return in.kind() == entry.Kind })
		if i < 0 || json.Unmarshal(entry.Data, blanks[i]) != nil {
			return nil, fault.Refuse(s.journal.Path(), "holds an entry of kind %q that this vtlua cannot read", entry.Kind).
				WithFix("run `vtlua recover` with the vtlua that wrote it")
		}
		if process, ok := blanks[i].(*launched); ok {
			s.fingerprints = append(s.fingerprints, process.Passwords...)
		}
		if entry.Undone == 0 {
			effects = append(effects, &Effect{site: s, intent: blanks[i], entry: entry})
		}
	}
	return undoOrder(effects), nil
}

// requireNoGame keeps recovery from moving a save under a game that has it open.
func (s *site) requireNoGame(ctx context.Context) error {
	games, err := s.machine.Host.Games(ctx)
	if err != nil || len(games) == 0 {
		return err
	}
	return fault.Refuse("", "run %s has yet to be undone, which cannot happen while a game runs: %s (PID %d)",
		s.journal.Run.ID, games[0].Executable, games[0].PID).WithFix("quit the game, then run `vtlua recover`")
}
