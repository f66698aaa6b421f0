// A mod with one fault, which a symbol selects. LATE makes it load after ValheimCLI.
using System.IO;
using BepInEx;
using HarmonyLib;

#if LATE
[BepInPlugin("zz.faulty", "Faulty", "1.0.0")]
#else
[BepInPlugin("aa.faulty", "Faulty", "1.0.0")]
#endif
public class FaultyPlugin : BaseUnityPlugin
{
    void Awake()
    {
        new Harmony(Info.Metadata.GUID).PatchAll(typeof(FaultyPlugin).Assembly);
#if UNITY_ERROR
        UnityEngine.Debug.LogError("the hinge is missing");
#elif UNPATCH_ALL
#pragma warning disable 618
        Harmony.UnpatchAll();
#elif UNPATCH_ON_COMMAND
#pragma warning disable 618
        new Terminal.ConsoleCommand("reload_patches", "", args => { args.Context.AddString("OK"); Harmony.UnpatchAll(); });
#endif
    }
}

#if BAD_PARAMETER
[HarmonyPatch(typeof(ZNet), "Awake")]
static class NetworkPatch
{
    static void Postfix(int peers) { }
}
#elif NO_TARGET
[HarmonyPatch(typeof(EnvMan), "Dawn")]
static class DawnPatch
{
    static void Postfix() { }
}
#elif THROWING_PREFIX
[HarmonyPatch(typeof(ZNet), "Awake")]
static class NetworkPatch
{
    static void Prefix() => throw new InvalidDataException("no settings");
}
#elif THROWING_START
[HarmonyPatch(typeof(ZoneSystem), "Start")]
static class LocationsPatch
{
    static void Postfix() => throw new InvalidDataException("no locations");
}
#elif THROWING_POSTFIX
[HarmonyPatch(typeof(ZNet), "Awake")]
static class NetworkPatch
{
    static void Postfix() => throw new InvalidDataException("no greeting");
}
#endif
