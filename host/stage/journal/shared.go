package journal

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"vtlua/host/base/fault"
)

// Runs that have only dedicated servers share a user folder. Each is listed in the
// lock's folder for as long as it lives, and holds the lock itself only while it
// reads or changes what they have in common. Any other run keeps the lock, and
// is refused while one of them is listed.

const (
	sharerSuffix = ".sharer"      // says who
	aliveSuffix  = ".sharer-lock" // is locked while it lives; Windows lets nobody read a locked file
	claimPrefix  = "claim-"
	// commonPrefix starts the id of the journal that sharers keep together. It sorts
	// before every run's, so recovery comes to it last.
	commonPrefix = "0-common-"
)

// Share lists run as one that uses userData beside others, or refuses by the name of a run that has it alone.
func Share(ctx context.Context, userData string, run Run) (*Lock, error) {
	l := newLock(userData, run)
	if err := l.take(ctx); err != nil {
		return nil, err
	}
	l.alive = flock.New(filepath.Join(l.dir, run.ID+aliveSuffix))
	if err := l.alive.Lock(); err != nil {
		return nil, errors.Join(unwritable(err), l.drop())
	}
	l.announce(run.ID + sharerSuffix)
	return l, l.file.Unlock()
}

// Alone keeps all other runs out from now on, or refuses by the name of one that is there.
func (l *Lock) Alone(ctx context.Context) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.alone.Load() {
		return nil
	}
	if err := l.take(ctx); err != nil {
		return err
	}
	if others := l.others(); len(others) > 0 {
		return errors.Join(inUse(others[0]), l.drop())
	}
	l.announce(holderFile)
	l.alone.Store(true)
	return nil
}

// IsAlone reports whether the lock keeps all other runs out.
func (l *Lock) IsAlone() bool { return l.alone.Load() }

// Holding runs work while no other run comes, goes, recovers or changes the common
// journal. beside says whether another run shares the folder.
func (l *Lock) Holding(ctx context.Context, work func(beside bool) error) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.alone.Load() {
		return work(false)
	}
	if err := l.take(ctx); err != nil {
		return err
	}
	return errors.Join(work(len(l.others()) > 0), l.file.Unlock())
}

// Withdraw takes the run off the list. Within Holding, it leaves the next run to end sure to be the last.
func (l *Lock) Withdraw() {
	if l.alive != nil {
		_ = l.alive.Unlock()
		removeSharer(l.dir, l.run.ID)
		l.alive = nil
	}
}

func removeSharer(dir, id string) {
	// One that stays is not locked, and so counts as dead.
	_, _ = os.Remove(filepath.Join(dir, id+sharerSuffix)), os.Remove(filepath.Join(dir, id+aliveSuffix))
}

// sharers lists the living runs that share dir, and the ids of the dead ones.
func sharers(dir string) (living []holder, dead []string) {
	entries, _ := os.ReadDir(dir) // without the folder there are none
	for _, entry := range entries {
		id, is := strings.CutSuffix(entry.Name(), aliveSuffix)
		if !is {
			continue
		}
		probe := flock.New(filepath.Join(dir, entry.Name()), flock.SetFlag(os.O_RDONLY))
		free, err := probe.TryRLock()
		if _ = probe.Close(); free || errors.Is(err, os.ErrNotExist) {
			dead = append(dead, id)
			continue
		}
		h := holder{Run: Run{ID: id}}
		text, _ := os.ReadFile(filepath.Join(dir, id+sharerSuffix))
		_ = json.Unmarshal(text, &h) // the rest serves only a message
		living = append(living, h)
	}
	return living, dead
}

func (l *Lock) others() (others []holder) {
	living, _ := sharers(l.dir)
	for _, h := range living {
		if h.Run.ID != l.run.ID || l.alive == nil {
			others = append(others, h)
		}
	}
	return others
}

// Claim takes something of the machine's, such as a port or a profile's path, unless
// another run has it. A claim lasts until the run's journal is finished, so no
// recovery removes what a later run has made in the same place.
func (l *Lock) Claim(what string) bool {
	if l.alone.Load() {
		return true
	}
	path := filepath.Join(l.dir, fmt.Sprintf("%s%.12x", claimPrefix, sha256.Sum256([]byte(what))))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, os.ErrExist) {
		owner, _ := os.ReadFile(path)
		return string(owner) == l.run.ID
	} else if err == nil {
		_, _ = file.WriteString(l.run.ID)
		_ = file.Close()
	}
	return true // on a full disk the journal refuses what follows, with the cause
}

// dropClaims removes a run's claims, or for "" all.
func dropClaims(dir, id string) {
	entries, _ := os.ReadDir(dir) // one that stays only makes a later run choose otherwise
	for _, entry := range entries {
		if path := filepath.Join(dir, entry.Name()); strings.HasPrefix(entry.Name(), claimPrefix) {
			if owner, _ := os.ReadFile(path); id == "" || string(owner) == id {
				_ = os.Remove(path)
			}
		}
	}
}

// IsCommon reports whether the journal is the one that sharers keep together.
func (j *Journal) IsCommon() bool { return strings.HasPrefix(j.Run.ID, commonPrefix) }

// Common opens, within Holding, the journal for what only the last of the sharers
// may undo. Where there is none it begins one under data, or for "" returns nil.
func (l *Lock) Common(data string) (*Journal, error) {
	ids, err := l.pointers()
	if err != nil {
		return nil, err
	}
	for _, id := range ids {
		if !strings.HasPrefix(id, commonPrefix) {
			continue
		}
		j, err := open(filepath.Join(l.dir, id+pointerSuffix), id)
		if err != nil || j.size > 0 {
			return j, fault.At("the journal of the runs that have only servers", err)
		}
		if err := j.Finish(); err != nil { // its run was killed while it began it
			return nil, err
		}
	}
	if data == "" {
		return nil, nil
	}
	return l.Begin(data, Run{ID: commonPrefix + l.run.ID, Name: "what runs with only servers have in common", Output: l.run.Output})
}
