package game

import (
	"cmp"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

const maxResult = 262144

// The roles that an extension command can need.
const (
	anyRole    = ""
	serverRole = "Server"
	clientRole = "Client"
)

type extension struct {
	path, usage          string
	role                 string
	readOnly, needsWorld bool
	run                  func(*call)
}

// owner is a registration of extension commands.
type owner struct {
	version, instance string
	commands          map[string]extension
}

func (r *registry) addExtension(version string, e extension) {
	id, name, _ := strings.Cut(e.path, "/")
	if r.owners[id] == nil {
		r.owners[id] = &owner{version, fmt.Sprintf("%016x%016x", rand.Uint64(), rand.Uint64()), map[string]extension{}}
	}
	r.owners[id].commands[name] = e
}

// Capabilities lists ValheimCLI's extension commands as its manifest does: owner, command, result version.
func Capabilities() map[string]map[string]int {
	all := map[string]map[string]int{}
	for _, e := range cliExtensions() {
		id, name, _ := strings.Cut(e.path, "/")
		if all[id] == nil {
			all[id] = map[string]int{}
		}
		all[id][name] = 1
	}
	return all
}

func listExtensions(c *call) {
	list := []data{}
	for _, id := range slices.Sorted(maps.Keys(c.owners)) {
		o, commands := c.owners[id], []data{}
		for _, name := range slices.Sorted(maps.Keys(o.commands)) {
			e := o.commands[name]
			commands = append(commands, data{
				"name": name, "help": strings.TrimSpace(name + " " + e.usage), "readOnly": e.readOnly,
				"role": cmp.Or(e.role, "Any"), "needsWorld": e.needsWorld, "resultVersion": 1,
			})
		}
		list = append(list, data{"id": id, "version": o.version, "instance": o.instance, "closing": false, "cleanupError": "", "commands": commands})
	}
	text, _ := encode(data{"apiVersion": 1, "extensions": list})
	c.print("EXTENSIONS %s\nOK: EXTENSIONS", text)
}

func invokeExtension(c *call) {
	if len(c.args) == 0 {
		c.print("ERROR: code=usage message=cli_extension <extension-id/command> [arguments]")
		return
	}
	id, name, _ := strings.Cut(c.args[0], "/")
	if o := c.owners[id]; o == nil || o.commands[name].run == nil {
		c.fail("no_extension_command", "No active command: "+c.args[0])
		return
	}
	e := c.owners[id].commands[name]
	c.owner, c.name, c.usage, c.args = id, name, e.usage, c.args[1:]
	start := func() {
		if problem := c.precondition(e); problem != "" {
			c.fail("extension_precondition", problem)
		} else if c.require(len(c.args) >= strings.Count(e.usage, "<")) {
			e.run(c)
		}
	}
	if e.readOnly {
		c.step = func() bool { c.step = nil; start(); return c.step == nil }
	} else {
		c.gated(start)
	}
}

func (g *game) precondition(e extension) string {
	switch {
	case e.needsWorld && g.world == nil:
		return "A loaded world is required."
	case e.role == serverRole && !g.isServer():
		return "Server role required."
	case e.role == clientRole && (g.dedicated || !g.networked()):
		return "Client role required."
	case !e.readOnly && !g.devcommands:
		return "Enable devcommands for mutating extension commands."
	case !e.readOnly && g.joined() && !g.allowOnServerClients():
		return "Client mutation requires AllowOnServerClients on this test client."
	}
	return ""
}

func (c *call) result(code, message string, fields data) bool {
	envelope := struct {
		SchemaVersion int    `json:"schemaVersion"`
		OK            bool   `json:"ok"`
		Extension     string `json:"extension"`
		Instance      string `json:"instance"`
		Code          string `json:"code"`
		Message       string `json:"message"`
		Data          data   `json:"data"`
	}{1, code == "", c.owner, "", code, message, fields}
	if o := c.owners[c.owner]; o != nil {
		envelope.Instance = o.instance
	}
	text, err := encode(envelope)
	if err != nil || len(text) > maxResult {
		c.print("ERROR: code=result_serialization message=Extension returned unsupported or excessive data.")
		return false
	}
	c.print("EXTENSION_RESULT %s", text)
	return true
}

// succeed answers with an observation, which is complete unless it says otherwise.
func (c *call) succeed(source string, fields data) {
	all := data{"source": source, "complete": true}
	maps.Copy(all, fields)
	if c.result("", "Completed", all) {
		c.print("OK: EXTENSION")
	}
}

func (c *call) fail(code, message string) {
	if c.result(code, message, data{}) {
		c.print("ERROR: code=%s message=Extension failed; see structured result.", code)
	}
}
