package dotnet

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"vtlua/host/base/fault"
	"vtlua/internal/fixture"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(name string) []byte { return must(os.ReadFile(filepath.Join("../../../testdata/dll", name))) }

func parse(dll []byte) (*Assembly, error) { return Parse(bytes.NewReader(dll), int64(len(dll))) }

func equal(t *testing.T, got, want any) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func TestFourByteIndexes(t *testing.T) {
	a := must(parse(must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(load("Large.dll.gz"))))))))
	// Names, blobs, a coded index and a plain one are all wide.
	equal(t, a.offsets[typeDef][:5], []int{0, 4, 8, 12, 16})
	equal(t, a.offsets[methodDef][4:7], []int{12, 16, 20})
	equal(t, len(a.Types()), 129*128+4)
	equal(t, a.Err(), nil)
}

func TestMembersAreGivenAsDeclared(t *testing.T) {
	a := must(parse(load("compat/new/assembly_valheim.dll")))
	oven := a.Type("Oven")
	equal(t, []any{oven.Base().Name, oven.Access(), a.Type("Hidden").Access(), a.Type("Door/Hinge").Outer.Name}, []any{"Building", Public, Internal, "Door"})
	anyone := oven.FieldsNamed("Anyone")[0]
	equal(t, []any{anyone.Type().Name, anyone.Literal(), anyone.Constant()}, []any{"System.Int64", true, int64(0)})
	quiet := oven.MethodsNamed("Fuel")[0].Parameters()[1]
	equal(t, []any{quiet.Name, quiet.Type.Name, quiet.Optional, quiet.Default()}, []any{"quiet", "System.Boolean", true, false})
	take := oven.MethodsNamed("Take")[0]
	list := take.Signature().Parameters[0]
	equal(t, []any{take.TypeParameters(), list.Assembly, list.Name, list.Arguments[0].Kind},
		[]any{[]string{"T"}, "mscorlib", "System.Collections.Generic.List`1", MethodParameter})
	width := oven.Properties()[len(oven.Properties())-1]
	equal(t, []any{width.Name, width.Getter.Name, width.Setter == nil}, []any{"Width", "get_Width", true})
	base := a.Type("BookShelf").Base()
	equal(t, a.Type(base.Name).FieldsNamed("m_top")[0].Type().With(base.Arguments).Name, "System.String")
	equal(t, a.ForwardedTo("Utils.Forwarded"), "assembly_utils")
	equal(t, a.Err(), nil)
}

func TestTypeNamesAreReadAsReflectionWritesThem(t *testing.T) {
	a := must(parse(load("compat/new/assembly_valheim.dll")))
	parts := func(text string) (all []string) {
		if parsed := a.ParseTypeName(text); parsed != nil {
			for part := range parsed.Parts {
				all = append(all, fmt.Sprintf("%d %s %s %d", part.Kind, part.Assembly, part.Name, part.Rank))
			}
		}
		return all
	}
	equal(t, parts("Door+Hinge"), []string{"0  Door/Hinge 0"})
	equal(t, parts("A.Map`2[[B+C[], b, Version=1.0.0.0],System.Int32][,]&, a, Culture=neutral"),
		[]string{"2   0", "1   2", "0 a A.Map`2 0", "1   0", "0 b B/C 0", "0 mscorlib System.Int32 0"})
	for _, bad := range []string{"", "[", "A[[", "A]", strings.Repeat("A[", 1000), "A" + strings.Repeat("*", 1000)} {
		equal(t, parts(bad), []string(nil))
	}
}

func TestADLLThatChangesBeforeItsCodeIsReadIsRefused(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Mod.dll")
	equal(t, os.WriteFile(path, load("compat/Bakery.dll"), 0o644), nil)
	a := must(Read(path))
	equal(t, os.WriteFile(path, load("compat/Cases.dll"), 0o644), nil)
	a.LoadCode()
	equal(t, strings.Contains(fmt.Sprint(a.Err()), "it changed while it was read"), true)
}

// readAll asks for everything, and counts the instructions.
func readAll(a *Assembly) (instructions int) {
	a.SkipsVerification()
	a.ForwardedTo(a.ModuleID())
	a.Resources()
	for _, t := range a.Types() {
		_, _, _, _, _ = t.Enum(), t.Interfaces(), t.Overrides(), t.TypeParameters(), t.Properties()
		for _, f := range t.Fields() {
			_, _ = f.Type().With(t.Interfaces()), f.Constant()
		}
		for _, m := range t.Methods() {
			_, _, _ = m.Locals(), m.Caught(), m.TypeParameters()
			for _, p := range m.Parameters() {
				_, _ = p.Default(), p.Attributes()
			}
			for in := range m.Instructions {
				if _, _, _ = in.Type(), in.Member(), in.Targets(); in.Op == Ldstr {
					in.Text()
				}
				instructions++
			}
		}
	}
	return instructions
}

func TestEveryRealAssemblyIsReadWhole(t *testing.T) {
	instructions := 0
	for _, dir := range []string{fixture.RealManaged(t), fixture.RealMods(t)} {
		for _, path := range must(filepath.Glob(filepath.Join(dir, "*.dll"))) {
			a := must(Read(path))
			if instructions += readAll(a); a.Err() != nil {
				t.Errorf("%s: %v", path, a.Err())
			}
		}
	}
	equal(t, instructions > 100_000, true)
}

func FuzzReadAll(f *testing.F) {
	for _, name := range []string{"compat/Cases.dll", "compat/Unsafe.dll", "compat/new/assembly_valheim.dll", "Several.dll"} {
		f.Add(load(name), "A`1[[B+C[], b]][,]&, a")
	}
	f.Fuzz(func(t *testing.T, dll []byte, name string) {
		a, err := parse(dll)
		if err == nil {
			readAll(a)
			a.ParseTypeName(name)
			for _, t := range a.Types() {
				for _, attribute := range t.Attributes() {
					attribute.Arguments()
				}
			}
			err = a.Err()
		}
		if err != nil && !fault.Is(err, fault.Invalid) {
			t.Fatal(err)
		}
	})
}
