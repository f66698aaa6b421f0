package clr

import (
	"path/filepath"
	"strings"
	"testing"

	"vtlua/host/formats/dotnet"
	"vtlua/internal/fixture"
)

// A misspelt query would be taken for a mutation, and nobody would notice.
func TestTheGameHasEachQuery(t *testing.T) {
	paths, err := filepath.Glob(filepath.Join(fixture.RealManaged(t), "*.dll"))
	fixture.Must(t, err)
	types := map[string]*dotnet.Type{}
	for _, path := range paths {
		if name := filepath.Base(path); strings.HasPrefix(name, "assembly_") || name == "UnityEngine.CoreModule.dll" {
			assembly, err := dotnet.Read(path)
			fixture.Must(t, err)
			for _, one := range assembly.Types() {
				types[strings.ReplaceAll(one.Name, "/", ".")] = one
			}
		}
	}
	for name, methods := range Queries {
		if strings.HasPrefix(name, "System.") || strings.HasPrefix(name, "BepInEx.") {
			continue
		}
		for method := range strings.FieldsSeq(methods) {
			if method == "new" {
				method = ".ctor"
			}
			if types[name] == nil || len(types[name].MethodsNamed(method)) == 0 {
				t.Errorf("the game has no %s.%s", name, method)
			}
		}
	}
}
