package stage

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

// Runs that have only dedicated servers go side by side. What all their servers
// write, such as the preferences, is backed up by the first and put back by the
// last, through a journal that they keep in common.

// Alone keeps other runs out from now on, as any game but a dedicated server needs.
func (s *Stager) Alone(ctx context.Context) error { return s.lock.Alone(ctx) }

// Claim takes a port or a path for this run, unless a run beside it has that.
func (s *Stager) Claim(what string) bool { return s.lock.Claim(what) }

// inCommon gives work a Stager that records into the common journal, and knows what that guards already.
func (s *Stager) inCommon(ctx context.Context, work func(common *Stager, beside bool) error) error {
	return s.lock.Holding(ctx, func(beside bool) error {
		j, err := s.lock.Common(files.Abs(s.machine.Data))
		if err != nil {
			return err
		}
		defer j.Close()
		common := newStager(s.machine, s.lock, s.secrets)
		common.journal = j
		s.mu.Lock()
		common.processes = slices.Clone(s.processes)
		s.mu.Unlock()
		effects, err := common.pendingEffects()
		if err != nil {
			return err
		}
		for _, e := range effects {
			common.shared[guardKey(e.intent)] = &sharedEffect{e, map[*Effects]bool{}}
		}
		return work(common, beside)
	})
}

// guardKey is the key under which games share a guard of the user's files.
func guardKey(in intent) string {
	if b, is := in.(*backedUp); is && len(b.Names) > 0 {
		return filepath.Join(b.Folder, b.Names[0])
	}
	return in.kind()
}

// guardBeforeStart backs up the user's files for this run, or for all that share the folder.
func (es *Effects) guardBeforeStart(ctx context.Context) error {
	s := es.stager
	if es.role != machine.Server {
		if err := s.Alone(ctx); err != nil {
			return err
		}
	}
	if s.lock.IsAlone() {
		return es.guardUserFiles(ctx)
	}
	return s.inCommon(ctx, func(common *Stager, _ bool) error { return common.Effects(es.role, es.evidence).guardUserFiles(ctx) })
}

// leaveToLast has the last run remove a profile, and reports whether there is one to do so.
// Windows deletes no link to a file that another run's server has open.
func (s *Stager) leaveToLast(ctx context.Context, profile *madeProfile) (left bool) {
	if s.lock.IsAlone() {
		return false
	}
	_ = s.lock.Holding(ctx, func(beside bool) error {
		unfinished, _ := s.lock.Unfinished()
		for _, j := range unfinished {
			beside = beside || !j.IsCommon() && j.Run.ID != s.journal.Run.ID // a killed run's server lives on
			j.Close()
		}
		left = beside && s.passOnProfile(s.lock, profile)
		return nil
	})
	return left
}

// passOnProfile puts a profile into the common journal. Failing that, it stays in this run's.
func (s *site) passOnProfile(lock *journal.Lock, profile *madeProfile) bool {
	common, err := lock.Common(files.Abs(s.machine.Data))
	if err != nil {
		return false
	}
	defer common.Close()
	_, err = common.Append(profile.kind(), profile)
	return err == nil
}

// passOnEnd tells the common journal until when this run's games can have written,
// since a later change to a file is the user's.
func (s *site) passOnEnd(lock *journal.Lock) error {
	common, err := lock.Common("")
	if common == nil || err != nil {
		return err
	}
	defer common.Close()
	mark := filepath.Join(common.Dir, string(machine.Server)+processSuffix)
	if until := s.ownedUntil(""); until > stampOf(mark).Time {
		// Failing that, the undo keeps both versions of a file.
		_ = os.WriteFile(mark, nil, 0o600)
		_ = os.Chtimes(mark, time.Time{}, time.Unix(0, until))
	}
	return nil
}

// finish ends a journal that has nothing left to undo, and the common one if this run is the last.
func (s *Stager) finish(ctx context.Context) error {
	return s.lock.Holding(ctx, func(bool) error {
		if err := errors.Join(s.passOnEnd(s.lock), s.journal.Finish()); err != nil {
			return err
		}
		s.lock.Withdraw()
		journals, err := s.lock.Unfinished()
		for _, j := range journals {
			defer j.Close()
		}
		journals = slices.DeleteFunc(journals, func(j *journal.Journal) bool { return !j.IsCommon() && len(j.Entries()) == 0 })
		// A run that was killed may have left a server running, so then all is left to a recovery.
		if err != nil || len(journals) != 1 || !journals[0].IsCommon() {
			return err
		}
		effects, err := (&site{machine: s.machine, journal: journals[0], secrets: s.secrets}).pendingEffects()
		problems := []error{err}
		for _, e := range effects {
			if b, is := e.intent.(*backedUp); is {
				b.live = true
			}
			_, err := e.Undo(ctx)
			problems = append(problems, err)
		}
		if err == nil && !slices.ContainsFunc(effects, (*Effect).pending) {
			problems = append(problems, journals[0].Finish())
		}
		return errors.Join(problems...)
	})
}
