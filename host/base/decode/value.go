// Package decode is the one strict decoder of plans, projects, inputs and
// options. JSON files and Lua tables both become a plain value first: nil,
// bool, string, float64 or json.Number, []any, or Object. Into then fills a
// struct from it.
//
// A field's name matches ignoring case and "_", so joinSeconds and
// join_seconds are one field; map keys match exactly. An unknown field is
// refused, with a suggestion. Fields that the value lacks keep what
// they held, which is how a caller gives defaults.
package decode

import (
	"bytes"
	"encoding/json"
	"strings"
	"unicode"
)

// Object is a JSON object or a Lua table with string keys, in written order.
type Object []Member

// Member is one key of an Object.
type Member struct {
	Key   string
	Value any
}

// Get finds a key as Into finds a field: ignoring case and "_".
func (o Object) Get(name string) (any, bool) {
	for _, m := range o {
		if fold(m.Key) == fold(name) {
			return m.Value, true
		}
	}
	return nil, false
}

// MarshalJSON keeps the members' order.
func (o Object) MarshalJSON() ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	out.WriteByte('{')
	for i, m := range o {
		if i > 0 {
			out.WriteByte(',')
		}
		if err := encoder.Encode(m.Key); err != nil {
			return nil, err
		}
		out.WriteByte(':')
		if err := encoder.Encode(m.Value); err != nil {
			return nil, err
		}
	}
	out.WriteByte('}')
	return out.Bytes(), nil
}

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// Snake is a Go field's name as Lua spells it: WorldUID gives world_uid.
func Snake(name string) string {
	runes := []rune(name)
	var out strings.Builder
	for i, r := range runes {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(runes[i-1]) || i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out.WriteByte('_')
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

// describe names a plain value's type for a message.
func describe(value any) string {
	switch value.(type) {
	case bool:
		return "true or false"
	case string:
		return "a string"
	case float64, json.Number:
		return "a number"
	case []any:
		return "a list"
	case Object:
		return "a table of named fields"
	case nil:
		return "nothing"
	}
	return "another kind of value"
}
