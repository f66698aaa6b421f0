package sim

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"vtlua/host/machine"
	"vtlua/host/sim/game"
	"vtlua/host/sim/home"
	"vtlua/host/sim/loader"
	"vtlua/host/sim/stubs"
)

// The assemblies of a real install and of the BepInEx pack. Only their names are ever looked at.
const (
	managed = "mscorlib netstandard Mono.Security System System.ComponentModel.Composition System.Configuration System.Core System.Data " +
		"System.Data.DataSetExtensions System.Drawing System.EnterpriseServices System.IO.Compression System.IO.Compression.FileSystem " +
		"System.Net.Http System.Numerics System.Runtime.Serialization System.Security System.ServiceModel.Internals System.Transactions " +
		"System.Xml System.Xml.Linq " +
		"Assembly-CSharp assembly_googleanalytics assembly_guiutils assembly_lux assembly_postprocessing assembly_simplemeshcombine " +
		"assembly_sunshafts assembly_utils gui_framework SoftReferenceableAssets Splatform Splatform.Steam " +
		"com.rlabrecque.steamworks.net PlayFab PlayFabParty " +
		"Unity.AI.Navigation Unity.InputSystem Unity.InputSystem.ForUI Unity.ScriptableBuildPipeline Unity.TextMeshPro Unity.Timeline " +
		"UnityEngine UnityEngine.SpatialTracking UnityEngine.UI UnityEngine.XR.LegacyInputHelpers"
	engineModules = "AI AMD AR Accessibility AndroidJNI Animation AssetBundle Audio Cloth ClusterInput ClusterRenderer ContentLoad Core " +
		"CrashReporting DSPGraph Director GI GameCenter GraphicsStateCollectionSerializer Grid HierarchyCore HotReload IMGUI " +
		"ImageConversion Input InputForUI InputLegacy JSONSerialize Localization Marshalling Multiplayer NVIDIA ParticleSystem " +
		"PerformanceReporting Physics Physics2D Properties RuntimeInitializeOnLoadManagerInitializer ScreenCapture " +
		"ShaderVariantAnalytics SharedInternals SpriteMask SpriteShape Streaming Substance Subsystems TLS Terrain TerrainPhysics " +
		"TextCoreFontEngine TextCoreTextEngine TextRendering Tilemap UI UIElements UIElementsNative Umbra UnityAnalytics " +
		"UnityAnalyticsCommon UnityConnect UnityCurl UnityTestProtocol UnityWebRequest UnityWebRequestAssetBundle UnityWebRequestAudio " +
		"UnityWebRequestTexture UnityWebRequestWWW VFX VR Vehicles Video VirtualTexturing Wind XR"
	core = "BepInEx.Preloader BepInEx.Harmony 0Harmony 0Harmony20 HarmonyXInterop " +
		"Mono.Cecil Mono.Cecil.Mdb Mono.Cecil.Pdb Mono.Cecil.Rocks MonoMod.Utils MonoMod.RuntimeDetour"
)

const loaderConfig = `[Logging.Console]
Enabled = false

[Logging.Disk]
WriteUnityLog = true

[Preloader.Entrypoint]
Type = GameObject
`

const doorstopConfig = `[General]
enabled = true
target_assembly=BepInEx\core\BepInEx.Preloader.dll
`

type tree map[string]string

func (t tree) add(dir string, files tree) {
	for name, content := range files {
		t[path.Join(dir, name)] = content
	}
}

func (t tree) addLibraries(pattern, names string) {
	for name := range strings.FieldsSeq(names) {
		t[fmt.Sprintf(pattern, name)] = stubs.RuntimeDetour
	}
}

// loaderFiles is the root of a BepInEx pack for this system.
func loaderFiles() tree {
	files := tree{"BepInEx/core/BepInEx.dll": stubs.BepInEx, "BepInEx/config/BepInEx.cfg": loader.Native(loaderConfig)}
	files.addLibraries("BepInEx/core/%s.dll", core)
	files.add("", map[machine.OS]tree{
		machine.Windows: {"winhttp.dll": stubs.WindowsDoorstop, "doorstop_config.ini": loader.Native(doorstopConfig)},
		machine.Linux:   {"doorstop_libs/libdoorstop_x64.so": stubs.LinuxDoorstop},
		machine.MacOS:   {"libdoorstop.dylib": stubs.MacDoorstop()},
	}[machine.LocalOS()])
	return files
}

// installFiles is an install without its executable.
func installFiles(h home.Home, layout home.Layout) tree {
	const native = "a native library of the simulated game\n"
	marker, _ := json.Marshal(home.Marker{Home: h})
	data := tree{home.MarkerName: string(marker), "boot.config": "gc-max-time-slice=3\n", "Managed/assembly_valheim.dll": stubs.Valheim}
	data.addLibraries("Managed/%s.dll", managed)
	data.addLibraries("Managed/UnityEngine.%sModule.dll", engineModules)

	files := loaderFiles()
	files.add(layout.Data, data)
	files.add("", tree{"BepInEx/plugins/valheimCLI.dll": stubs.ValheimCLI, "steam_appid.txt": "892970\n"})
	switch {
	case layout.OS == machine.Windows:
		files.add("", tree{"UnityPlayer.dll": native, "steam_api64.dll": native, "MonoBleedingEdge/EmbedRuntime/mono-2.0-bdwgc.dll": native, layout.Data + "/Plugins/x86_64/Party.dll": native})
	case layout.OS == machine.Linux:
		files.add("", tree{"UnityPlayer.so": native, "linux64/steamclient.so": native, layout.Data + "/Plugins/libparty.so": native})
	case layout.Role == machine.Server:
		files["valheim_server/libmono-native.dylib"] = native
	}
	return files
}

// machineFiles is Steam with both installs, and what `vtlua setup` would have stored.
func machineFiles(h home.Home) tree {
	relative := func(dir string) string {
		name, _ := filepath.Rel(string(h), dir)
		return filepath.ToSlash(name)
	}
	manifest, _ := json.Marshal(map[string]any{"schema": 1, "build": "simulated", "files": []any{map[string]any{
		"file": "valheimCLI.dll", "sha256": fmt.Sprintf("%x", sha256.Sum256([]byte(stubs.ValheimCLI))),
		"plugins": []string{"valheimCLI.valheimCLI"}, "extensions": game.Capabilities(),
	}}})
	files, apps := tree{}, relative(h.Steam())+"/steamapps/"
	files.add(relative(dataDir(h))+"/loader", loaderFiles())
	files.add(relative(dataDir(h))+"/cli", tree{"valheimCLI.dll": stubs.ValheimCLI, "cli-manifest.json": string(manifest)})
	files[apps+"libraryfolders.vdf"] = fmt.Sprintf("\"libraryfolders\"\n{\n\t\"0\"\n\t{\n\t\t\"path\"\t\t\"%s\"\n\t}\n}\n", strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(h.Steam()))
	for _, layout := range home.Layouts() {
		app, install := map[machine.Role]int{machine.Client: 892970, machine.Server: 896660}[layout.Role], h.Install(layout.Role)
		files[fmt.Sprintf("%sappmanifest_%d.acf", apps, app)] = fmt.Sprintf("\"AppState\"\n{\n\t\"appid\"\t\t\"%d\"\n\t\"installdir\"\t\t\"%s\"\n\t\"buildid\"\t\t\"1\"\n}\n", app, filepath.Base(install))
		files.add(relative(install), installFiles(h, layout))
	}
	return files
}
