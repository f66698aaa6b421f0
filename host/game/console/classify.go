package console

import (
	"context"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/base/secret"
)

// command is a request once its wrappers are taken off.
type command struct {
	request
	name       string   // in lower case, as the game's console finds it; or owner/command
	args       []string // the words after the name
	traits     trait
	repeated   bool        // inside cli_until
	extension  bool        // inside cli_extension
	capability *Capability // for an extension command that the game lists
}

func (c command) is(t trait) bool { return c.traits&t != 0 }

// wrappers run the command that starts so many words after them.
var wrappers = map[string]int{"cli_run_trusted": 1, "cli_until": 3}

// parse needs no game. It leaves single spaces between the words: the game's
// console counts an empty word between two spaces, and would find another
// command inside a wrapper than the one that was judged here.
func parse(r request) command {
	c := command{request: r}
	words := strings.Fields(r.text)
	at := 0
	for {
		c.name = strings.ToLower(words[at])
		skip := wrappers[c.name]
		if skip == 0 || at+skip >= len(words) {
			break
		}
		c.repeated = c.repeated || c.name == "cli_until"
		at += skip
	}
	if c.name == "cli_extension" && at+1 < len(words) {
		at++
		c.name, c.extension = words[at], true
	}
	c.args = words[at+1:]
	c.traits = traits()[c.name]
	if c.query {
		c.traits |= readOnly
	}
	if c.repeated {
		c.traits |= cheat
	}
	if c.is(localised) {
		for i := range c.args {
			c.args[i] = withoutSeparator(c.args[i])
		}
	}
	if c.name != "cli_call" { // its quoted arguments keep their spaces
		c.text = strings.Join(words, " ")
	}
	return c
}

// classify decides what a request is, and refuses what must not be sent.
func (a *Actor) classify(ctx context.Context, r request) (command, error) {
	c := parse(r)
	if err := a.permit(c); err != nil {
		return c, err
	}
	if c.name == "cli_start_host_world" { // also when a script sends it
		c.text, c.password = c.text+" --password "+secret.Mask, a.Password()
	}
	if c.extension {
		var err error
		if c.capability, err = a.capability(ctx, c.name); err != nil {
			return c, err
		}
		if c.capability != nil && c.capability.ReadOnly && !notPolled[c.name] {
			c.traits |= readOnly
		}
	} else if slices.Contains(a.readOnly, c.name) {
		c.traits |= readOnly
	}
	if c.is(enters | leaves) {
		c.traits &^= readOnly
	}
	switch {
	case c.is(readOnly):
	case c.repeated:
		return c, fault.New(fault.Refused, "cli_until would repeat %s, and a mutation is sent at most once", c.name).
			WithFix("send it once, then wait for its effect with vt.eventually")
	case Polling(ctx):
		return c, fault.New(fault.Refused, "%s may change the game, so vt.eventually must not repeat it", c.name).
			WithFix("send it once before vt.eventually; if it only reads, list it under read_only in vtlua.lua")
	}
	return c, a.permitCheat(ctx, c)
}

// DeclareReadOnly adds a mod's own queries to the commands that may be polled.
func (a *Actor) DeclareReadOnly(names []string) {
	for _, name := range names {
		a.readOnly = append(a.readOnly, strings.ToLower(name))
	}
}

// CheckReadOnly refuses a name that a project cannot declare read-only: the
// game's and the plugin's own commands are classified here.
func CheckReadOnly(name string) error {
	lower := strings.ToLower(name)
	switch _, err := token(name); {
	case err != nil:
		return err
	case strings.Contains(name, "/"):
		return fault.New(fault.Invalid, "%s is an extension command, which says itself whether it is read-only", name).WithFix("remove it")
	case traits()[lower]&readOnly == 0 && (strings.HasPrefix(lower, "cli_") || traits()[lower] != 0 || lower == "devcommands" || refuse(lower) != nil):
		return fault.New(fault.Invalid, "%s is not one of the mod's own queries, and it can change the game", name).WithFix("remove it")
	}
	return nil
}

func refuse(name string) error {
	for _, f := range forbidden {
		if strings.Contains(" "+f.names+" ", " "+name+" ") {
			return fault.New(fault.Refused, "%s is never sent: it %s", name, f.because).WithFix("%s", f.fix)
		}
	}
	return nil
}

func (a *Actor) permit(c command) error {
	if err := refuse(c.name); err != nil && !c.own {
		return err
	}
	arg := func(i int) string { return strings.Join(c.args[min(i, len(c.args)):min(i+1, len(c.args))], "") }
	passwordOption := slices.ContainsFunc(c.args, func(word string) bool { return strings.HasPrefix(strings.ToLower(word), "--password") })
	character, named := arg(0), c.name == "cli_select_character"
	if c.name == "valheim.session/join" {
		character, named = arg(1), len(c.args) > 1
	}
	switch {
	case !c.extension && strings.Contains(c.name, "/"):
		return fault.New(fault.Invalid, "%s is no console command", c.name).
			WithFix("call :invoke or :observe for an extension command, and write a console command without a slash")
	case c.is(hasPassword) && len(c.args) > 1 && c.password == "" || c.is(hosts) && (passwordOption || len(c.args) > 1 && !strings.HasPrefix(arg(1), "--")):
		return fault.New(fault.Refused, "%s is never sent with a password: the game logs every command", c.name).
			WithFix("name an environment variable in the plan's password_variable, and call client:join")
	case (named || c.is(enters)) && a.opts.Character == "":
		return fault.New(fault.Refused, "%s is never sent to this %s: no plan names a disposable character for it", c.name, a.opts.Name).
			WithFix("enter the world in the game's own menu")
	case named && !strings.EqualFold(character, a.opts.Character):
		return fault.New(fault.Refused, "only the plan's character %s may be played, not %q", a.opts.Character, character)
	case c.is(hosts) && (a.opts.Hosts == "" || arg(0) != a.opts.Hosts):
		return fault.New(fault.Refused, "the world %q is not this run's, and hosting would create or change it among the user's own", arg(0)).
			WithFix("name the world in the plan's host_world, and call client:host()")
	case c.is(hosts) && strings.Contains(strings.ToLower(c.text), " --public true"):
		return fault.New(fault.Refused, "a test world is never listed in public").WithFix("leave out --public, or call client:host()")
	}
	return nil
}
