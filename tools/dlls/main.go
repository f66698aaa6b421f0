// Command dlls compiles the repository's small C# DLLs, which are committed so
// that nothing else needs a C# toolchain. It builds each line of dlls.txt with
// Mono's compiler (Debian: mono-mcs):
//
//	go generate ./tools/dlls     # all of them
//	go run ./tools/dlls marker   # those whose path holds "marker"
//
// The stubs folder declares the parts of BepInEx, Harmony, Unity and the game
// that the sources use, under the real names and signatures.
package main

//go:generate go run -C ../.. ./tools/dlls

import (
	"bytes"
	"compress/gzip"
	_ "embed"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"vtlua/bridge"
)

//go:embed dlls.txt
var table string

func main() {
	log.SetFlags(0)
	if err := buildAll(strings.Join(os.Args[1:], " ")); err != nil {
		log.Fatal(err)
	}
}

func buildAll(only string) error {
	scratch, err := os.MkdirTemp("", "dlls")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if err := os.WriteFile(filepath.Join(scratch, "Large.cs"), largeSource(), 0o644); err != nil {
		return err
	}
	// A test finds the hash in the DLL, and so knows that it is built from this source.
	hash, err := bridge.SourceHash(os.DirFS("bridge/src"))
	if err == nil {
		err = os.WriteFile(filepath.Join(scratch, "BridgeSourceHash.cs"), fmt.Appendf(nil, `[assembly: System.Reflection.AssemblyDescription("source %s")]`, hash), 0o644)
	}
	if err != nil {
		return err
	}
	var stubs []string
	for line := range strings.Lines(table) {
		words := strings.Fields(line)
		if len(words) == 0 || strings.HasPrefix(words[0], "#") {
			continue
		}
		for i := range words {
			words[i] = os.Expand(words[i], func(string) string { return scratch })
		}
		output, arguments := words[0], words[1:]
		stub := filepath.Dir(output) == scratch
		if !stub && !strings.Contains(output, only) {
			continue
		}
		if arguments, err = addReferences(arguments, scratch); err != nil {
			return err
		}
		for _, stub := range stubs {
			if !slices.ContainsFunc(arguments, func(word string) bool { return filepath.Base(word) == filepath.Base(stub) }) {
				arguments = append(arguments, stub)
			}
		}
		if err := build(output, arguments, filepath.Join(scratch, "out")); err != nil {
			return fmt.Errorf("%s: %w", output, err)
		}
		if stub {
			stubs = append(stubs, "-r:"+output)
		}
	}
	return nil
}

// addReferences turns each -uses:NAME into an assembly of that name, and a source
// that uses it: the compiler drops a reference that nothing uses.
func addReferences(words []string, scratch string) (arguments []string, _ error) {
	for i, word := range words {
		name, uses := strings.CutPrefix(word, "-uses:")
		if !uses {
			arguments = append(arguments, word)
			continue
		}
		base := filepath.Join(scratch, name)
		if err := errors.Join(
			os.WriteFile(base+".cs", fmt.Appendf(nil, "public class Used%d {}", i), 0o644),
			os.WriteFile(base+".user.cs", fmt.Appendf(nil, "class User%d : Used%[1]d {}", i), 0o644),
			build(base+".dll", []string{base + ".cs"}, filepath.Join(scratch, "out")),
		); err != nil {
			return nil, err
		}
		arguments = append(arguments, "-r:"+base+".dll", base+".user.cs")
	}
	return arguments, nil
}

// build compiles one DLL. The compiler names the assembly after the file.
func build(output string, arguments []string, scratch string) error {
	name, zipped := strings.CutSuffix(filepath.Base(output), ".gz")
	compiled := filepath.Join(scratch, name)
	for _, dir := range []string{scratch, filepath.Dir(output)} {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
	}
	flags := []string{"-target:library", "-optimize+", "-deterministic", "-codepage:utf8", "-nowarn:436", "-out:" + compiled}
	mcs := exec.Command("mcs", append(flags, arguments...)...)
	mcs.Stdout, mcs.Stderr = os.Stdout, os.Stderr
	if err := mcs.Run(); err != nil {
		return err
	}
	dll, err := os.ReadFile(compiled)
	if err != nil {
		return err
	}
	if zipped {
		var packed bytes.Buffer
		w, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
		_, _ = w.Write(dll) // a bytes.Buffer takes every write
		w.Close()
		dll = packed.Bytes()
	}
	return os.WriteFile(output, dll, 0o644)
}

// largeSource is a plugin with enough types, parameters, names and constants to
// widen the metadata's indexes from 2 bytes to 4.
func largeSource() []byte {
	var b bytes.Buffer
	for space := range 129 {
		fmt.Fprintf(&b, "namespace N%d%s {", space, strings.Repeat("x", 500))
		for i := range 128 {
			fmt.Fprintf(&b, " interface I%d {}", i)
		}
		b.WriteString(" }\n")
	}
	var parameters []string
	for i := range 256 {
		parameters = append(parameters, fmt.Sprint("int p", i))
	}
	b.WriteString("interface Wide {\n")
	for i := range 257 {
		fmt.Fprintf(&b, "void M%d(%s);\n", i, strings.Join(parameters, ","))
	}
	fmt.Fprintf(&b, `}
[BepInEx.BepInDependency("test.library", "1.0.0")]
public abstract class Base : BepInEx.BaseUnityPlugin { public const string Text = %q; }
[BepInEx.BepInPlugin("test.large", "Large", "1.0.0")]
public class Large : Base {}
public static class Version { public const uint c_networkVersion = 77; }
`, strings.Repeat("y", 40000))
	return b.Bytes()
}
