package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"vtlua/internal/fixture"
	"vtlua/internal/modpack"
)

// These commands are for the scripts:
//
//	zip FILE DIR   pack the folder's contents
//	modpack DIR N  make a profile of the packages Team-M0000 and so on, whose plugins are
//	               test.m0000 and so on, and whose manifests need each other by a fixed seed
func init() {
	scriptCommands["zip"] = func(ts *testscript.TestScript, _ bool, args []string) {
		var packed bytes.Buffer
		w, file := zip.NewWriter(&packed), ts.MkAbs(args[0])
		ts.Check(errors.Join(w.AddFS(os.DirFS(ts.MkAbs(args[1]))), w.Close(), os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, packed.Bytes(), 0o666)))
	}
	scriptCommands["modpack"] = func(ts *testscript.TestScript, _ bool, args []string) {
		size, err := strconv.Atoi(args[1])
		ts.Check(err)
		plain, profile := ts.ReadFile(inRepo("testdata/dll/Plain.dll")), fixture.Files{}
		for mod, needs := range modpack.Needs(rand.New(rand.NewPCG(1, 1)), size) {
			name, dependencies := fmt.Sprintf("M%04d", mod), []string{`"denikson-BepInExPack_Valheim-5.4.2202"`}
			for _, needed := range needs {
				dependencies = append(dependencies, fmt.Sprintf(`"Team-M%04d-1.0.0"`, needed))
			}
			// The names have the length of those that they replace.
			dir := "BepInEx/plugins/Team-" + name + "/"
			profile[dir+name+".dll"] = strings.NewReplacer("test.plain", "test."+strings.ToLower(name), "Plain", name).Replace(plain)
			profile[dir+"manifest.json"] = fmt.Sprintf(`{"name": %q, "version_number": "1.0.0", "dependencies": [%s]}`, name, strings.Join(dependencies, ", "))
		}
		fixture.Write(ts.Value("test").(testing.TB), ts.MkAbs(args[0]), profile)
	}
}
