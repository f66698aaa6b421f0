//go:build !windows

package main

import (
	"archive/zip"
	"errors"
	"os"
	"strings"
	"testing"

	"vtlua/internal/fixture"
)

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

func TestWatchWaitsForAWholeZip(t *testing.T) {
	zipOf := func(build string) string {
		var packed strings.Builder
		w := zip.NewWriter(&packed)
		fixture.Must(t, errors.Join(w.AddFS(os.DirFS(inRepo("examples/marker/builds/"+build))), w.Close()))
		return packed.String()
	}
	w := startWatch(t, map[string]string{"vtlua.lua": strings.Replace(buildable["vtlua.lua"], "bin/Marker.dll", "Marker.zip", 1),
		"a_spec.lua": buildable["a_spec.lua"], "Marker.zip": zipOf("parent")}, "")
	w.next("FAILED")
	w.save("Marker.zip", zipOf("candidate")[:500])
	w.expect("Marker.zip is not completely written")
	w.save("Marker.zip", zipOf("candidate"))
	w.next("Marker.zip changed", "PASSED")
	w.end("q", 0)
}
