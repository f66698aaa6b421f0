package remote

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/config/spec"
	"vtlua/host/session/remote/link"
)

// inputsOf lists the places in g that name files of this machine.
func inputsOf(g *spec.Game) []*string {
	all := []*string{(*string)(&g.CLIManifest), (*string)(&g.SaveFolder.Source), (*string)(&g.World.Fixture.Source), &g.CharacterStore}
	if g.HostWorld != nil {
		all = append(all, (*string)(&g.HostWorld.World.Source))
	}
	if g.Mods != nil {
		all = append(all, &g.Mods.Manifest)
	}
	for _, in := range g.Mods.Inputs() {
		all = append(all, &in.Path)
	}
	return all
}

// tree describes an input, a file or a folder. One that does not exist has no
// entries, so that the agent finds it missing as a local check would.
type tree struct {
	Dir     string // that the agent puts it in
	Entries []treeEntry
}

type treeEntry struct {
	Name string // from Dir, with "/"
	Hash string // "" for a folder
	Size int64

	source string
}

type offered struct{ Lacks []int }

// describe lists what is at path, or with scripts only the Lua files that the simulator could require.
func describe(ctx context.Context, path string, scripts bool) (entries []treeEntry, _ error) {
	if !files.Exists(path) {
		return nil, nil
	}
	root := files.Resolved(path)
	err := filepath.WalkDir(root, func(source string, found fs.DirEntry, err error) error {
		name, _ := filepath.Rel(root, source)
		e := treeEntry{Name: filepath.ToSlash(filepath.Join(filepath.Base(path), name)), source: source}
		switch err = cmp.Or(err, fault.Ended(ctx)); {
		case err != nil:
			return err
		case scripts && found.IsDir() && name != "." && strings.HasPrefix(found.Name(), "."):
			return fs.SkipDir
		case scripts && (!isModule(found.Name()) || !files.IsFile(source)), files.IsMacMetadata(name):
			return nil
		case found.IsDir():
		case !scripts && !found.Type().IsRegular():
			return fault.Refuse(source, "is a link or a device, and only plain files are sent to another machine").WithFix("replace it with a copy of the file")
		default:
			var info fs.FileInfo
			if info, err = os.Stat(source); err == nil {
				e.Size = info.Size()
				e.Hash, err = digest.SHA256(source)
			}
		}
		entries = append(entries, e)
		return err
	})
	return entries, err
}

// isModule leaves out the project's file and tests, which may hold passwords.
func isModule(name string) bool {
	name, isLua := strings.CutSuffix(strings.ToLower(name), ".lua")
	return isLua && name != "vtlua" && !strings.HasSuffix(name, "_spec") && !strings.HasSuffix(name, "_test")
}

// send has the agent make the tree, and sends it the files that it lacks.
func (t tree) send(ctx context.Context, l *link.Link) error {
	answer, stream, err := offerCall.Open(ctx, l, t)
	if err != nil {
		return err
	}
	defer stream.Close()
	defer context.AfterFunc(ctx, func() { stream.Close() })()
	for _, i := range answer.Lacks {
		e := t.Entries[i]
		file, err := os.Open(e.source)
		if err == nil {
			_, err = io.CopyN(stream, file, e.Size)
			file.Close()
		}
		if err != nil {
			return broken(ctx, l, fault.Refuse(e.source, "cannot be sent: %w", err).WithFix("run again once nothing writes to it"))
		}
	}
	var refusal link.Errors
	if err := json.NewDecoder(stream).Decode(&refusal); err != nil {
		return broken(ctx, l, err)
	}
	return refusal.Err()
}

// broken is why a transfer has ended with err.
func broken(ctx context.Context, l *link.Link, err error) error {
	if l.Ended() {
		return link.ErrLost
	}
	return cmp.Or(fault.Ended(ctx), err)
}

// receive is the agent's half of send.
func (h *home) receive(_ context.Context, t tree) (answer offered, _ func(net.Conn), _ error) {
	seen := map[string]bool{"": true}
	for i, e := range t.Entries {
		if _, err := filepath.Localize(e.Name); err != nil {
			return answer, nil, fault.Refuse(e.Name, "is no file name on that system").WithFix("rename it")
		}
		if seen[e.Hash] {
			continue
		}
		// Hashed again, since the pins are taken from what is staged.
		if found, _ := digest.SHA256(h.file(e.Hash)); found != e.Hash {
			answer.Lacks = append(answer.Lacks, i)
		}
		seen[e.Hash] = true
	}
	return answer, func(stream net.Conn) {
		var problem error
		for _, i := range answer.Lacks {
			content := io.LimitReader(stream, t.Entries[i].Size)
			problem = cmp.Or(problem, h.store(t.Entries[i], content))
			_, _ = io.Copy(io.Discard, content) // the caller hears of a problem only when it has sent all
		}
		for _, e := range t.Entries {
			if problem == nil {
				problem = h.place(e, filepath.Join(t.Dir, e.Name))
			}
		}
		_ = json.NewEncoder(stream).Encode(link.Pack(problem))
	}, nil
}

func (h *home) store(e treeEntry, content io.Reader) error {
	partial := filepath.Join(h.work, e.Hash)
	return files.Replace(h.file(e.Hash), partial, func(to io.Writer) error {
		_, err := io.Copy(to, content)
		if err = errors.Join(err, os.MkdirAll(h.file(""), 0o700)); err != nil {
			return fault.Refuse(e.Name, "cannot be stored: %w", err).WithFix("free some disk space there")
		}
		if found, _ := digest.SHA256(partial); found != e.Hash {
			return fault.Refuse(e.Name, "changed while it was sent").WithFix("run again once nothing writes to it")
		}
		return nil
	})
}

func (h *home) place(e treeEntry, path string) error {
	if e.Hash == "" {
		return os.MkdirAll(path, 0o700)
	}
	_ = os.Chtimes(h.file(e.Hash), time.Time{}, time.Now()) // else it is sent again one day
	if os.MkdirAll(filepath.Dir(path), 0o700) == nil && os.Link(h.file(e.Hash), path) == nil {
		return nil
	}
	return files.Copy(h.file(e.Hash), path, 0o600)
}
