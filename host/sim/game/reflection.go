package game

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"vtlua/host/sim/terrain"
)

// Static is a member that cli_call reaches. Its arguments and value are nil, bool, string,
// int, int64, float64 or terrain.Vec; the value may also be []any, map[string]any or Void.
type Static func(args []any) (any, error)

// Void is the value of a method that returns nothing.
type Void struct{}

var callWords = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`) })

func (g *game) addVanillaStatics() {
	inWorld := func(present func() bool, value func(args []any) any) Static {
		return func(args []any) (any, error) {
			if !present() {
				return nil, errNullTarget
			}
			return value(args), nil
		}
	}
	world, player := func() bool { return g.world != nil }, func() bool { return g.player != nil }
	g.addConfigStatics()
	maps.Copy(g.statics, map[string]Static{
		"Version.GetVersionString":                func([]any) (any, error) { return gameVersion, nil },
		"ZNet.instance.GetWorldName":              inWorld(world, func([]any) any { return g.world.Name }),
		"ZNet.instance.GetWorldUID":               inWorld(world, func([]any) any { return g.world.UID }),
		"ZNet.instance.IsServer":                  inWorld(world, func([]any) any { return g.isServer() }),
		"ZNet.instance.IsDedicated":               inWorld(world, func([]any) any { return g.dedicated }),
		"ZNet.instance.m_adminList.Contains":      inWorld(g.isServer, func(args []any) any { return slices.Contains(g.adminEntries(), fmt.Sprint(args...)) }),
		"ZoneSystem.instance.m_waterLevel":        inWorld(world, func([]any) any { return float64(terrain.Water) }),
		"ZoneSystem.instance.GetGlobalKeys":       inWorld(world, func([]any) any { return anys(g.world.keys) }),
		"Player.m_localPlayer.GetPlayerName":      inWorld(player, func([]any) any { return g.selected.Name }),
		"Player.m_localPlayer.InGodMode":          inWorld(player, func([]any) any { return g.player.god }),
		"Player.m_localPlayer.InGhostMode":        inWorld(player, func([]any) any { return g.player.ghost }),
		"Player.m_localPlayer.transform.position": inWorld(player, func([]any) any { return g.player.position }),
		"ZNetScene.instance.GetPrefabNames":       inWorld(world, func([]any) any { return anys(g.prefabNames("")) }),
		"ZNetScene.instance.m_instances.Keys":     inWorld(world, func([]any) any { return g.instances() }),
		"Player.m_localPlayer.GetInventory.NrOfItemsIncludingStacks": inWorld(player, func([]any) any {
			return g.carried(func(string) bool { return true })
		}),
		"Player.m_localPlayer.GetInventory.CountItems": inWorld(player, func(args []any) any {
			return g.carried(func(prefab string) bool { return len(args) == 0 || args[0] == token(prefab) })
		}),
	})
}

var errNullTarget = errors.New("a link of the path is null")

func anys(words []string) []any {
	list := make([]any, len(words))
	for i, word := range words {
		list[i] = word
	}
	return list
}

func parseArgument(word string) any {
	var v terrain.Vec
	if text, quoted := strings.CutPrefix(word, `"`); quoted {
		return strings.NewReplacer(`\"`, `"`, `\\`, `\`).Replace(strings.TrimSuffix(text, `"`))
	}
	if _, err := fmt.Sscanf(word+"\n", "%g,%g,%g\n", &v.X, &v.Y, &v.Z); err == nil {
		return v
	}
	if _, ok := invariant.parse(word); ok {
		n, _ := strconv.ParseFloat(word, 64)
		return n
	}
	if value, ok := map[string]any{"true": true, "false": false, "null": nil}[word]; ok {
		return value
	}
	return word
}

// show gives a value's text and its .NET type.
func show(value any) (text, kind string) {
	switch v := value.(type) {
	case nil:
		return "null", "object"
	case string:
		quoted, _ := encode(v)
		return strings.NewReplacer(`\\`, `\\`, `\b`, `\u0008`, `\f`, `\u000c`).Replace(quoted), "string"
	case ownText:
		return string(v), "Object"
	case bool:
		return fmt.Sprint(v), "bool"
	case int:
		return fmt.Sprint(v), "int"
	case int64:
		return fmt.Sprint(v), "long"
	case float64:
		return strings.ToUpper(fmt.Sprint(v)), "double"
	case terrain.Vec:
		return fmt.Sprintf("%v,%v,%v", float32(v.X), float32(v.Y), float32(v.Z)), "Vector3"
	}
	return "System.Object", "object"
}

func callMember(c *call) {
	_, rest, _ := strings.Cut(c.request.Text[strings.Index(strings.ToLower(c.request.Text), "cli_call"):], " ")
	words, limit := callWords().FindAllString(rest, -1), 50
	for ; len(words) > 2 && strings.HasPrefix(words[0], "--"); words = words[2:] {
		if words[0] == "--limit" {
			limit, _ = strconv.Atoi(words[1])
		}
	}
	if len(words) == 0 || strings.HasPrefix(words[0], "--") || !strings.Contains(words[0], ".") || limit < 1 || limit > 10000 {
		c.print("ERROR: code=bad_request message=cli_call [--limit N] [--assembly PREFIX] <Type.Member> [arg ...]")
		return
	}
	path, args := words[0], []any{}
	for _, word := range words[1:] {
		arg := parseArgument(word)
		if ref, isRef := strings.CutPrefix(word, "@"); isRef && c.statics[ref] != nil {
			var err error
			if arg, err = c.statics[ref](nil); err != nil {
				c.print("ERROR: code=null_target message=%s: %v", word, err)
				return
			}
		}
		args = append(args, arg)
	}
	member, code := c.findStatic(path)
	if member == nil {
		c.print("ERROR: code=%s message=%s was not found", code, path)
		return
	}
	switch value, err := member(args); {
	case errors.Is(err, errNullTarget):
		c.print("ERROR: code=null_target message=%s: %v", path, err)
	case err != nil:
		c.LogCLI("Warning", fmt.Sprintf("cli_call %s threw: %v", path, err))
		c.print("ERROR: code=call_threw message=%s threw Exception: %v", path, err)
	default:
		c.print("OK: CALL %s kind=method type=%s", path, c.printValue(value, limit))
	}
}

// findStatic finds a member with or without its namespace, or says what is missing.
func (g *game) findStatic(path string) (member Static, code string) {
	code = "no_type"
	for _, name := range slices.Sorted(maps.Keys(g.statics)) {
		if strings.HasSuffix("."+name, "."+path) {
			return g.statics[name], ""
		}
		if strings.Contains("."+name, "."+path[:strings.LastIndex(path, ".")+1]) {
			code = "no_member"
		}
	}
	return nil, code
}

// printValue prints a value's lines and returns the end of the OK line.
func (c *call) printValue(value any, limit int) string {
	var items []string
	kind := "List<object>"
	switch v := value.(type) {
	case Void:
		return "void"
	case []any:
		for _, item := range v {
			text, itemKind := show(item)
			items, kind = append(items, text), "List<"+itemKind+">"
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			name, _ := show(key)
			text, itemKind := show(v[key])
			items, kind = append(items, name+" => "+text), "Dictionary<string, "+itemKind+">"
		}
	default:
		text, kind := show(value)
		c.print("VALUE %s", text)
		return kind
	}
	shown := min(limit, len(items))
	for i, item := range items[:shown] {
		c.print("ITEM %d %s", i, item)
	}
	if shown < len(items) {
		c.print("MORE %d of %d items not shown; raise --limit (now %d)", len(items)-shown, len(items), limit)
	}
	return fmt.Sprintf("%s items=%d shown=%d", kind, len(items), shown)
}
