package console

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/wire"
)

// Capability is one extension command that the game lists.
type Capability struct {
	Name          string `json:"name"` // owner/command, once listed
	Help          string `json:"help"`
	ReadOnly      bool   `json:"readOnly"`
	Role          string `json:"role"`
	ResultVersion int    `json:"resultVersion"`

	owner, instance string
}

// offered is one listing of the extensions. Mods register and drop theirs as
// worlds come and go, so a listing lasts for one state of the game.
type offered struct {
	byName map[string]*Capability
	epoch  int
}

// Capabilities lists the live extension commands afresh, by name.
func (a *Actor) Capabilities(ctx context.Context) ([]string, error) {
	epoch := a.epoch()
	reply, err := a.Try(ctx, "cli_extensions")
	if err != nil {
		return nil, err
	}
	if reply.Code == "unknown_command" {
		return nil, fault.New(fault.Refused, "the %s runs an early ValheimCLI build without extensions", a.opts.Name).WithFix(wire.PluginFix)
	}
	var listing struct {
		APIVersion int
		Extensions []struct {
			ID, Instance string
			Closing      bool
			Commands     []*Capability
		}
	}
	if err := decodeLine(reply, "EXTENSIONS ", &listing); err != nil {
		return nil, err
	}
	if listing.APIVersion != 1 {
		return nil, fault.New(fault.Refused, "the %s's ValheimCLI has extension API %d, and vtlua knows 1", a.opts.Name, listing.APIVersion).WithFix(wire.PluginFix)
	}
	a.offered = offered{map[string]*Capability{}, epoch}
	for _, e := range listing.Extensions {
		for _, c := range e.Commands {
			if c != nil && !e.Closing {
				c.Name, c.owner, c.instance = e.ID+"/"+c.Name, e.ID, e.Instance
				a.offered.byName[c.Name] = c
			}
		}
	}
	return slices.Sorted(maps.Keys(a.offered.byName)), nil
}

// capability finds an extension command; nil when the game has none such.
func (a *Actor) capability(ctx context.Context, name string) (*Capability, error) {
	if a.offered.byName[name] == nil || a.offered.epoch != a.epoch() {
		if _, err := a.Capabilities(ctx); err != nil {
			return nil, err
		}
	}
	return a.offered.byName[name], nil
}

// Require refuses a game that lacks one of the extension commands.
func (a *Actor) Require(ctx context.Context, names ...string) error {
	var problems []error
	for _, name := range names {
		c, err := a.capability(ctx, name)
		switch {
		case err != nil:
			return err
		case c == nil && (strings.HasPrefix(name, "valheim.") || strings.HasPrefix(name, "cli.")):
			problems = append(problems, fault.New(fault.Refused, "the %s's ValheimCLI does not offer %s", a.opts.Name, name).AsMistake().
				WithFix("%s", a.suggest(name, wire.PluginFix)))
		case c == nil:
			problems = append(problems, fault.New(fault.Refused, "the %s does not offer %s", a.opts.Name, name).AsMistake().
				WithFix("%s", a.suggest(name, "check that the mod registers it on this side")))
		case c.ResultVersion != 1:
			problems = append(problems, fault.New(fault.Refused, "the %s offers %s with result version %d, and vtlua knows 1", a.opts.Name, name, c.ResultVersion))
		}
	}
	if len(problems) == 1 {
		return problems[0]
	}
	return errors.Join(problems...)
}

func (a *Actor) suggest(name, otherwise string) string {
	return fault.SuggestOr(name, slices.Collect(maps.Keys(a.offered.byName)), otherwise)
}

// Invoke runs an extension command once and returns its data. A failed result
// is a refusal, whose Code is the result's.
func (a *Actor) Invoke(ctx context.Context, capability string, args ...any) (json.RawMessage, error) {
	if _, err := token(capability); err != nil {
		return nil, err
	}
	if err := a.Require(ctx, capability); err != nil {
		return nil, err
	}
	reply, err := a.Exec(ctx, "cli_extension "+capability, args...)
	if err != nil {
		return nil, err
	}
	if reply.result == nil {
		return nil, fault.New(fault.Refused, "the %s no longer offers %s", a.opts.Name, capability)
	}
	return reply.result.Data, nil
}

// Observe is Invoke for a read-only command whose result must be complete.
func (a *Actor) Observe(ctx context.Context, capability string, args ...any) (json.RawMessage, error) {
	if err := a.Require(ctx, capability); err != nil {
		return nil, err
	}
	if !a.offered.byName[capability].ReadOnly {
		return nil, fault.New(fault.Refused, "%s is not read-only, so it is no observation", capability).WithFix("call :invoke")
	}
	data, err := a.Invoke(ctx, capability, args...)
	if err != nil {
		return nil, err
	}
	var head struct {
		Complete *bool
		Reason   any
	}
	if err := json.Unmarshal(data, &head); err != nil || head.Complete == nil {
		return nil, fault.New(fault.Refused, "%s does not say whether its result is complete, so it is no observation", capability).WithFix("call :invoke")
	}
	if !*head.Complete {
		reason, _ := head.Reason.(string)
		why := strings.TrimSuffix(": "+reason, ": ")
		return nil, fault.New(fault.Incomplete, "the %s's reading of %s is incomplete%s", a.opts.Name, capability, why).
			WithFix("wait for it with vt.eventually").WithData("data", data)
	}
	return data, nil
}

// Read is Observe into a struct, for a result that must name this source. It
// also returns the data as it came.
func (a *Actor) Read(ctx context.Context, into any, source, capability string, args ...any) (json.RawMessage, error) {
	data, err := a.Observe(ctx, capability, args...)
	if err != nil {
		return nil, err
	}
	return data, Decode(data, source, into)
}

// Decode fills a struct from an extension's data, which must name the source.
func Decode(data json.RawMessage, source string, into any) error {
	var head struct{ Source string }
	if err := errors.Join(json.Unmarshal(data, &head), json.Unmarshal(data, into)); err != nil {
		return fault.New(fault.Failed, "the %s result cannot be read: %w", source, err).WithFix(wire.PluginFix)
	}
	if head.Source != source {
		return fault.New(fault.Failed, "a result has the source %q instead of %q", head.Source, source).WithFix(wire.PluginFix)
	}
	return nil
}

const resultPrefix = "EXTENSION_RESULT "

type result struct {
	SchemaVersion                      int
	OK                                 bool
	Extension, Instance, Code, Message string
	Data                               json.RawMessage
}

// readResult checks the envelope of an extension command's reply. The request
// names no instance, so a replaced extension shows only after it ran.
func (a *Actor) readResult(c command, reply *Reply) error {
	_, present := reply.Line(resultPrefix)
	if c.capability == nil || c.repeated || !present && !reply.Accepted {
		return nil
	}
	var r result
	if err := decodeLine(reply, resultPrefix, &r); err != nil {
		return a.abandon(c, err)
	}
	switch {
	case !r.OK && r.Instance == "": // the host turned it away
		a.offered = offered{}
	case r.SchemaVersion != c.capability.ResultVersion || r.Extension != c.capability.owner || r.OK && !strings.HasPrefix(string(r.Data), "{"):
		return a.abandon(c, fault.New(fault.Failed, "its result is not the one that %s declares:%s", c.name, quote(reply.Lines)))
	case r.Instance != c.capability.instance:
		return fault.New(fault.Pins, "the extension %s on the %s was replaced while the run used it", r.Extension, a.opts.Name).
			WithFix("do not reload the mod during a run")
	}
	// The result decides: the text that a mod prints beside it may say anything.
	reply.result, reply.Accepted, reply.Code = &r, r.OK, r.Code
	return nil
}

// decodeLine reads the JSON of the one line that starts with prefix.
func decodeLine(reply *Reply, prefix string, into any) error {
	lines := slices.DeleteFunc(slices.Clone(reply.Lines), func(line string) bool { return !strings.HasPrefix(line, prefix) })
	if len(lines) != 1 {
		return fault.New(fault.Failed, "%w: %d lines of %s start with %q:%s", wire.ErrGarbled, len(lines), reply.Command, prefix, quote(reply.Lines)).WithFix(wire.PluginFix)
	}
	if err := json.Unmarshal([]byte(lines[0][len(prefix):]), into); err != nil {
		return fault.New(fault.Failed, "%w: the JSON of %s cannot be read: %s", wire.ErrGarbled, reply.Command, err.Error()).WithFix(wire.PluginFix)
	}
	return nil
}
