package scaffold

import (
	"path/filepath"
	"slices"
	"strings"

	"vtlua/host/base/decode"
	"vtlua/host/base/files"
	"vtlua/host/build"
)

// buildCommand is what builds a DLL, or nil if no .csproj does.
func (r *repository) buildCommand(built dll) []string {
	projects := slices.DeleteFunc(slices.Clone(r.projectFiles), func(file string) bool { return !strings.EqualFold(build.AssemblyName(file), built.Name) })
	if len(projects) == 0 {
		return nil
	}
	file := projects[max(0, slices.IndexFunc(projects, func(file string) bool { return files.Inside(inFolder(r.dir, built.path), filepath.Dir(file)) }))]
	// Only a solution sets $(SolutionDir), by which many mods' projects find their settings and scripts.
	if text, _ := decode.TextFile(file); strings.Contains(string(text), "$(SolutionDir)") {
		for _, solution := range r.solutions {
			if text, _ := decode.TextFile(solution); strings.Contains(string(text), filepath.Base(file)) {
				file = solution
				break
			}
		}
	}
	relative, _ := files.Below(file, r.dir)
	configuration := "Release"
	if built.under("debug") {
		configuration = "Debug"
	}
	return []string{"dotnet", "build", filepath.ToSlash(relative), "-c", configuration}
}
