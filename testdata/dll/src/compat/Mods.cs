// Small mods for Game.cs, one for each symbol.
using System;
using System.Collections.Generic;
using System.Reflection;
using BepInEx;
using HarmonyLib;

#if BAKERY
[BepInPlugin("test.bakery", "Bakery", "1.0.0")]
public class BakeryPlugin : BaseUnityPlugin { public long Feed(Oven oven) { oven.Fuel(1); return Oven.Anyone; } }
public class Sign : IHover { public string Text() { return "bread"; } }
[HarmonyPatch(typeof(Oven), "Stoke")] static class StokePatch { static void Postfix() { } }
[HarmonyPatch(typeof(Oven), "Light")] static class LightPatch { static void Postfix() { } }

#elif SELECTIVE
// It hands Harmony one class by name, and those nested in another.
public static class Selective
{
    public static void Awake(Harmony harmony)
    {
        harmony.PatchAll(typeof(Named));
        foreach (var type in typeof(Library).GetNestedTypes(BindingFlags.NonPublic)) harmony.PatchAll(type);
    }
}
static class Named { [HarmonyPatch(typeof(Oven), "Stoke")] static void Postfix() { } }
static class Library { [HarmonyPatch(typeof(Oven), "Stoke")] static class Nested { static void Postfix() { } } }
[HarmonyPatch(typeof(Oven), "Stoke")] static class Forgotten { static void Postfix() { } }

#elif UNSAFE
public static class Unsafe { public static void Use(Oven oven) { oven.Whisper(); } }

#elif MILLER || SMITH
#if MILLER
[BepInPlugin("test.miller", "Miller", "1.0.0")]
public class MillerPlugin : BaseUnityPlugin { public static bool Busy; }
[HarmonyPatch(typeof(Oven), "Spare")] static class Skips { static bool Prefix() { return !MillerPlugin.Busy; } }
[HarmonyPatch(typeof(Oven), "Count")] static class NeverSkips { static bool Prefix() { return true; } }
[HarmonyPatch(typeof(Oven), "Smoulder", MethodType.Enumerator)] static class Smoulder { static object Transpiler(IEnumerable<CodeInstruction> code) { return code; } }
[HarmonyPatch(typeof(Oven), "Glow", MethodType.Enumerator)] static class Glow { static object Transpiler(IEnumerable<CodeInstruction> code) { return code; } }
[HarmonyPatch(typeof(Door), "Swing")] static class Swing { static object Transpiler(IEnumerable<CodeInstruction> code) { return code; } }
#else
[BepInPlugin("test.smith", "Smith", "2.0.0")]
public class SmithPlugin : BaseUnityPlugin { }
[HarmonyPatch(typeof(Oven), "Spare")] static class Spare { static void Postfix() { } }
[HarmonyPatch(typeof(Oven), "Count")] static class Count { static void Postfix() { } }
[HarmonyPatch(typeof(Door), "Swing")] static class Swing { static void Postfix() { } }
#endif
[HarmonyPatch(typeof(Oven), "Tick")] static class Tick { static object Transpiler(IEnumerable<CodeInstruction> code) { return code; } }

#elif HOOKS
// As HookGenPatcher writes them for the older game.
namespace On
{
    public static class Oven
    {
        public delegate void orig_Fuel(global::Oven self, int amount);
        public static event Action<orig_Fuel, global::Oven> Fuel { add { } remove { } }
        public static event Action Spare { add { } remove { } }
        public static event Action Stoke { add { } remove { } }
        public static event Action Light { add { } remove { } }
        public static event Action Turn { add { } remove { } }
        public static event Action Bake_string { add { } remove { } }
    }
}

#elif HOOKED
public static class Hooked
{
    public static void Kept() { On.Oven.Spare += Kept; On.Oven.Light += Kept; On.Oven.Bake_string += Kept; }
    public static void Gone() { On.Oven.Stoke += Kept; }
    public static void Overloaded() { On.Oven.Turn += Kept; }
    public static void Changed() { On.Oven.Fuel += (orig, self) => orig(self, 1); }
}

#elif PRELOADER
public static class Preloader
{
    public static IEnumerable<string> TargetDLLs { get { return new[] { "assembly_valheim.dll" }; } }
    public static string Patch() { return "Fuel"; }
}

#elif PANTRY || NEW_PANTRY
[BepInPlugin("test.pantry", "Pantry", "1.0.0")]
public class Pantry : BaseUnityPlugin
{
#if PANTRY
    public static void Stock() { }
#endif
}

#elif GUEST
[BepInPlugin("test.guest", "Guest", "1.0.0")]
public class Guest : BaseUnityPlugin { void Awake() { Pantry.Stock(); } }
#endif
