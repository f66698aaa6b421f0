package project

import (
	"os"
	"strings"

	"vtlua/host/base/fault"
)

// LuaFolders are the folders of lua_path, in which require also looks.
func (p *Project) LuaFolders() (folders []string) {
	for _, entry := range p.LuaPath {
		folders = append(folders, entry.Path.In(p.Dir))
	}
	return folders
}

func (p *Project) checkLuaPath() (found fault.Problems) {
	for _, entry := range p.LuaPath {
		fix := `list folders, as in lua_path = { "../test-helpers" }; if it is a git submodule, run git submodule update --init`
		if strings.ContainsAny(string(entry.Path), "?;") {
			fix = `list plain folders, without ?.lua, as in lua_path = { "../test-helpers", "lib" }`
		}
		info, err := os.Stat(entry.Path.In(p.Dir))
		found.Refuse(err != nil || !info.IsDir(), "lua_path"+entry.label, "there is no folder "+string(entry.Path), fix)
		found.Refuse(entry.As != "", "lua_path"+entry.label, "has a name", `list plain folders, as in lua_path = { "../test-helpers" }`)
	}
	return found
}
