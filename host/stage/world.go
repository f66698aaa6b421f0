package stage

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"

	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
	"vtlua/host/stage/journal"
)

const worldsFolder = "worlds_local"

// StartingWorld says which world a game starts with: a Fixture, or a Name and a Seed.
// With a Name alone, the game is to create the world.
type StartingWorld struct {
	Fixture    saves.PinnedDirectory // the folder that holds the one world; hashes are optional
	Name, Seed string
	UID        string // what a fixture must hold, or a seeded world gets; "": any
}

// write puts the world's files into root, and returns their hashes.
func (w StartingWorld) write(ctx context.Context, root string) (*saves.World, map[string]string, error) {
	if w.Fixture.Source == "" {
		uid, err := strconv.ParseInt(cmp.Or(w.UID, strconv.Itoa(1+rand.IntN(math.MaxInt32-1))), 10, 64)
		if err != nil {
			return nil, nil, fault.New(fault.Invalid, "the world UID %q is no 64-bit integer", w.UID)
		}
		world, err := saves.WriteSeeded(root, w.Name, w.Seed, uid)
		if err != nil {
			return nil, nil, err
		}
		d, err := digest.Both(filepath.Join(root, world.Files[0]))
		return world, map[string]string{world.Files[0]: d.SHA256}, err
	}
	world, err := saves.Discover(string(w.Fixture.Source))
	if err == nil && w.UID != "" {
		err = world.CheckUID(w.UID)
	}
	if err != nil {
		return nil, nil, err
	}
	world.Root = root
	hashes, err := copyPinned(ctx, w.Fixture, root)
	return world, hashes, err
}

func copyPinned(ctx context.Context, source saves.PinnedDirectory, target string) (map[string]string, error) {
	if files.Inside(target, string(source.Source)) {
		return nil, fault.Refuse(string(source.Source), "holds the output folder, and a run must not change it").WithFix("give --output a folder outside it")
	}
	hashes, err := source.Verify(ctx)
	if err != nil {
		return nil, err
	}
	for _, name := range slices.Sorted(maps.Keys(hashes)) {
		if err := copyVerified(ctx, filepath.Join(string(source.Source), name), filepath.Join(target, name), hashes[name]); err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

func copyVerified(ctx context.Context, source, target, sha256 string) error {
	if err := fault.Ended(ctx); err != nil {
		return err
	}
	d, err := copyInput(source, target)
	if err != nil {
		return fault.New(fault.Refused, "cannot copy the world: %w", err)
	}
	if d.SHA256 != sha256 {
		return changedSincePin(source, d.SHA256)
	}
	return nil
}

// SaveFolder makes a server's -savedir with one world in it. It lies in the
// evidence and stays there, so there is nothing to undo. The returned world is
// nil if the game is to create it.
func (es *Effects) SaveFolder(ctx context.Context, w StartingWorld) (dir string, _ *saves.World, _ error) {
	dir, err := es.newSaveFolder(ctx)
	if err != nil || w.Fixture.Source == "" && w.Seed == "" {
		return dir, nil, err
	}
	world, _, err := w.write(ctx, filepath.Join(dir, worldsFolder))
	return dir, world, err
}

// CopySaveFolder is SaveFolder from a whole save folder, one that holds worlds_local.
func (es *Effects) CopySaveFolder(ctx context.Context, source saves.PinnedDirectory) (dir string, err error) {
	if dir, err = es.newSaveFolder(ctx); err == nil {
		_, err = copyPinned(ctx, source, dir)
	}
	return dir, err
}

func (es *Effects) newSaveFolder(ctx context.Context) (string, error) {
	dir := es.stager.reserve(es.evidence, "server-saves")
	if err := os.MkdirAll(filepath.Join(dir, worldsFolder), 0o777); err != nil {
		return "", fault.New(fault.Refused, "cannot make the server's save folder: %w", err)
	}
	_, err := es.record(ctx, &serverLists{dir})
	return dir, err
}

// HostedWorld is a world in the user's worlds_local. Its Undo moves every entry
// named for it into the evidence; Outcome.Kept says where.
type HostedWorld struct {
	*Effect
	Name  string
	UID   string // "" if the game is to create the world
	Files int
}

// HostWorld places a world for a client to host, from a verified copy that stays
// in the evidence. saveDirectory holds worlds_local; "" is the user's own. A
// fixture whose name one of the user's worlds has is placed under another.
func (es *Effects) HostWorld(ctx context.Context, w StartingWorld, saveDirectory string) (_ *HostedWorld, err error) {
	m := es.stager.machine
	hosted := &HostedWorld{Name: w.Name}
	verified := es.stager.reserve(es.evidence, "fixture")
	var world *saves.World
	var hashes map[string]string
	if w.Fixture.Source != "" || w.Seed != "" {
		if world, hashes, err = w.write(ctx, verified); err != nil {
			return nil, err
		}
		if err := saveJSON(filepath.Join(verified, "fixture-provenance.json"), hashes); err != nil {
			return nil, fault.From(err)
		}
		hosted.Name, hosted.UID, hosted.Files = world.Name, world.UID, len(world.Files)
	} else if err := saves.CheckWorldName(w.Name); err != nil {
		return nil, err
	}
	saveDirectory = files.Abs(cmp.Or(saveDirectory, m.UserData))
	in := &placedWorld{Name: hosted.Name, UID: hosted.UID, Folder: filepath.Join(saveDirectory, worldsFolder), live: true}
	folders := append(m.CloudWorlds(), in.Folder, filepath.Join(saveDirectory, "worlds"))
	if w.Fixture.Source != "" {
		in.Name = freeWorldName(saves.AsOneWord(in.Name), folders)
		hosted.Name = in.Name
	}
	hosted.Effect, err = es.claim(ctx, "world", in.Name, func() (intent, error) {
		taken, err := firstMatch(folders, in.covers)
		if taken != "" {
			return nil, fault.Refuse(taken, "is named for the world %s, and nothing of yours is replaced", in.Name).
				WithFix("rename the world that the run hosts, or move that one away")
		}
		in.Evidence, in.NewFolder = es.stager.reserve(es.evidence, "host-world"), !files.Taken(in.Folder)
		return in, err
	})
	if err == nil && world != nil {
		err = in.place(ctx, world, hashes)
	}
	if err != nil {
		return nil, err
	}
	journal.Point()
	return hosted, nil
}

// freeWorldName is name, name-vtlua, name-vtlua-vtlua: the first that no world in the folders has.
func freeWorldName(name string, folders []string) string {
	for {
		// The caller reports a folder that cannot be read.
		if taken, _ := firstMatch(folders, func(entry string) bool { return saves.NamedFor(entry, name) }); taken == "" {
			return name
		}
		name += "-vtlua"
	}
}

// place copies the world in. The name inside its files becomes the new one too,
// since mods name their own files after it, and would write over the user's.
func (w *placedWorld) place(ctx context.Context, world *saves.World, hashes map[string]string) error {
	for _, file := range world.Files {
		source, target := filepath.Join(world.Root, file), filepath.Join(w.Folder, world.FileAs(file, w.Name))
		if !saves.IsMetadata(file) || world.Metadata.Name == w.Name {
			if err := copyVerified(ctx, source, target, hashes[file]); err != nil {
				return err
			}
			continue
		}
		renamed, err := saves.MetadataAs(source, w.Name)
		if err == nil {
			_, err = writeNew(target, bytes.NewReader(renamed), 0o666, false)
		}
		if err != nil {
			return fault.New(fault.Refused, "cannot copy the world: %w", err)
		}
	}
	return nil
}

// Leave keeps teardown away from a world that an attached client may still
// host. It stays in the journal, for a recovery after that game has quit.
func (w *HostedWorld) Leave() { w.left.Store(true) }

// placedWorld is the intent to have a world that did not exist.
type placedWorld struct {
	Name, UID string
	Folder    string
	NewFolder bool
	Evidence  string

	live bool
}

func (*placedWorld) kind() string               { return "world" }
func (w *placedWorld) describe() string         { return "move the world " + w.Name + " out of " + w.Folder }
func (w *placedWorld) covers(entry string) bool { return saves.NamedFor(entry, w.Name) }

func (w *placedWorld) undo(_ context.Context, u *undoing) error {
	if !w.live && w.replaced(u.site) {
		u.note("the world %s stays in %s: it was saved after the run, and is not provably the run's", w.Name, w.Folder)
		return nil
	}
	if err := u.keepMatching(w.Folder, w.covers, w.Evidence); err != nil {
		return err
	}
	if w.NewFolder {
		_ = os.Remove(w.Folder) // only if empty
	}
	return nil
}

// replaced reports whether the user has since made a world of the same name.
func (w *placedWorld) replaced(s *site) (found bool) {
	until := s.ownedUntil(machine.Client)
	names, _ := namesIn(w.Folder, w.covers)
	for _, entry := range names {
		root := filepath.Join(w.Folder, entry)
		_ = walk(root, func(name string, info fs.FileInfo) error { // what cannot be read fails the move
			if ext := path.Ext(info.Name()); (ext == ".fwl" || ext == ".fwl2") && stampFrom(info).Time > until {
				metadata, err := saves.ReadMetadata(filepath.Join(root, name))
				found = found || err == nil && metadata.UID != w.UID
			}
			return nil
		})
	}
	return found
}
