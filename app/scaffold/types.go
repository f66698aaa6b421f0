package scaffold

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"vtlua/app/scaffold/gametypes"
	"vtlua/host/base/files"
	"vtlua/host/formats/dotnet"
)

const typesDir = definitionsDir + "/types"

// gameAssemblies hold the types that a test is likely to use.
var gameAssemblies = []string{"assembly_valheim.dll", "assembly_utils.dll", "assembly_guiutils.dll", "UnityEngine.CoreModule.dll"}

// WriteTypes describes the types of the mod's DLLs, and of the game in a Managed
// folder, to the editor. Without that folder, or with a DLL that cannot be read, it says what is missing.
func (o Options) WriteTypes(managed string, mod []string) error {
	var paths []string
	for _, name := range gameAssemblies {
		if path := filepath.Join(managed, name); managed != "" && files.IsFile(path) {
			paths = append(paths, path)
		}
	}
	whose := "the game's and the mod's"
	if paths == nil {
		whose = "the mod's"
	}
	var assemblies []*dotnet.Assembly
	for _, path := range slices.Concat(paths, mod) {
		if assembly, err := dotnet.Read(path); err != nil {
			o.say("note", "the editor gets no types from %s", err)
		} else {
			assemblies = append(assemblies, assembly)
		}
	}
	dir := filepath.Join(o.Dir, typesDir)
	err := errors.Join(files.RemoveAll(dir), os.MkdirAll(dir, 0o777))
	for i, text := range gametypes.Describe(assemblies) {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, fmt.Sprint(i+1, ".lua")), []byte(text), 0o666))
	}
	if err != nil {
		return cannotWrite(typesDir, err)
	}
	if o.say("wrote", "%s/, %s types for vt.clr", typesDir, whose); paths == nil {
		o.say("note", "for the game's types too, run this again where the game is installed, or with --game DIR")
	}
	return nil
}
