package stage

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/digest"
	"vtlua/host/base/fault"
	"vtlua/host/base/files"
	"vtlua/host/formats/bepinex"
	"vtlua/host/machine/install"
	"vtlua/host/stage/journal"
)

// Profile is a disposable loader folder. Its Undo checks the install, keeps what
// the game changed in the profile, and removes it.
type Profile struct {
	*Effect
	Dir        string // holds BepInEx, and is the working directory
	Game       string // holds the game's files: Dir, or the install
	Executable string
	Files      []Staged // every copy, in the order of staging
	LeftOut    []string // what the install has at its top, and the profile lacks
	// OwnCLIConfig is false when the spec supplied ValheimCLI's config, whose port then applies.
	OwnCLIConfig bool

	made *madeProfile
	port int
}

// Staged is one copied or generated file of a profile.
type Staged struct {
	Role        string
	Path        string // from the profile, with "/"
	Source      string // "" if generated
	SHA256, MD5 string
}

// Profile makes a new profile. The game's files are hard links, never copies.
func (es *Effects) Profile(ctx context.Context, spec ProfileSpec) (*Profile, error) {
	listed, err := spec.Contents()
	if err != nil {
		return nil, err
	}
	if spec.Name == "" {
		// The same path at each run: Windows Firewall asks about every new path of
		// a game, and keeps a rule for it. It is short for Windows' 260 characters.
		spec.Name = filepath.Base(es.stager.reserveProfile(es, spec.Runtime))
	}
	top, _, _ := strings.Cut(spec.Name, "/")
	in := &madeProfile{
		Role: es.role, Top: files.Abs(filepath.Join(spec.Runtime, top)), Dir: files.Abs(filepath.Join(spec.Runtime, spec.Name)),
		Install: files.Resolved(spec.Install.Dir), Linked: linkedNames(spec.Install),
		Listings:       filepath.Join(es.stager.journal.Dir, "profile-"+rand.Text()),
		RuntimeChanges: es.stager.reserve(es.evidence, "runtime-changes"), SourceChanges: es.stager.reserve(es.evidence, "source-changes"),
	}
	if err := in.checkPlace(es.stager, spec); err != nil {
		return nil, err
	}
	source, err := in.listInstall(&es.stager.site)
	if err != nil {
		return nil, fault.At(spec.Install.Dir, err)
	}
	p := &Profile{Dir: in.Dir, Game: spec.Install.Dir, Executable: spec.Install.Executable, made: in, port: spec.CLIPort}
	if p.Effect, err = es.record(ctx, in); err != nil {
		return nil, err
	}
	if err := p.fill(ctx, source, listed); err != nil {
		return nil, fault.From(err)
	}
	return p, nil
}

func (m *madeProfile) checkPlace(s *Stager, spec ProfileSpec) error {
	if !filepath.IsLocal(spec.Name) || files.Taken(m.Top) || !s.Claim(m.Top) {
		return fault.Refuse(m.Top, "exists already, and a profile is never staged over anything").WithFix("remove it if it is not needed")
	}
	for _, other := range []string{spec.Install.Dir, spec.Loader} {
		if other != "" && files.Inside(m.Top, other) {
			return fault.Refuse(spec.Runtime, "lies in %s, which a run must not change", other).
				WithFix("set the environment's runtime in environments.json to a folder outside it")
		}
	}
	return nil
}

func (p *Profile) fill(ctx context.Context, source listing, files []File) error {
	if err := errors.Join(saveJSON(p.made.Listings+sourceSuffix, source), os.MkdirAll(p.Dir, 0o777)); err != nil {
		return err
	}
	journal.Point()
	if err := p.link(ctx, source); err != nil {
		return err
	}
	journal.Point()
	for _, file := range files {
		if err := errors.Join(fault.Ended(ctx), p.put(file)); err != nil {
			return err
		}
	}
	if err := p.completeLogging(); err != nil {
		return err
	}
	journal.Point()
	if p.OwnCLIConfig = !slices.ContainsFunc(files, func(f File) bool { return under(f.Target, cliConfig) }); p.OwnCLIConfig {
		return p.generate(File{Target: cliConfig, Content: p.cliConfig("")})
	}
	return p.noteContents()
}

// completeLogging gives the staged BepInEx.cfg the settings that the log scan needs.
func (p *Profile) completeLogging() error {
	// The project may have spelled it in another case, which on Linux BepInEx would not read.
	if i := slices.IndexFunc(p.Files, func(s Staged) bool { return files.Fold(s.Path) == files.Fold(loaderConfig) }); i >= 0 && p.Files[i].Path != loaderConfig {
		if err := os.Rename(filepath.Join(p.Dir, p.Files[i].Path), filepath.Join(p.Dir, loaderConfig)); err != nil {
			return err
		}
		p.Files[i].Path = loaderConfig
	}
	text, err := decode.TextFile(filepath.Join(p.Dir, loaderConfig))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if text = install.WithNeededLogging(text); text == nil {
		return nil
	}
	return p.generate(File{Target: loaderConfig, Content: text})
}

func (p *Profile) link(ctx context.Context, source listing) error {
	if p.made.Linked == nil {
		return nil
	}
	p.Game, p.Executable = p.Dir, filepath.Join(p.Dir, filepath.Base(p.Executable))
	for _, name := range slices.Sorted(maps.Keys(source)) {
		var err error
		switch target := filepath.Join(p.Dir, name); {
		case !under(name, p.made.Linked...):
			if name != "." && path.Dir(name) == "." {
				p.LeftOut = append(p.LeftOut, name)
			}
		case source[name].Folder:
			err = errors.Join(fault.Ended(ctx), os.Mkdir(target, 0o777))
		default:
			if err = link(filepath.Join(p.made.Install, name), target); err != nil {
				err = fault.Refuse(filepath.Dir(p.made.Top), "cannot hard-link the game's files, and the game is never copied: %w", err).
					WithFix("set the environment's runtime in environments.json to a folder on the volume and mount of %s "+
						"(NTFS on Windows; not exFAT, FAT32 or a share), or pass --in-place", p.made.Install)
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (p *Profile) put(file File) (err error) {
	var d digest.Sums
	if target := filepath.Join(p.Dir, file.Target); file.Source == "" {
		d, err = writeNew(target, bytes.NewReader(file.Content), 0o666, false)
	} else {
		d, err = copyInput(file.Source, target)
	}
	if err != nil {
		return fault.New(fault.Refused, "cannot stage %s: %w", file.Target, err)
	}
	if file.SHA256 != "" && !strings.EqualFold(file.SHA256, d.SHA256) {
		return changedSincePin(file.Source, d.SHA256)
	}
	p.Files = append(p.Files, Staged{file.Role, file.Target, file.Source, d.SHA256, d.MD5})
	return nil
}

func changedSincePin(source, sha256 string) error {
	return fault.Refuse("", "%s changed after it was pinned: its SHA256 is now %s", source, sha256).
		WithFix("run again once nothing writes to it, or pin the new hash")
}

// Plugins reads the staged DLLs. Their hashes are those of the copies as they
// were made, which Verify proves again before each launch.
func (p *Profile) Plugins(ctx context.Context) (*install.Plugins, error) {
	md5s := make(map[string]string, len(p.Files))
	for _, file := range p.Files {
		md5s[file.Path] = file.MD5
	}
	return install.Loader(p.Dir).StagedPlugins(ctx, md5s)
}

const standingName = "vtlua.expectations"

// standingFile is the path in a profile of the file that Expect writes.
const standingFile = Configs + "/" + standingName

// Expect gives ValheimCLI a strict standing expectations file with this text,
// and returns its full path. It needs OwnCLIConfig, and no running game.
func (p *Profile) Expect(text string) (string, error) {
	if !p.OwnCLIConfig {
		return "", fault.Refuse(install.CLIConfigFile, "was supplied, and is never rewritten")
	}
	err := p.generate(
		File{Target: standingFile, Content: []byte(text)},
		File{Target: cliConfig, Content: p.cliConfig("\n[Expectations]\nFile = " + standingName + "\nStrict = true\n")},
	)
	return filepath.Join(p.Dir, standingFile), err
}

// ChangeExpectations replaces the text that Expect gave. The game may run, and reads it before its next command.
func (p *Profile) ChangeExpectations(text string) error {
	path := filepath.Join(p.Dir, standingFile)
	return files.Replace(path, path+".new", func(w io.Writer) error {
		_, err := io.WriteString(w, text)
		return err
	})
}

func (p *Profile) cliConfig(more string) []byte {
	return fmt.Appendf(nil, "[Server]\nEnabled = true\nAllowOnServerClients = true\nPort = %d\n%s", p.port, more)
}

// generate writes configs in place of any earlier ones.
func (p *Profile) generate(listed ...File) error {
	for _, file := range listed {
		file.Role = RoleConfig
		p.Files = slices.DeleteFunc(p.Files, func(s Staged) bool { return s.Path == file.Target })
		_ = files.RemoveAll(filepath.Join(p.Dir, file.Target)) // put reports one that stays
		if err := p.put(file); err != nil {
			return err
		}
	}
	return p.noteContents()
}

func (p *Profile) noteContents() error {
	staged, err := p.made.listProfile()
	if err != nil {
		return err
	}
	return saveJSON(p.made.Listings+stagedSuffix, staged)
}

// Verify refuses any file added, changed or deleted in BepInEx's plugins,
// patchers, scripts and config since staging. Once the game has run, BepInEx,
// patchers and mods have written there, so only the staged DLLs count, less the
// hooks that a patcher makes again. A plugin that was added fails the pins.
func (p *Profile) Verify() error {
	launched := p.owner.launched()
	counts := func(name string) bool {
		return under(name, modFolders...) && (!launched || !under(name, Configs) && strings.EqualFold(path.Ext(name), ".dll") && !bepinex.IsHooks(path.Base(name)))
	}
	now, err := list(p.Dir, func(name string) bool { return !under(name, "BepInEx") })
	if err != nil {
		return fault.From(err)
	}
	present := map[string]string{}
	for name, s := range now {
		if !s.Folder && counts(name) {
			present[files.Fold(name)] = name
		}
	}
	var c changes
	for _, file := range p.Files {
		_, found := present[files.Fold(file.Path)]
		delete(present, files.Fold(file.Path))
		switch {
		case !counts(file.Path):
		case !found:
			c.Removed = append(c.Removed, file.Path)
		case !hasHash(filepath.Join(p.Dir, file.Path), file.SHA256):
			c.Changed = append(c.Changed, file.Path)
		}
	}
	if !launched {
		c.Added = slices.Sorted(maps.Values(present))
	}
	if c.String() != "" {
		return fault.Refuse(p.Dir, "is no longer what was staged: %s", c).WithFix("stage it again, and let nothing else write to the profile")
	}
	return nil
}
