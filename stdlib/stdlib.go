// Package stdlib embeds the LuaLS definitions of every module, which give
// editors completion and are the source of the reference and of help().
package stdlib

import (
	"embed"
	"io/fs"
)

//go:embed definitions
var files embed.FS

// Definitions holds one ---@meta file for each module.
func Definitions() fs.FS {
	definitions, err := fs.Sub(files, "definitions")
	if err != nil {
		panic(err) // only for a malformed name
	}
	return definitions
}
