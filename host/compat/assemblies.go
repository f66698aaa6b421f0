package compat

import (
	"fmt"
	"slices"
	"strings"

	"vtlua/host/formats/dotnet"
)

const gameAssembly = "assembly_valheim"

func hasPrefix(name string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

func isGame(assembly string) bool { return strings.HasPrefix(assembly, "assembly_") }

// isPlatform is true of the assemblies of .NET and Unity, which know nothing of the game or a mod.
func isPlatform(assembly string) bool {
	return hasPrefix(assembly+".", "mscorlib.", "netstandard.", "System.", "UnityEngine.", "Unity.")
}

func isLoader(assembly string) bool {
	return slices.Contains([]string{"BepInEx", "BepInEx.Harmony", "BepInEx.Preloader", "0Harmony", "0Harmony20", "HarmonyXInterop",
		"Mono.Cecil", "MonoMod.Utils", "MonoMod.RuntimeDetour"}, assembly)
}

// isStub is true of the assemblies that stand in for the game's and the loader's, with a few of their members.
func isStub(a *dotnet.Assembly) bool { return a.Type("VtluaStub") != nil }

// isPublicized reports whether a tool has made all of an assembly's members
// public. A compiler never makes the classes public that it generates.
func isPublicized(a *dotnet.Assembly) bool {
	return slices.ContainsFunc(a.Types(), func(t *dotnet.Type) bool {
		return t.Outer != nil && strings.Contains(t.Name, "/<>") && t.Access() == dotnet.Public
	})
}

// gameVersion reads `CurrentVersion = new GameVersion(0, 221, 10)` from the game's code.
func gameVersion(game *dotnet.Assembly) (version string) {
	class := game.Type("Version")
	if class == nil {
		return ""
	}
	for _, constructor := range class.MethodsNamed(".cctor") {
		var numbers []int64
		for in := range constructor.Instructions {
			switch m := in.Member(); {
			case in.Op == dotnet.LdcI4:
				numbers = append(numbers, in.Operand)
			case in.Op == dotnet.Stsfld && m != nil && strings.Contains(m.Name, "CurrentVersion") && len(numbers) == 3:
				return fmt.Sprintf("%d.%d.%d", numbers[0], numbers[1], numbers[2])
			case in.Op != dotnet.Newobj:
				numbers = nil
			}
		}
	}
	return ""
}
