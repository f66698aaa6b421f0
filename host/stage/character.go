package stage

import (
	"context"
	"path/filepath"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/formats/saves"
	"vtlua/host/machine"
)

// Character is a local character that a client may play.
type Character struct {
	*Effect
	Name string // its file's, without ".fch"
}

// FreshCharacter reserves a name under which the game will create a character.
// Undo moves its files into the evidence.
func (es *Effects) FreshCharacter(ctx context.Context, name string) (*Character, error) {
	e, err := es.claim(ctx, "character", name, func() (intent, error) {
		m := es.stager.machine
		in := &addedCharacter{Name: name, Folder: localCharacters(m), Evidence: es.stager.reserve(es.evidence, "character")}
		taken, err := firstMatch(append(m.CloudCharacters(), in.Folder), in.covers)
		if taken != "" {
			return nil, fault.Refuse(taken, "belongs to a character named %s, which a run would replace", name).
				WithFix("choose another name, or move that character's files away")
		}
		return in, err
	})
	if err != nil {
		return nil, err
	}
	return &Character{e, name}, nil
}

// StoredCharacter copies a disposable character in from a store. Undo moves its
// files into the evidence.
func (es *Effects) StoredCharacter(ctx context.Context, store, name string) (*Character, error) {
	m := es.stager.machine
	file, err := saves.StoredCharacter(store, name)
	if err != nil {
		return nil, err
	}
	if m.SteamUserData() == "" {
		return nil, fault.Refuse("", "Steam's userdata folder was not found, so a cloud character named %s cannot be ruled out", name).
			WithFix("install Steam and sign in once")
	}
	c, err := es.FreshCharacter(ctx, strings.TrimSuffix(filepath.Base(file), ".fch"))
	if err != nil {
		return nil, err
	}
	if _, err := copyInput(file, filepath.Join(localCharacters(m), filepath.Base(file))); err != nil {
		return nil, fault.Refuse(file, "cannot be staged: %w", err)
	}
	return c, nil
}

// ExistingCharacter backs up a local character, which a run would mark as a
// cheater for good. Undo restores it, and keeps the played one in the evidence.
func (es *Effects) ExistingCharacter(ctx context.Context, name string) (*Character, error) {
	c := new(Character)
	var err error
	c.Effect, err = es.claim(ctx, "character", name, func() (in intent, err error) {
		if c.Name, err = LocalCharacter(es.stager.machine, name); err != nil {
			return nil, err
		}
		backup := &backedUp{Folder: localCharacters(es.stager.machine), Character: c.Name}
		return backup, es.backUp(backup, "character")
	})
	if err != nil {
		return nil, err
	}
	return c, nil
}

// LocalCharacter gives a local character's name as its file spells it. It
// refuses a missing one, and one that a cloud character's name shadows.
func LocalCharacter(m *machine.Machine, name string) (string, error) {
	isSave := func(entry string) bool { return strings.EqualFold(entry, name+".fch") }
	cloud, err := firstMatch(m.CloudCharacters(), isSave)
	if err != nil {
		return "", err
	}
	if cloud != "" {
		return "", fault.Refuse(cloud, "is a cloud character named %s, which the game might select, and a cloud character is never played", name).
			WithFix("use a local character with a name of its own")
	}
	local, err := firstMatch([]string{localCharacters(m)}, isSave)
	if err == nil && local == "" {
		err = fault.Refuse(localCharacters(m), "holds no character %s (%s.fch)", name, name).
			WithFix("create a disposable one in the game, and move it to local storage under Manage saves")
	}
	return strings.TrimSuffix(filepath.Base(local), filepath.Ext(local)), err
}

func localCharacters(m *machine.Machine) string { return filepath.Join(m.UserData, "characters_local") }

// firstMatch is the path of the first matching entry in the folders, or "".
func firstMatch(folders []string, match func(name string) bool) (string, error) {
	for _, folder := range folders {
		names, err := namesIn(folder, match)
		if err != nil {
			return "", fault.From(err)
		}
		if len(names) > 0 {
			return filepath.Join(folder, names[0]), nil
		}
	}
	return "", nil
}

// addedCharacter is the intent to have a character that did not exist.
type addedCharacter struct{ Name, Folder, Evidence string }

func (*addedCharacter) kind() string { return "character" }

func (c *addedCharacter) describe() string {
	return "move the character " + c.Name + " out of " + c.Folder
}

func (c *addedCharacter) covers(entry string) bool { return saves.IsCharacterFile(entry, c.Name) }

func (c *addedCharacter) undo(_ context.Context, u *undoing) error {
	return u.keepMatching(c.Folder, c.covers, c.Evidence)
}

func (u *undoing) keepMatching(folder string, match func(string) bool, evidence string) error {
	names, err := namesIn(folder, match)
	for i := 0; err == nil && i < len(names); i++ {
		err = u.keep(filepath.Join(folder, names[i]), evidence, names[i])
	}
	return err
}
