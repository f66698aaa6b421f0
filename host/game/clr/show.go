package clr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"vtlua/host/base/decode"
)

// shorten keeps the end of a name, which would grow with each link of a chain.
func shorten(name string) string {
	const most = 160
	if len(name) <= most {
		return name
	}
	return "..." + strings.ToValidUTF8(name[len(name)-most+3:], "")
}

// mostShown is how many items of a list a message names.
const mostShown = 8

// Show writes arguments as a script would, for messages and the trace.
func Show(values ...Value) string {
	var parts []string
	for _, value := range values[:min(len(values), mostShown)] {
		text := fmt.Sprint(value)
		switch v := value.(type) {
		case nil:
			text = "nil"
		case string:
			text = fmt.Sprintf("%.200q", v)
		case Cast:
			text = "(" + string(v.Type) + ")" + Show(v.Value)
		case []any:
			text = "{" + Show(v...) + "}"
		case decode.Object:
			var fields []string
			for _, member := range v[:min(len(v), mostShown)] {
				fields = append(fields, member.Key+" = "+Show(member.Value))
			}
			text = "{" + strings.Join(fields, ", ") + "}"
		}
		parts = append(parts, text)
	}
	if len(values) > mostShown {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}

// summary is what the trace keeps of a reply.
func (c *Client) summary(answer *reply) string {
	switch {
	case answer.Calls != nil:
		return fmt.Sprint(len(answer.Calls), " new call(s)")
	case answer.Items != nil:
		return fmt.Sprint(len(answer.Items), " item(s): ", c.showWire(answer.Items...))
	case answer.Bytes != nil:
		return fmt.Sprint(len(answer.Bytes), " byte(s)")
	case len(answer.Values) > 0:
		return c.showWire(answer.Values...)
	case answer.Fields != nil:
		return c.showWire(map[string]any{"class": "", "fields": answer.Fields})
	}
	return "done"
}

// shown is text that Show leaves as it is.
type shown string

// showWire is Show for values that are still as the bridge wrote them.
func (c *Client) showWire(values ...any) string {
	values = slices.Clone(values[:min(len(values), mostShown+1)])
	for i, value := range values {
		switch v := value.(type) {
		case string:
			values[i] = c.actor.Secrets().Redact(v) // before it is cut short
		case map[string]any:
			text := fmt.Sprint(cmp.Or(v["class"], v["number"]))
			if fields, ok := v["fields"].(map[string]any); ok {
				var object decode.Object
				for _, name := range slices.Sorted(maps.Keys(fields)) {
					object = append(object, decode.Member{Key: name, Value: shown(c.showWire(fields[name]))})
				}
				text += Show(object)
			}
			values[i] = shown(text)
		}
	}
	return Show(values...)
}
