package logs

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// The first words of namespaces and of log sources. The game's own classes have
// no namespace but for these.
var (
	notMods = strings.Fields(`System Mono Microsoft Unity UnityEngine TMPro BepInEx Preloader HarmonyLib HarmonyX Harmony MonoMod
		On IL Console Valheim Splatform SoftReferenceableAssets UserManagement GUIFramework NetworkingUtils Fishlabs Dynamics
		Steamworks PlayFab PartyCSharpSDK Apple MagicaCloth MagicaCloth2 LlamAcademy Newtonsoft YamlDotNet valheimCLI vtlua VtluaBridge 0Harmony`)

	// A library acts for the mod that called it, and takes the blame only if no mod can.
	libraries = strings.Fields(`Jotunn ServerSync ItemManager PieceManager CreatureManager SkillManager LocationManager
		LocalizationManager StatusEffectManager ItemDataManager`)
)

func firstWord(name string) string {
	if end := strings.IndexAny(name, ". "); end >= 0 {
		return name[:end]
	}
	return name
}

var (
	patchMethod  = regexp.MustCompile(`(?:patch method|Error while running|[Ff]ailed to process patch) (?:[^(]* )?([^\s(]+)::(\w+)\(`)
	patchName    = regexp.MustCompile(`(?:Prefix|Postfix|Transpiler|Finalizer)$`)
	pluginNamed  = regexp.MustCompile(`^(?:Could not load|Error loading|Skipping) \[(.+?) \d+(?:\.\d+)+\]`)
	jotunnCaller = regexp.MustCompile(`^(?:\[[\d/: ]+\] )?\[([^\]]+)\] `)
	harmonyNamed = regexp.MustCompile(`GetTypesFromAssembly: assembly ([^,]+),`)
)

const maxLoaded = 5000

// blamer knows which mods a game has, and which of them is loading.
type blamer struct {
	mods    *Mods
	loaded  map[string]string // the names that BepInEx has logged, by nameKey
	loading string
}

// note reads a message of BepInEx's own.
func (b *blamer) note(message []byte) {
	if plugin, ok := bytes.CutPrefix(message, []byte("Loading [")); ok {
		b.loading = quote(plugin[:max(0, bytes.LastIndexByte(plugin, ' '))]) // without the version
		if len(b.loaded) < maxLoaded {
			b.loaded[nameKey(b.loading)] = b.loading
		}
	} else if hasPrefix(message, "Chainloader start") {
		b.loading = ""
	}
}

// blame names the mod behind a line, and its frame if it has one. head is the
// first message of the line's record, and source is who logged that.
func (b *blamer) blame(line, head, source string, frames []frame) (mod string, at *frame) {
	var library string
	for i, f := range frames {
		name, isLibrary := b.ownerOf(f)
		if name != "" && !isLibrary {
			return name, &frames[i]
		} else if library == "" && name != "" {
			library, at = name, &frames[i]
		}
	}
	var patch frame
	if m := patchMethod.FindStringSubmatch(line); m != nil {
		patch.method = m[1] + ":" + m[2]
		if name, isLibrary := b.ownerOf(patch); name != "" && !isLibrary {
			return name, nil
		}
	}
	if mod = cmp.Or(b.namedBy(source, head), b.loading); mod != "" {
		return mod, nil
	}
	return cmp.Or(library, patch.outerType()), at
}

// ownerOf is "" for a frame of the game, the loader or the runtime.
func (b *blamer) ownerOf(f frame) (name string, isLibrary bool) {
	class := f.outerType()
	root := firstWord(class)
	foreign := root != "Valheim" && slices.Contains(notMods, root)
	if f.wrapper || strings.HasPrefix(class, "Valheim.Cli.") {
		return "", false
	}
	if b.mods != nil && (!foreign || f.module != "") {
		if dll := b.mods.read().owner(f); dll != nil && !slices.Contains(notMods, firstWord(dll.name)) {
			return dll.name, dll.guid == "" || slices.Contains(libraries, dll.name)
		}
	}
	if foreign {
		return "", false
	}
	parts := strings.Split(class, ".")
	for _, part := range parts[:len(parts)-1] {
		if name := b.plugin(part); name != "" {
			return name, slices.Contains(libraries, name)
		}
	}
	switch {
	case len(parts) > 1 && slices.Contains(libraries, root):
		return root, true
	case b.mods != nil || root == "Valheim":
		return "", false
	case len(parts) > 1:
		return root, false
	case patchName.MatchString(f.method): // a class without a namespace, which says nothing of its mod
		return class, true
	}
	return "", false
}

// plugin is the name of the known plugin that is spelled like text, or "".
func (b *blamer) plugin(text string) string {
	if b.mods != nil {
		if dll := b.mods.read().byName[nameKey(text)]; dll != nil {
			return dll.name
		}
	}
	return b.loaded[nameKey(text)]
}

// namedBy is the mod that logged a message, or for which a library says that it did.
func (b *blamer) namedBy(source, message string) string {
	form := map[string]*regexp.Regexp{"BepInEx": pluginNamed, "Jotunn": jotunnCaller, "HarmonyX": harmonyNamed}[firstWord(source)]
	if form == nil {
		if source == "Unity Log" || slices.Contains(notMods, source) && source != "valheimCLI" {
			return ""
		}
		return cmp.Or(b.plugin(source), source)
	}
	m := form.FindStringSubmatch(message)
	if m == nil {
		return ""
	}
	return cmp.Or(b.plugin(m[1]), m[1])
}

// guid is that of a staged plugin, or "".
func (b *blamer) guid(mod string) string {
	if b.mods != nil && mod != "" {
		if dll := b.mods.read().byName[nameKey(mod)]; dll != nil {
			return dll.guid
		}
	}
	return ""
}
