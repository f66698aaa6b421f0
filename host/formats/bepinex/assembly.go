// Package bepinex reads what a .NET DLL declares, and judges a set of DLLs as
// BepInEx 5 would. It loads no assembly and reads only the metadata, so assets
// embedded in a mod cost nothing. A damaged file gives an error, never a part
// of its data.
package bepinex

import (
	"cmp"
	"slices"

	"vtlua/host/base/fault"
	"vtlua/host/formats/dotnet"
)

// ErrNative is the cause of the error for a library of machine code, which
// BepInEx passes over. Test for it with errors.Is.
var ErrNative = dotnet.ErrNative

var unreadable = dotnet.Unreadable

// Assembly is what one DLL declares.
type Assembly struct {
	Name           string
	Version        Version  // always four parts
	References     []string // assembly names
	ModuleID       string   // the MVID, as Mono prints it in a stack frame
	Types          []string // Namespace.Outer/Inner, in the file's order
	Resources      []string // the names of the embedded files
	Plugins        []Plugin // those that BepInEx accepts, in the file's order
	Skipped        []Skip   // classes with [BepInPlugin] that it does not
	NetworkVersion uint32   // the game's Version.c_networkVersion; 0 in any other DLL
	WorldVersion   int      // likewise c_WorldVersion, the newest that the game opens

	classes   map[string]*class
	declarers []*class // those with [BepInPlugin]
}

// Read reads the DLL at path, which its errors name. Attributes that a plugin
// inherits from another DLL are missing until Link.
func Read(path string) (*Assembly, error) {
	dll, err := dotnet.Read(path)
	if err != nil {
		return nil, err
	}
	a, err := Describe(dll)
	return a, fault.At(path, err)
}

// Describe is Read for a DLL that is already read. The result keeps no hold on it.
func Describe(dll *dotnet.Assembly) (*Assembly, error) {
	a := &Assembly{Name: dll.Name, Version: slices.Clone(dll.Version[:]), References: dll.References,
		ModuleID: dll.ModuleID(), Resources: dll.Resources()}
	if err := cmp.Or(a.readClasses(dll), dll.Err()); err != nil {
		return nil, err
	}
	a.findPlugins(nil)
	return a, nil
}
