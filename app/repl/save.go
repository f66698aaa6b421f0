package repl

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/parse"

	"vtlua/host/base/fault"
	"vtlua/host/config/project"
	"vtlua/host/config/spec"
	"vtlua/host/session"
)

// mostLocals leaves room for temporaries below Lua's limit for one function.
const mostLocals = 100

func (p *prompt) save(path string) error {
	if path == "" {
		return fault.New(fault.Invalid, ":save needs a file's name").WithFix("write :save tests/first_spec.lua")
	}
	text, count, needsProject := p.script(strings.TrimSuffix(strings.TrimSuffix(filepath.Base(path), ".lua"), "_spec"))
	if count == 0 {
		return fault.New(fault.Invalid, "there is nothing to save: no input has succeeded yet")
	}
	if _, err := p.vm.LoadString(path, text); err != nil {
		return fault.New(fault.Failed, "the inputs do not fit into one test: %v", err)
	}
	err := os.MkdirAll(filepath.Dir(path), 0o777)
	var file *os.File
	if err == nil {
		file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	}
	if errors.Is(err, fs.ErrExist) {
		return fault.At(path, fault.New(fault.Refused, "exists, and :save overwrites nothing").WithFix("give another name"))
	} else if err != nil {
		return fault.From(err)
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return fault.From(errors.Join(err, os.Remove(path)))
	}
	p.say("saved as a test, which `vtlua test %s` runs", path)
	if needsProject && project.Find(path) == "" {
		p.say("first move it into the project: there is no %s in its folder or above it", project.FileName)
	}
	return nil
}

// script is a test file that does what the inputs did.
func (p *prompt) script(name string) (text string, count int, needsProject bool) {
	var body, head strings.Builder
	mentioned, locals := map[string]bool{}, 0
	for _, in := range p.saved {
		words := tokens(in.source)
		if len(words) > 0 && words[0].text == "help" && in.expression || p.env.Run.Secrets.Contains(in.source) {
			continue
		}
		// At the prompt a local was a global, which earlier inputs could see too.
		source := globalise(in.source, func(names []string) bool {
			locals += len(names)
			return locals > mostLocals || returns(in.source) || slices.ContainsFunc(names, func(name string) bool { return mentioned[name] })
		})
		for _, t := range words {
			if t.kind == parse.TIdent {
				mentioned[t.text] = true
			}
		}
		body.WriteString(indent(p.statement(source, in.expression)))
		count++
	}
	for _, module := range p.env.Modules() {
		if global := globalOf(module); mentioned[global] || global == "session" && p.game() != nil {
			fmt.Fprintf(&head, "local %s = require %q\n", global, module.Name)
		}
	}
	attach := ""
	if s := p.game(); s != nil {
		if p.env.Project != nil {
			_, needsProject = p.env.Project.Sessions[s.Name]
		}
		if needsProject {
			fmt.Fprintf(&head, "local game = session.use(%s)\n", quote(s.Name))
		} else {
			attach = indent(attachment(s, body.String()))
		}
	}
	return fmt.Sprintf("%s\nit(%s, function()\n%s%send)\n", &head, quote(name), attach, &body), count, needsProject
}

// statement makes source one that can stand among others.
func (p *prompt) statement(source string, expression bool) string {
	end := ""
	if strings.Contains(source, "--") {
		end = "\n"
	}
	compiles := func(text string) bool {
		_, err := p.vm.LoadString(chunkName, text)
		return err == nil
	}
	printed := "print(" + strings.TrimRight(source, "; ") + end + ")"
	switch {
	case expression && !compiles(source) && compiles(printed):
		return printed
	case expression && !compiles(source):
		return "print((function() return " + source + end + " end)())"
	case returns(source):
		return "do (function()\n" + indent(source) + "end)() end"
	case strings.HasPrefix(source, "("): // it would call the line before
		return "do " + source + end + " end"
	}
	return source
}

// indent leaves alone the later lines of what may hold a string of several.
func indent(source string) string {
	if !strings.Contains(source, "[[") && !strings.Contains(source, "[=") && !strings.Contains(source, "\\\n") {
		source = strings.ReplaceAll(source, "\n", "\n  ")
	}
	return "  " + source + "\n"
}

// attachment is Lua that attaches to those of the session's games that body may use, as they are pinned now.
func attachment(s *session.Session, body string) string {
	fields := func(m *session.Game, pins spec.Pins) string {
		text := fmt.Sprintf("{\n  mode = \"attach\",\n  port = %d,\n  pins = {\n", m.Process().Port)
		for _, key := range slices.Sorted(maps.Keys(pins)) {
			text += fmt.Sprintf("    [%s] = %s,\n", quote(key), quote(pins[key]))
		}
		return text + "  },\n"
	}
	text := "-- This attaches to the game that the prompt was in. With session.use, vtlua boots one.\nlocal game = {}"
	if uid := s.WorldUID(); uid != "" {
		text += "\ngame.world_uid = " + quote(uid)
	}
	if m := s.Named("server"); m != nil {
		text += "\ngame.server = session.server(" + fields(m, m.Facts.Pins.Plugins().InWorld(m.WorldUID())) + "})"
	}
	clients := s.Clients()
	for i, m := range clients {
		attach := "session.attach(" + fields(m, m.Facts.Pins.Plugins())
		if m.Spec.AllowCheats {
			attach += "  allow_cheats = true,\n"
		}
		attach += "  character = \"Unused\", -- no world is entered\n}, { world_uid = game.world_uid })"
		if i == 0 {
			text += "\ngame.client = " + attach
		}
		if list := fmt.Sprintf("\ngame.clients[%d] = ", i+1); strings.Contains(body, "clients") {
			if i == 0 {
				text, attach = text+"\ngame.clients = {}", "game.client"
			}
			text += list + attach + fmt.Sprintf("\ngame.clients[%s] = game.clients[%d]", quote(m.Name()), i+1)
		}
	}
	if len(clients) > 0 && s.Named("server") == nil && strings.Contains(body, "server") {
		text += "\ngame.server = game.client"
	}
	return text
}
