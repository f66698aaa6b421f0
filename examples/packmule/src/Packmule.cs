using BepInEx;
using HarmonyLib;

namespace Packmule
{
    // Players carry 150 more, and carts weigh half as much.
    // builds/parent is built with PARENT defined: the release before two fixes.
    [BepInPlugin(Guid, "Packmule", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.packmule";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    [HarmonyPatch(typeof(Player), "GetMaxCarryWeight")]
    static class CarryMore
    {
#if PARENT
        // Right when alone, but it throws away what other mods have added.
        static void Postfix(Player __instance, ref float __result) => __result = __instance.m_maxCarryWeight + 150;
#else
        static void Postfix(ref float __result) => __result += 150;
#endif
    }

    // The parent lacks the attribute, so PatchAll skips the class without a word.
#if !PARENT
    [HarmonyPatch(typeof(Vagon), "SetMass")]
#endif
    static class LighterCarts
    {
        static void Prefix(ref float mass) => mass /= 2;
    }
}
