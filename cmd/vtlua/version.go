package main

import (
	"fmt"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/alecthomas/kong"

	"vtlua/host/base/digest"
)

// version is set by the release build.
var version string

// buildVersion names the build in the evidence.
func buildVersion() string {
	info, _ := debug.ReadBuildInfo()
	if name := versionOf(version, info); name != "" {
		return name
	}
	// With -buildvcs=false, or from a source archive, only the file's time tells builds apart.
	path, _ := os.Executable() // Stat refuses ""
	if file, err := os.Stat(path); err == nil {
		return "devel-" + file.ModTime().UTC().Format("20060102T150405Z")
	}
	return "devel"
}

// versionOf is the release, else the module's version, else the commit, else "".
func versionOf(release string, info *debug.BuildInfo) string {
	if release != "" || info == nil {
		return release
	}
	if module := info.Main.Version; module != "" && module != "(devel)" {
		return module
	}
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	if settings["vcs.revision"] == "" {
		return ""
	}
	return fmt.Sprintf("devel-%.12s", settings["vcs.revision"]) + map[string]string{"true": "+dirty"}[settings["vcs.modified"]]
}

// versionFlag also prints the binary's hash, which would slow the start of a run.
type versionFlag bool

// BeforeReset is kong's hook for a flag that ends the parsing.
func (versionFlag) BeforeReset(k *kong.Kong) error {
	details := runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
	path, _ := os.Executable() // Both refuses ""
	if hashes, err := digest.Both(path); err == nil {
		details += ", sha256 " + hashes.SHA256[:12]
	}
	fmt.Fprintf(k.Stdout, "vtlua %s (%s)\n", buildVersion(), details)
	k.Exit(0)
	return nil
}
