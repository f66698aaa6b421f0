using System.Globalization;
using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Beacon
{
    // A server's admin lights fires to guide players, who need not install anything.
    // builds/parent is built with PARENT defined: it lights a prefab that only the server has.
    [BepInPlugin(Guid, "Beacon", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.beacon";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    [HarmonyPatch(typeof(Terminal), "InitTerminal")]
    static class Commands
    {
#if PARENT
        public const string Fire = "BeaconFire";
#else
        public const string Fire = "fire_pit";
#endif

        static void Postfix() => new Terminal.ConsoleCommand("beacon_light", "<x> <z>: light a fire on the ground", Light);

        static void Light(Terminal.ConsoleEventArgs args)
        {
            float x, z;
            if (ZNetScene.instance == null || args.Args.Length != 3 || !Number(args.Args[1], out x) || !Number(args.Args[2], out z))
            {
                args.Context.AddString("ERROR: usage, in a world: beacon_light <x> <z>");
                return;
            }
            var ground = new Vector3(x, WorldGenerator.instance.GetHeight(x, z), z);
            Object.Instantiate(ZNetScene.instance.GetPrefab(Fire), ground, Quaternion.identity);
            args.Context.AddString("OK: lit");
        }

        static bool Number(string text, out float value) =>
            float.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out value);
    }

#if PARENT
    [HarmonyPatch(typeof(ZNetScene), "Awake")]
    static class OwnPrefab
    {
        static void Prefix(ZNetScene __instance)
        {
            // Under an inactive object the copy stays a prefab, and does not come to life.
            var inactiveParent = new GameObject("Beacon prefabs");
            inactiveParent.SetActive(false);
            var fire = Object.Instantiate(__instance.m_prefabs.Find(prefab => prefab.name == "fire_pit"), inactiveParent.transform);
            fire.name = Commands.Fire;
            __instance.m_prefabs.Add(fire);
        }
    }
#endif
}
