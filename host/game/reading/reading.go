// Package reading holds what every typed call on a game has in common: a result
// must have each field that vtlua uses, since a missing one would read as zero
// or false, and a call on the wrong side is refused by name.
package reading

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"

	"vtlua/host/base/fault"
	"vtlua/host/game/console"
	"vtlua/host/game/wire"
)

// Observe is a complete result of a read-only extension command, as a T.
func Observe[T any](ctx context.Context, a *console.Actor, source, capability string, args ...any) (T, error) {
	data, err := a.Observe(ctx, capability, args...)
	if err != nil {
		return *new(T), err
	}
	return Decode[T](data, source)
}

// Decode reads an extension's data, which must name the source and hold every
// field of T. A pointer may be null, and a field tagged omitempty null or absent.
func Decode[T any](data json.RawMessage, source string) (T, error) {
	var result T
	var plain any
	if err := console.Decode(data, source, &result); err != nil {
		return result, err
	}
	if err := json.Unmarshal(data, &plain); err != nil {
		return result, Garbled("the %s result: %v", source, err)
	}
	if path, lacks := lacking(plain, reflect.TypeFor[T]()); lacks {
		return *new(T), Garbled("the %s result lacks %s", source, strings.TrimPrefix(path, "."))
	}
	return result, nil
}

// lacking finds the first field of t that has no value.
func lacking(value any, t reflect.Type) (path string, lacks bool) {
	if value == nil {
		return "", t.Kind() != reflect.Pointer
	}
	switch t.Kind() {
	case reflect.Pointer:
		return lacking(value, t.Elem())
	case reflect.Slice:
		items, _ := value.([]any)
		for i, item := range items {
			if path, lacks := lacking(item, t.Elem()); lacks {
				return "[" + strconv.Itoa(i) + "]" + path, true
			}
		}
	case reflect.Struct:
		object, _ := value.(map[string]any)
		for i := range t.NumField() {
			field := t.Field(i)
			name, option, _ := strings.Cut(field.Tag.Get("json"), ",")
			if name == "" {
				name = strings.ToLower(field.Name[:1]) + field.Name[1:]
			}
			member, present := object[name]
			if name == "-" || member == nil && option == "omitempty" {
				continue
			}
			if path, lacks := lacking(member, field.Type); lacks || !present {
				return "." + name + path, true
			}
		}
	}
	return "", false
}

// Garbled is the error for a reply that is not what the command promises.
func Garbled(format string, args ...any) error {
	return fault.New(fault.Failed, "%w: %s", wire.ErrGarbled, fmt.Sprintf(format, args...)).WithFix(wire.PluginFix)
}

// Vector reads "x,y,z", whose numbers must be finite.
func Vector(text string) (x, y, z float64, ok bool) {
	first, rest, _ := strings.Cut(text, ",")
	second, third, _ := strings.Cut(rest, ",")
	x, okX := Number(first)
	y, okY := Number(second)
	z, okZ := Number(third)
	return x, y, z, okX && okY && okZ
}

// Number reads a finite number.
func Number(text string) (float64, bool) {
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && n-n == 0
}

// Client refuses a call that needs a local player on a dedicated server.
func Client(a *console.Actor, call string) error {
	if a.Dedicated() {
		return fault.New(fault.Refused, "%s needs a client, and was given a dedicated server, which has no player", call).WithFix("pass game.client").AsMistake()
	}
	return nil
}

// Server sends a command that only a dedicated server or a host runs. Whether a
// client hosts is the game's to say, which costs no trip of its own.
func Server(ctx context.Context, a *console.Actor, call, command string, args ...any) (*console.Reply, error) {
	reply, err := a.Try(ctx, command, args...)
	if err != nil {
		return nil, err
	}
	if _, wrong := reply.Line("ERROR: server only"); wrong {
		return nil, fault.New(fault.Refused, "%s needs a server, and was given a client that hosts no world", call).WithFix("pass game.server").AsMistake()
	}
	return reply, reply.Refusal()
}
