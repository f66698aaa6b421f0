// Package scaffold gives a mod's repository what a project needs: it finds the
// built DLL among the copies that a build leaves, and writes vtlua.lua, a first
// test, the editor's settings and the ignore line. It replaces no file of the
// author's, so it can run again.
package scaffold

import (
	"bytes"
	"context"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
)

//go:embed templates
var templates embed.FS

const (
	firstTest  = "tests/mod_spec.lua"
	ignoreFile = ".gitignore"
	ignoreLine = ".vtlua/"
)

// Options describe one scaffolding.
type Options struct {
	Dir         string
	Hint        string // as for FindMod
	HasTests    bool
	Definitions fs.FS
	Say         func(line string) // of each file, and of what is left to do
}

// Write writes whatever is missing. If it finds no mod, it writes nothing.
func Write(ctx context.Context, o Options) error {
	for _, step := range []func(context.Context) error{o.project, o.test, o.editor, o.ignore} {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (o Options) say(verb, format string, args ...any) {
	o.Say(fmt.Sprintf("%-6s %s", verb, fmt.Sprintf(format, args...)))
}

func (o Options) has(name string) bool {
	_, err := os.Lstat(filepath.Join(o.Dir, name))
	return err == nil
}

func (o Options) project(ctx context.Context) error {
	if o.has(project.FileName) {
		if o.say("kept", project.FileName); o.Hint != "" {
			o.say("todo", "to test %s, set it as mod in %s", o.Hint, project.FileName)
		}
		return nil
	}
	mod, err := FindMod(ctx, o.Dir, o.Hint)
	if err != nil {
		return err
	}
	o.say("found", "%s in %s", mod.Name, mod.Path)
	for _, path := range mod.Plugins {
		o.say("found", "%s, which it needs", path)
	}
	for _, path := range mod.Assets {
		o.say("found", "%s, which it may read", path)
	}
	for _, name := range mod.Packages {
		o.say("todo", "its manifest.json needs %s: install that in a mod manager and pass --profile NAME, or put its DLL in its place in %s", name, project.FileName)
	}
	if mod.Newer != "" {
		o.say("note", "%s is newer; set it as mod if that is the build to test", mod.Newer)
	}
	for _, missing := range mod.Missing {
		o.say("todo", "it needs %s: add that DLL, or its Thunderstore package, to plugins in %s", missing, project.FileName)
	}
	return o.create(project.FileName, "project.tmpl", mod)
}

func (o Options) test(context.Context) error {
	if o.HasTests || o.has(firstTest) {
		o.say("kept", "your tests")
		return nil
	}
	return o.create(firstTest, "test.tmpl", nil)
}

func (o Options) editor(context.Context) error {
	if i := slices.IndexFunc(editorFiles, o.has); i < 0 {
		if err := o.create(editorFiles[0], "luarc.tmpl", definitionsDir); err != nil {
			return err
		}
	} else if o.say("kept", "%s", editorFiles[i]); !wantsDefinitions(o.Dir) {
		o.say("todo", "for completion, add %q to workspace.library in %s", definitionsDir, editorFiles[i])
	}
	wrote, err := writeDefinitions(o.Dir, o.Definitions)
	if err == nil {
		o.say(map[bool]string{true: "wrote", false: "kept"}[wrote], "%s/", definitionsDir)
	}
	return err
}

// create writes a file that must not exist.
func (o Options) create(name, from string, data any) error {
	var text bytes.Buffer
	t := template.Must(template.New(from).Funcs(template.FuncMap{"lua": luaString}).ParseFS(templates, "templates/"+from))
	path := filepath.Join(o.Dir, name)
	err := errors.Join(t.Execute(&text, data), os.MkdirAll(filepath.Dir(path), 0o777))
	if err == nil {
		err = writeFile(path, os.O_EXCL, text.Bytes())
	}
	if err != nil {
		return cannotWrite(name, err)
	}
	o.say("wrote", "%s", name)
	return nil
}

func writeFile(path string, flag int, text []byte) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flag, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	if err = errors.Join(err, file.Close()); err != nil && flag == os.O_EXCL {
		_ = os.Remove(path) // the next run would keep half a file
	}
	return err
}

func cannotWrite(name string, err error) error {
	return fault.At(name, fault.New(fault.Refused, "cannot be written: %w", err).WithFix("correct that, and run vtlua init again"))
}

func luaString(text string) string {
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			quoted = append(quoted, '\\', b)
		case b < ' ':
			quoted = fmt.Appendf(quoted, `\%03d`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}

// ignore appends the line, with the line ends that the file has.
func (o Options) ignore(context.Context) error {
	path := filepath.Join(o.Dir, ignoreFile)
	raw, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return cannotWrite(ignoreFile, err)
	}
	if bytes.IndexByte(raw, 0) >= 0 { // PowerShell's >
		o.say("todo", "%s is UTF-16, which Git cannot read: save it as UTF-8, and add the line %s", ignoreFile, ignoreLine)
		return nil
	}
	text := bytes.TrimPrefix(raw, []byte("\uFEFF"))
	for line := range strings.Lines(string(text)) {
		if slices.Contains([]string{".vtlua", ".vtlua/", ".vtlua/*", ".vtlua/**"}, strings.TrimPrefix(strings.TrimPrefix(strings.TrimSpace(line), "**"), "/")) {
			o.say("kept", ignoreFile)
			return nil
		}
	}
	end := "\n"
	if bytes.Contains(raw, []byte("\r\n")) {
		end = "\r\n"
	}
	addition := ignoreLine + end
	if len(text) > 0 && text[len(text)-1] != '\n' {
		addition = end + addition
	}
	if err := writeFile(path, os.O_APPEND, []byte(addition)); err != nil {
		return cannotWrite(ignoreFile, err)
	}
	o.say("added", "%s to %s", ignoreLine, ignoreFile)
	return nil
}
