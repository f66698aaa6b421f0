package game

import (
	"fmt"
	"strconv"
	"strings"

	"vtlua/host/sim/bridge"
	"vtlua/host/sim/loader"
)

type (
	pluginInfo     struct{ *Mod }
	pluginInstance struct{ *Mod }
	configFile     struct{ *Mod }
	settingType    string
)

// parseSetting is BepInEx's TomlTypeConverter.
func parseSetting(text string, kind settingType) (value any, err error) {
	switch kind {
	case "Boolean":
		if value = strings.EqualFold(text, "true"); value == false && !strings.EqualFold(text, "false") {
			err = strconv.ErrSyntax
		}
	case "Int32":
		value, err = strconv.Atoi(text)
	case "Single":
		value, err = strconv.ParseFloat(text, 64)
	default:
		value = text
	}
	if err != nil {
		return nil, bridge.Exception{Type: "System.FormatException", Message: "Input string was not in a correct format."}
	}
	return value, nil
}

func formatSetting(value any, kind settingType) string {
	if n, isNumber := value.(float64); isNumber && kind == "Int32" {
		return strconv.Itoa(int(n))
	}
	return fmt.Sprint(value)
}

func (g *game) addConfigClasses() {
	const space = "BepInEx.Configuration."
	g.classes.Declare("BepInEx.Bootstrap.Chainloader").StaticField("PluginInfos", func() map[string]pluginInfo {
		infos := map[string]pluginInfo{}
		for _, m := range g.plugins {
			infos[m.GUID] = pluginInfo{m}
		}
		return infos
	}, nil)
	bridge.Define[pluginInfo](g.classes, "BepInEx.PluginInfo", nil).Field("Instance", func(p pluginInfo) pluginInstance { return pluginInstance(p) }, nil)
	config := func(p pluginInstance) configFile { return configFile(p) }
	bridge.Define[pluginInstance](g.classes, "BepInEx.BaseUnityPlugin", nil).
		Field("Config", config, nil).
		Field("BaseUnityPlugin.Config", config, nil)

	bridge.Define[loader.Key](g.classes, space+"ConfigDefinition", nil).
		StaticMethod("new", func(section, key string) loader.Key { return loader.Key{Section: section, Name: key} }, "section", "key").
		Method("ToString", func(k loader.Key) string { return k.Section + "." + k.Name })
	bridge.Define[configFile](g.classes, space+"ConfigFile", nil).
		Field("Keys", func(f configFile) (keys []loader.Key) {
			for key := range f.synced {
				keys = append(keys, key)
			}
			return keys
		}, nil).
		Method("ContainsKey", func(f configFile, key loader.Key) bool { _, bound := f.synced[key]; return bound }, "key").
		Method("get_Item", func(f configFile, key loader.Key) (Setting, error) {
			if _, bound := f.synced[key]; !bound {
				return Setting{}, bridge.Exception{Type: "System.Collections.Generic.KeyNotFoundException", Message: "The given key was not present in the dictionary."}
			}
			return Setting{f.Mod, key, f.config.Settings[key]}, nil
		}, "key").
		Method("Save", func(f configFile) { f.saveConfig() }).
		Method("Reload", func(configFile) {})

	bridge.Define[settingType](g.classes, "System.Type", nil).Method("ToString", func(t settingType) string { return "System." + string(t) })
	g.classes.Declare(space+"TomlTypeConverter").
		StaticMethod("ConvertToValue", parseSetting, "value", "valueType").
		StaticMethod("ConvertToString", formatSetting, "value", "valueType")
	bridge.Define[Setting](g.classes, space+"ConfigEntryBase", nil).
		Field("SettingType", func(s Setting) settingType { return settingType(s.entry.Type) }, nil).
		Field("BoxedValue", Setting.Get, nil).
		Method("SetSerializedValue", func(s Setting, text string) {
			value, err := parseSetting(text, settingType(s.entry.Type))
			if locked := s.mod.locked && s.mod.synced[s.key] && s.mod.g.joined() && !s.mod.IsAdmin(); err == nil && !locked {
				s.Set(value)
			}
		}, "value")
}
