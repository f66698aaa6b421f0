package main

import (
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"vtlua/internal/fixture"
)

//go:embed Resolve.cs
var resolveSource string

// Where Debian keeps Mono's class libraries and Mono.Cecil.
const (
	monoLibraries = "/usr/lib/mono/4.5"
	cecilLibrary  = "/usr/lib/mono/gac/Mono.Cecil/0.11.0.0__0738eb9f132ed756/Mono.Cecil.dll"
)

// compatRows takes real mods and a real game if the tests' variables name them.
func compatRows(b *bench) ([]row, error) {
	r := b.rig("")
	mods, managed := os.Getenv(fixture.ModsVariable), os.Getenv(fixture.ManagedVariable)
	if mods == "" || managed == "" {
		mods, managed = r.writeModsAndGame()
	}
	r.write("Resolve.cs", resolveSource)
	r.run("mcs", "-optimize+", "-warnaserror", "-r:"+cecilLibrary, "Resolve.cs")
	for i := range 10 {
		r.fail(os.CopyFS(filepath.Join(r.project, "ten", fmt.Sprint(i)), os.DirFS(mods)))
	}
	r.run("mono", "Resolve.exe", mods, managed)
	r.findsErrors = true
	took := medians(9, r.timed(b.binary, "compat", mods, "--against", managed), r.timed("mono", "Resolve.exe", mods, managed),
		r.timed(b.binary, "compat", "ten", "--against", managed))
	peak := r.peakMB("compat", mods, "--against", managed)
	return []row{
		versus("Checking a pack of mods against a `Managed` folder", took[0], took[1], "Mono.Cecil, resolving only the references",
			"2x, under 100 MB", took[1] >= 2*took[0] && peak < 100).withPeak(peak),
		scaled("`compat`, a pack of mods", took[0], took[2]),
	}, r.close()
}

// writeModsAndGame makes a game and 44 mods of about the usual sizes, and returns their folders.
func (r *rig) writeModsAndGame() (mods, managed string) {
	var game, mod strings.Builder
	for class := range 1000 {
		fmt.Fprintf(&game, "public class Thing%d {\n", class)
		for i := range 12 {
			fmt.Fprintf(&game, "public int m_part%d; public string Act%[1]d(Thing%d with, float amount) { return \"\" + m_part%[1]d + amount; }\n", i, class/2)
		}
		game.WriteString("}\n")
	}
	for class := range 60 {
		fmt.Fprintf(&mod, "[HarmonyLib.HarmonyPatch(typeof(Thing%d), \"Act1\")] static class Patch%d {\n", 16*class, class)
		for i, name := range []string{"Prefix", "Postfix", "Third", "Fourth", "Fifth", "Sixth"} {
			fmt.Fprintf(&mod, "static void %s(Thing%d __instance, float amount) { var all = new System.Collections.Generic.List<Thing%[2]d> { __instance };\n"+
				"foreach (var one in all) System.Console.WriteLine(one.Act%d(null, amount + one.m_part%[3]d).Trim()); }\n", name, 16*class, i)
		}
		mod.WriteString("}\n")
	}
	harmony, err := filepath.Abs("tools/dlls/stubs/Harmony.cs")
	r.fail(err)
	r.write("managed/Game.cs", game.String())
	r.write("Mod00.cs", mod.String())
	r.run("mcs", "-target:library", "-out:managed/assembly_valheim.dll", "managed/Game.cs")
	r.run("mcs", "-target:library", "-out:managed/0Harmony.dll", harmony)
	r.run("mcs", "-target:library", "-r:managed/assembly_valheim.dll,managed/0Harmony.dll", "Mod00.cs")
	for _, name := range []string{"mscorlib", "System", "System.Core", "System.Xml", "System.Data", "System.Drawing", "System.Runtime.Serialization"} {
		r.write("managed/"+name+".dll", r.read(filepath.Join(monoLibraries, name+".dll")))
	}
	built := r.read(filepath.Join(r.project, "Mod00.dll"))
	for i := range 44 {
		name := fmt.Sprintf("Mod%02d", i) // of the same length, which leaves the metadata's offsets as they are
		r.write("mods/"+name+".dll", strings.ReplaceAll(built, "Mod00", name))
	}
	return filepath.Join(r.project, "mods"), filepath.Join(r.project, "managed")
}

func (r *rig) read(path string) string {
	content, err := os.ReadFile(path)
	r.fail(err)
	return string(content)
}
