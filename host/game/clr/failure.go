package clr

import (
	"slices"
	"strings"

	"vtlua/host/base/fault"
)

// failure is a request that the bridge refused, or an exception.
type failure struct {
	Code, Message    string
	Names            []string // what there is instead
	Sought           string   // the name that was not among them
	Exception, Stack string
}

// meanings give the bridge's codes their kind and their fix. Any other is a refusal.
var meanings = map[string]struct {
	kind fault.Kind
	fix  string
}{
	"no_type":            {fault.Invalid, ""},
	"no_member":          {fault.Invalid, ""},
	"not_static":         {fault.Invalid, "use it on an object of that type"},
	"ambiguous_type":     {fault.Invalid, `name one in full, as in G["Assembly:Namespace.Type"]`},
	"no_overload":        {fault.Invalid, "leave out the out parameters, and call a static method with a dot"},
	"ambiguous_overload": {fault.Invalid, `give an argument its type, as in clr.cast(5, "float")`},
	"bad_value":          {fault.Invalid, ""},
	"copy":               {fault.Invalid, "assign the whole value, as in transform.position = { x = 1, y = 2, z = 3 }"},
	"destroyed":          {fault.Refused, "ask clr.alive(object) first"},
	"too_large":          {fault.Refused, "read less at a time, such as its Count or single items"},
	"inlined":            {fault.Refused, "spy on a larger method that calls it or on one override, or mark a method of your own [MethodImpl(MethodImplOptions.NoInlining)]"},
	"cannot_spy":         {fault.Refused, "spy on a method that calls it"},
	"spy_removed":        {fault.Refused, "a mod should call UnpatchSelf, and not UnpatchAll"},
	"not_simulated":      {fault.Invalid, "declare it with mod.class in the project's sim script, or run this test on the game"},
	"bad_request":        {fault.Failed, "this is a fault of vtlua: report it"},
}

// refusal is the error for a script.
func (c *Client) refusal(r request, f *failure) error {
	meaning, known := meanings[f.Code]
	if !known {
		meaning.kind = fault.Refused
	}
	message, fix := r.text+": "+f.Message, meaning.fix
	switch f.Code {
	case "threw":
		message = r.text + " threw " + f.Message + indented(strings.Split(f.Stack, "\n"))
	case "no_type", "no_member":
		fix = fault.Suggest(f.Sought, f.Names)
	default:
		message += indented(f.Names)
	}
	err := fault.New(meaning.kind, "%s", message).WithFix("%s", fix).WithData("code", f.Code)
	if f.Exception != "" {
		err = err.WithData("exception", f.Exception).WithData("stack", c.actor.Secrets().ForScript(f.Stack))
	}
	return err
}

func indented(lines []string) (text string) {
	const shown = 20
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.TrimSpace(line) == "" })
	for _, line := range lines[:min(len(lines), shown)] {
		text += "\n    " + strings.TrimSpace(line)
	}
	if len(lines) > shown {
		text += "\n    ..."
	}
	return text
}
