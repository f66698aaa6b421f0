//go:build !windows

package main

import "testing"

func TestWatchBuildsASavedSourceAndRunsNoTestOnAFailedBuild(t *testing.T) {
	builds := func(name string) string { return "copy $MARKER/builds/" + name + "/Marker.dll bin/Marker.dll" }
	w := startWatch(t, map[string]string{"vtlua.lua": buildable["vtlua.lua"], "a_spec.lua": buildable["a_spec.lua"], "Mod.cs": builds("parent")}, "", "--build")
	w.next("FAILED")
	w.save("Mod.cs", builds("candidate"))
	w.next("bin/Marker.dll changed", "PASSED")

	w.save("Mod.cs", "fail error CS1002")
	w.expect("error CS1002")
	w.expect("until the mod builds")
	w.send("a")
	w.expect("no test runs until the mod builds")
	w.wantBoots(2)

	w.save("Mod.cs", "copy $MARKER/builds/parent/Marker.dll bin/Marker.dll\n"+builds("candidate"))
	w.next("PASSED")
	w.save("Mod.cs", "fail error CS0103")
	w.expect("until the mod builds")
	w.end("q", 1)
}
