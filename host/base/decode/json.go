package decode

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"vtlua/host/base/fault"
)

// MaxDepth is how deeply JSON and Lua tables may nest.
const MaxDepth = 200

// MaxValues is how many values they may hold. A table takes a hundred times the
// memory of its "{}", so the size of a text is no bound.
const MaxValues = 2_000_000

// JSON reads one JSON text as a plain value. An error names the line.
func JSON(text []byte) (any, error) {
	if len(text) > MaxTextBytes {
		return nil, tooLarge()
	}
	if countValues(text) > MaxValues {
		return nil, fault.New(fault.Invalid, "JSON holds more than %d values", MaxValues)
	}
	// Only a whole-text pass gives a syntax error its true offset.
	var syntax *json.SyntaxError
	if !json.Valid(text) && errors.As(json.Unmarshal(text, new(json.RawMessage)), &syntax) &&
		!strings.Contains(syntax.Error(), "max depth") { // ours is lower, and next names it
		err := fault.New(fault.Invalid, "not valid JSON: %v", syntax)
		if strings.Contains(syntax.Error(), "escape") {
			err = err.WithFix(`a backslash starts an escape in JSON: write a path as "C:/Games/Valheim", or double each backslash`)
		}
		return nil, atLine(text, syntax.Offset, err)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.UseNumber()
	value, err := next(decoder, 1)
	return value, atLine(text, decoder.InputOffset(), err)
}

// countValues counts the whole, one after each comma, and the first in each list or object.
func countValues(text []byte) int {
	count, quoted, opened := 1, false, false
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case quoted && c == '\\':
			i++
		case quoted:
			quoted = c != '"'
		case c > ' ':
			if c == ',' || opened && c != ']' && c != '}' {
				count++
			}
			quoted, opened = c == '"', c == '[' || c == '{'
		}
	}
	return count
}

// JSONFile reads a file as Text does, then as JSON.
func JSONFile(path string) (any, error) {
	text, err := TextFile(path)
	if err != nil {
		return nil, err
	}
	value, err := JSON(text)
	return value, fault.At(path, err)
}

func atLine(text []byte, offset int64, err error) error {
	if err == nil {
		return nil
	}
	return fault.At(fmt.Sprintf("line %d", 1+bytes.Count(text[:max(offset-1, 0)], []byte("\n"))), err)
}

func next(decoder *json.Decoder, depth int) (any, error) {
	token, err := decoder.Token()
	open, nests := token.(json.Delim)
	if err != nil || !nests {
		return token, err
	}
	if depth > MaxDepth {
		return nil, fault.New(fault.Invalid, "JSON nests deeper than %d levels", MaxDepth)
	}
	list, object, seen := []any{}, Object{}, map[string]bool{}
	for decoder.More() {
		var key string
		if open == '{' {
			if token, err = decoder.Token(); err != nil {
				return nil, err
			}
			if key, _ = token.(string); seen[key] {
				return nil, fault.New(fault.Invalid, "the key %q appears twice", key).WithFix("keep one of them")
			}
			seen[key] = true
		}
		value, err := next(decoder, depth+1)
		if err != nil {
			return nil, err
		}
		if open == '{' {
			object = append(object, Member{key, value})
		} else {
			list = append(list, value)
		}
	}
	if _, err := decoder.Token(); err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if open == '{' {
		return object, nil
	}
	return list, nil
}
