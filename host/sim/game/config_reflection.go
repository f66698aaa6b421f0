package game

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"vtlua/host/sim/loader"
)

// ownText is a value that prints as its ToString, without quotes.
type ownText string

// enumerator walks plugins or settings. Before its first move it has no current item.
type enumerator struct {
	items []any
	moves int
}

type heldSetting struct {
	key   loader.Key
	entry *loader.Setting
}

func currentAs[T any](held any) (item T, err error) {
	if e, ok := held.(*enumerator); ok && e.moves > 0 && e.moves <= len(e.items) {
		if item, ok = e.items[e.moves-1].(T); ok {
			return item, nil
		}
	}
	return item, errNullTarget
}

func (m *Mod) settings() (list []any) {
	for _, key := range slices.SortedFunc(maps.Keys(m.config.Settings), func(a, b loader.Key) int {
		return cmp.Or(cmp.Compare(a.Section, b.Section), cmp.Compare(a.Name, b.Name))
	}) {
		list = append(list, heldSetting{key, m.config.Settings[key]})
	}
	return list
}

// addConfigStatics adds the members of .NET and BepInEx that lead to a setting's live value.
func (g *game) addConfigStatics() {
	const (
		context = "System.Runtime.Remoting.Messaging.CallContext."
		host    = context + "HostContext"
		plugins = "BepInEx.Bootstrap.Chainloader.PluginInfos"
	)
	var held any
	ofPlugin := func(read func(*Mod) any) Static {
		return func([]any) (any, error) {
			m, err := currentAs[*Mod](held)
			if err != nil {
				return nil, err
			}
			return read(m), nil
		}
	}
	ofSetting := func(read func(heldSetting) any) Static {
		return func([]any) (any, error) {
			s, err := currentAs[heldSetting](held)
			if err != nil {
				return nil, err
			}
			return read(s), nil
		}
	}
	eachPlugin := func(read func(*Mod) any) (list []any) {
		for _, m := range g.plugins {
			list = append(list, read(m))
		}
		return list
	}
	errArguments := errors.New("the arguments do not fit")
	maps.Copy(g.statics, map[string]Static{
		plugins + ".Keys": func([]any) (any, error) { return eachPlugin(func(m *Mod) any { return m.GUID }), nil },
		plugins + ".Values.GetEnumerator": func([]any) (any, error) {
			return &enumerator{items: eachPlugin(func(m *Mod) any { return m })}, nil
		},
		host: func([]any) (any, error) { return held, nil },
		context + "set_HostContext": func(args []any) (any, error) {
			if len(args) != 1 {
				return nil, errArguments
			}
			held = args[0]
			return Void{}, nil
		},
		host + ".GetEnumerator": func([]any) (any, error) {
			items, _ := held.([]any)
			return &enumerator{items: items}, nil
		},
		host + ".MoveNext": func([]any) (any, error) {
			e, ok := held.(*enumerator)
			if !ok {
				return nil, errNullTarget
			}
			e.moves++
			return e.moves <= len(e.items), nil
		},
		host + ".Current.Metadata.GUID":                        ofPlugin(func(m *Mod) any { return m.GUID }),
		host + ".Current.Instance.get_Config.GetConfigEntries": ofPlugin(func(m *Mod) any { return m.settings() }),
		host + ".Current.Instance.get_Config.Keys": ofPlugin(func(m *Mod) any {
			keys := m.settings()
			for i, s := range keys {
				keys[i] = ownText(s.(heldSetting).key.Section + "." + s.(heldSetting).key.Name)
			}
			return keys
		}),
		host + ".Current.Definition.Section": ofSetting(func(s heldSetting) any { return s.key.Section }),
		host + ".Current.Definition.Key":     ofSetting(func(s heldSetting) any { return s.key.Name }),
		host + ".Current.BoxedValue":         ofSetting(func(s heldSetting) any { return s.entry.Value }),
		host + ".Current.SettingType":        ofSetting(func(s heldSetting) any { return ownText("System." + s.entry.Type) }),
		"BepInEx.Configuration.TomlTypeConverter.ConvertToString": func(args []any) (any, error) {
			if len(args) != 2 {
				return nil, errArguments
			}
			return args[0], nil
		},
		"System.Array.Reverse": func(args []any) (any, error) {
			if len(args) != 3 {
				return nil, errArguments
			}
			items, _ := args[0].([]any)
			from, _ := args[1].(float64)
			count, _ := args[2].(float64)
			if from < 0 || count < 0 || int(from+count) > len(items) {
				return nil, errArguments
			}
			slices.Reverse(items[int(from):int(from+count)])
			return Void{}, nil
		},
	})
}
