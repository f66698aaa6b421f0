package world

import (
	"context"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"vtlua/host/base/decode"
	"vtlua/host/base/fault"
	"vtlua/host/game/clr"
	"vtlua/host/game/console"
	"vtlua/host/game/reading"
)

// maxItems is the most that the plugin shows of a collection.
const maxItems = 10000

var axes = []string{"x", "y", "z", "w"}

// Call calls a .NET method, or reads a field or property, by reflection. The
// arguments are package decode's plain values: an object is a vector, or
// {ref = "Type.Member"}, or, last, the options assembly and timeout. It returns
// the result and then each out parameter.
func Call(ctx context.Context, a *console.Actor, objects *clr.Client, member string, args []any) ([]any, error) {
	if !strings.Contains(member, ".") || strings.ContainsAny(member, `"() `) || strings.HasPrefix(member, "-") {
		return nil, fault.New(fault.Invalid, "member: %q is not a path such as ZNet.instance.GetWorldName", member).
			WithFix("start at a type's static member, leave out the parentheses, and pass the arguments after it")
	}
	words, args, err := callOptions(args)
	if err != nil {
		return nil, err
	}
	words = append(words, member)
	for i, arg := range args {
		word, err := encodeArgument(arg)
		if err != nil {
			return nil, fault.At(fmt.Sprintf("argument %d of %s", i+1, member), err)
		}
		words = append(words, word)
	}
	if console.Polling(ctx) {
		if err := requireRead(ctx, objects, member, args); err != nil {
			return nil, err
		}
		words = append(words, console.Query)
	}
	reply, err := a.Exec(ctx, "cli_call", words...)
	if err != nil {
		return nil, err
	}
	return parseCall(reply.Lines)
}

// requireRead holds the member, and each argument that is a path, to the rule of vt.clr.
func requireRead(ctx context.Context, objects *clr.Client, member string, args []any) error {
	paths := []string{member}
	for _, arg := range args {
		object, _ := arg.(decode.Object)
		if ref, isPath := object.Get("ref"); isPath {
			paths = append(paths, fmt.Sprint(ref))
		}
	}
	for _, path := range paths {
		if reads, err := objects.Reads(ctx, path); err != nil {
			return err
		} else if !reads {
			return fault.New(fault.Refused, "%s may change the game, so vt.eventually must not repeat it", path).
				WithFix(`call it once before vt.eventually; if it only reads, list it as "Type.Method" under read_only in vtlua.lua`)
		}
	}
	return nil
}

func callOptions(args []any) (words, rest []any, err error) {
	words = []any{"--limit", maxItems}
	if len(args) == 0 {
		return words, nil, nil
	}
	last, _ := args[len(args)-1].(decode.Object)
	_, hasAssembly := last.Get("assembly")
	if _, hasTimeout := last.Get("timeout"); !hasAssembly && !hasTimeout {
		return words, args, nil
	}
	var opts struct {
		Assembly string
		Timeout  *time.Duration
	}
	err = decode.Into(last, &opts)
	if opts.Assembly != "" {
		words = append(words, "--assembly", opts.Assembly)
	}
	if opts.Timeout != nil {
		words = append(words, console.Timeout(*opts.Timeout))
	}
	return words, args[:len(args)-1], err
}

// encodeArgument quotes every string. The plugin still reads a quoted one as an
// enum's name or a 64-bit integer where the method wants that.
func encodeArgument(arg any) (any, error) {
	switch arg := arg.(type) {
	case nil:
		return "null", nil
	case bool, float64:
		return arg, nil
	case string:
		return console.Quoted(`"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(arg) + `"`), nil
	case decode.Object:
		if ref, _ := arg.Get("ref"); len(arg) == 1 {
			if path, ok := ref.(string); ok {
				return "@" + path, nil
			}
		}
		var parts []string
		for _, axis := range axes[:min(len(arg), len(axes))] {
			value, _ := arg.Get(axis)
			if n, ok := value.(float64); ok && n-n == 0 {
				parts = append(parts, strconv.FormatFloat(n, 'f', -1, 64))
			}
		}
		if len(parts) >= 2 && len(parts) == len(arg) {
			return strings.Join(parts, ","), nil
		}
	}
	return nil, fault.New(fault.Invalid, `must be a string, a number, a boolean, nil, a vector { x = 1, y = 2, z = 3 } or { ref = "Type.Member" }`)
}

func parseCall(lines []string) ([]any, error) {
	var values, items, outs []string
	summary := ""
	for _, line := range lines {
		switch word, rest, _ := strings.Cut(line, " "); word {
		case "VALUE":
			values = append(values, rest)
		case "ITEM":
			text, ok := strings.CutPrefix(rest, strconv.Itoa(len(items))+" ")
			if !ok {
				return nil, reading.Garbled("the items of cli_call are out of order at %.200q", line)
			}
			items = append(items, text)
		case "OUT":
			_, text, _ := strings.Cut(rest, "=")
			outs = append(outs, text)
		case "MORE":
			return nil, fault.New(fault.Incomplete, "the collection has more than the %d items that the plugin shows", len(items)).
				WithFix("read its Count, or call a member that returns less")
		case "OK:":
			if strings.HasPrefix(rest, "CALL ") {
				summary = rest
			}
		}
	}
	// A type can hold spaces, but no "=".
	_, typeName, _ := strings.Cut(summary, " type=")
	if before, _, more := strings.Cut(typeName, "="); more {
		typeName = before[:max(strings.LastIndex(before, " "), 0)]
	}
	results := []any{nil}
	var err error
	switch count := field(summary, " items="); {
	case typeName == "void" && len(values)+len(items) == 0:
	case typeName != "" && count == "" && len(values) == 1 && len(items) == 0:
		results[0] = value(values[0], typeName)
	case count == strconv.Itoa(len(items)) && len(values) == 0:
		results[0], err = collection(items, typeName)
	default:
		err = reading.Garbled("cli_call gave %d value(s) and %d item(s), and the summary %.200q", len(values), len(items), summary)
	}
	for _, text := range outs {
		results = append(results, value(text, "object"))
	}
	return results, err
}

// collection is a map for a dictionary, and otherwise a list.
func collection(items []string, typeName string) (any, error) {
	name, first, last := typeName, "object", "object"
	if element, isArray := strings.CutSuffix(typeName, "[]"); isArray {
		name, last = "", element
	} else if open := strings.Index(typeName, "<"); open >= 0 {
		parameters := strings.Split(strings.TrimSuffix(typeName[open+1:], ">"), ", ")
		name, first, last = typeName[:open], parameters[0], parameters[len(parameters)-1]
	}
	if name == "KeyCollection" {
		last = first
	}
	if !strings.HasSuffix(name, "Dictionary") && name != "SortedList" && name != "Hashtable" {
		list := make([]any, len(items))
		for i, text := range items {
			list[i] = item(text, last)
		}
		return list, nil
	}
	entries := make(map[any]any, len(items))
	for _, entry := range items {
		quoted, _ := strconv.QuotedPrefix(entry) // a string key may hold the arrow
		rest, text, ok := strings.Cut(entry[len(quoted):], " => ")
		key := value(quoted+rest, first)
		if n, isNumber := key.(float64); !isNumber || math.IsNaN(n) {
			if _, isText := key.(string); !isText {
				key = quoted + rest
			}
		}
		if _, twice := entries[key]; twice || !ok {
			return nil, fault.New(fault.Refused, "the keys of this %s cannot be told apart as text: %.200s", typeName, entry).WithFix("read its Values instead")
		}
		entries[key] = item(text, last)
	}
	return entries, nil
}

// item is a value in a collection. A null is false there: a nil would end a Lua
// list early, and drop a map's key.
func item(text, typeName string) any {
	if text == "null" {
		return false
	}
	return value(text, typeName)
}

// numeric are the types whose text is read as a number. "object" may hold one;
// long and ulong stay text, whatever their size, as every 64-bit id does.
const numeric = " object int uint short ushort byte sbyte float double decimal "

// value converts one printed value of a declared type.
func value(text, typeName string) any {
	switch text {
	case "null":
		return nil
	case "true", "false":
		return text == "true"
	}
	if strings.HasPrefix(text, `"`) {
		if s, err := strconv.Unquote(text); err == nil { // Go's escapes include the plugin's
			return s
		}
	}
	if strings.Contains(numeric, " "+strings.TrimSuffix(typeName, "?")+" ") {
		n, err := strconv.ParseFloat(text, 64)
		if isInteger := strings.Trim(text, "-0123456789") == ""; err == nil && (!isInteger || math.Abs(n) < 1<<53) {
			return n
		}
	}
	parts := strings.SplitN(text, ",", len(axes))
	var vector decode.Object
	for i, part := range parts {
		if n, ok := reading.Number(part); ok {
			vector = append(vector, decode.Member{Key: axes[i], Value: n})
		}
	}
	if len(vector) >= 2 && len(vector) == len(parts) {
		return vector
	}
	return text
}
