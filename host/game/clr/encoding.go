package clr

import (
	"encoding/base64"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
)

// encode gives a value its form on the wire.
func (c *Client) encode(value Value) (any, error) {
	switch v := value.(type) {
	case nil, bool:
		return v, nil
	case float64:
		if math.IsNaN(v) || math.IsInf(v, 0) {
			return map[string]any{"number": strings.Replace(strings.TrimPrefix(fmt.Sprint(v), "+"), "Inf", "Infinity", 1)}, nil
		}
		return v, nil
	case string:
		if c.actor.Secrets().HasWord(v) {
			return nil, fault.New(fault.Refused, "an argument holds a password, which is never sent")
		} else if !utf8.ValidString(v) {
			return map[string]any{"bytes": []byte(v)}, nil
		}
		return v, nil
	case Type:
		return map[string]any{"type": v}, checkName(string(v))
	case Cast:
		inner, err := c.encode(v.Value)
		return map[string]any{"cast": v.Type, "value": inner}, err
	case *Object:
		if err := v.usable(); err != nil {
			return nil, err
		} else if v.client != c {
			return nil, fault.New(fault.Invalid, "the %s from %s is the %s's, and means nothing to the %s", v.Class, v.name, v.client.actor.Name(), c.actor.Name()).
				WithFix("pass plain values, such as clr.fields(object), or find the object in that game by its id")
		}
		return map[string]any{"ref": v.id}, nil
	case []any:
		return c.encodeAll(v)
	case decode.Object:
		fields := map[string]any{}
		for _, member := range v {
			var err error
			if fields[member.Key], err = c.encode(member.Value); err != nil {
				return nil, err
			}
		}
		return map[string]any{"fields": fields}, nil
	}
	return nil, fault.New(fault.Invalid, "the game takes nil, booleans, numbers, strings, tables, and its own objects and types").
		WithFix("to hear of a call, use clr.spy in place of a callback")
}

func (c *Client) encodeAll(values []Value) (encoded []any, err error) {
	encoded = make([]any, len(values))
	for i := 0; i < len(values) && err == nil; i++ {
		encoded[i], err = c.encode(values[i])
	}
	return encoded, err
}

func checkName(name string) error {
	if len(name) > maxName {
		return fault.New(fault.Invalid, "a name is longer than %d bytes", maxName)
	}
	return nil
}

// decode reads a value of a reply. name says how the script got it.
func (c *Client) decode(value any, name string) Value {
	wire, isObject := value.(map[string]any)
	if text, isText := value.(string); isText {
		return c.actor.Secrets().ForScript(text)
	} else if !isObject {
		return value
	} else if text, isNumber := wire["number"].(string); isNumber {
		number, _ := strconv.ParseFloat(text, 64) // NaN or an infinity
		return number
	}
	id, _ := wire["ref"].(float64)
	o := &Object{client: c, scope: c.current(), id: int(id), name: shorten(name)}
	o.Class, _ = wire["class"].(string)
	o.Struct, _ = wire["struct"].(bool)
	o.Recorded, _ = wire["recorded"].(bool)
	if fields, ok := wire["fields"].(map[string]any); ok {
		o.fields = c.decodeFields(fields, o.name)
	}
	if items, ok := wire["items"].([]any); ok {
		keys, _ := wire["keys"].([]any)
		o.contents = c.decodeContents(items, keys, o.name)
	}
	if text, ok := wire["bytes"].(string); ok {
		raw, _ := base64.StdEncoding.DecodeString(text) // the bridge's own encoding
		text = c.actor.Secrets().ForScript(string(raw))
		o.bytes = &text
	}
	if o.Struct || o.Recorded {
		return o
	}
	return o.scope.intern(o)
}

func (s *scope) intern(o *Object) *Object {
	if known := s.objects[o.id]; known != nil {
		known.name = o.name
		return known
	}
	s.objects[o.id] = o
	return o
}

func (c *Client) decodeFields(fields map[string]any, owner string) map[string]Value {
	decoded := make(map[string]Value, len(fields))
	for name, value := range fields {
		decoded[name] = c.decode(value, owner+"."+name)
	}
	return decoded
}

func (c *Client) decodeContents(items, keys []any, owner string) *Contents {
	for i := range items {
		items[i] = c.decode(items[i], owner+"["+strconv.Itoa(i)+"]")
	}
	for i := range keys {
		keys[i] = c.decode(keys[i], "a key of "+owner)
	}
	return &Contents{Items: items, Keys: keys}
}
