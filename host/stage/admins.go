package stage

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

const adminList = "adminlist.txt"

var playerLists = []string{adminList, "permittedlist.txt", "bannedlist.txt"}

// serverLists is the intent to let a server keep its player lists in the evidence.
// They must hold real Steam ids for as long as it runs.
type serverLists struct{ Folder string }

func (*serverLists) kind() string       { return "player lists" }
func (l *serverLists) describe() string { return "mask the players' ids in " + l.Folder }

func (l *serverLists) undo(_ context.Context, u *undoing) error {
	for _, name := range playerLists {
		if path := filepath.Join(l.Folder, name); files.Exists(path) {
			u.fail(u.copyMasked(path, path, false))
		}
	}
	return nil
}

// SetAdmins writes the admin list of a game that has been started. saveFolder is
// a dedicated server's own, whose list keeps what its fixture put there. A host
// reads the user's list, which is replaced until Undo: it may name a client that
// is to be no admin.
func (es *Effects) SetAdmins(saveFolder string, entries []string) error {
	m, kept := es.stager.machine, []byte("// List admin players ID  ONE per line")
	path := filepath.Join(saveFolder, adminList)
	if es.role == machine.Server && m.OS != machine.MacOS {
		own, err := os.ReadFile(path)
		if len(entries) == 0 {
			return nil
		} else if err == nil {
			kept = own
		} else if !errors.Is(err, fs.ErrNotExist) {
			return fault.From(err)
		}
	} else if path = files.Resolved(filepath.Join(m.UserData, adminList)); !slices.Contains(es.sharedKeys(), path) {
		return fault.Refuse(path, "may be in use by a server of your own that is running, so it cannot say who is an admin in this session").
			WithFix("stop that server")
	}
	defer es.noteWriting()
	es.noteWriting()
	return fault.At(path, files.Replace(path, path+partialSuffix, func(to io.Writer) error {
		for _, entry := range entries {
			kept = append(kept, "\n"+entry...)
		}
		journal.Point()
		_, err := to.Write(append(kept, '\n'))
		return err
	}))
}

// noteWriting keeps a recovery from taking a file that vtlua is writing for the running game as the user's later change.
func (es *Effects) noteWriting() {
	for _, e := range es.snapshot() {
		if process, is := e.intent.(*launched); is && e.pending() {
			_ = os.Chtimes(process.file(e.site), time.Time{}, time.Now().Add(2*time.Second)) // failing that, recovery keeps both versions
		}
	}
}
