using BepInEx;
using HarmonyLib;

namespace Ironback
{
    // Stands for another author's mod that patches the same method: players carry 100 more.
    [BepInPlugin(Guid, "Ironback", "2.3.0")]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.ironback";

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    [HarmonyPatch(typeof(Player), "GetMaxCarryWeight")]
    static class CarryMore
    {
        static void Postfix(ref float __result) => __result += 100;
    }
}
