using System.Collections.Generic;
using BepInEx;
using BepInEx.Logging;
using HarmonyLib;

namespace Trophies
{
    // Keeps a tally of the bosses that were defeated while the server ran. It has no command, and nothing public.
    // builds/parent is built with PARENT defined: it counts a boss again each time that it falls.
    [BepInPlugin(Guid, "Trophies", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.trophies";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif
        internal static ManualLogSource Log;

        void Awake()
        {
            Log = Logger;
            new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
        }
    }

    [HarmonyPatch(typeof(ZoneSystem), "SetGlobalKey", typeof(string))]
    static class Tally
    {
        const string Defeated = "defeated_";
        static readonly List<string> bosses = new List<string>();

        static void Postfix(string name)
        {
            if (!name.StartsWith(Defeated)) return;
            string boss = name.Substring(Defeated.Length);
#if !PARENT
            if (bosses.Contains(boss)) return;
#endif
            bosses.Add(boss);
            Celebrate(boss, bosses.Count);
        }

        static void Celebrate(string boss, int number) => Plugin.Log.LogInfo($"Trophy {number}: {boss}");
    }
}
