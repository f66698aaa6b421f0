using System.Collections.Generic;
using System.Globalization;
using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Marker
{
    // builds/candidate is this source. builds/parent is built with PARENT
    // defined: the release before the fix, which replies OK and places nothing.
    [BepInPlugin(Guid, "Marker", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.marker";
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
        const string Pole = "wood_pole2";

        static void Postfix()
        {
            new Terminal.ConsoleCommand("marker_place", "<x> <z>: place a pole on the ground", Place);
            new Terminal.ConsoleCommand("marker_count", "count the poles of this world", Count);
        }

        static void Place(Terminal.ConsoleEventArgs args)
        {
            float x, z;
            if (args.Args.Length != 3 || !Number(args.Args[1], out x) || !Number(args.Args[2], out z))
            {
                args.Context.AddString("ERROR: usage: marker_place <x> <z>");
                return;
            }
            if (!InWorld(args)) return;
#if !PARENT
            var ground = new Vector3(x, WorldGenerator.instance.GetHeight(x, z), z);
            Object.Instantiate(ZNetScene.instance.GetPrefab(Pole), ground, Quaternion.identity);
#endif
            args.Context.AddString($"OK: marked {args.Args[1]} {args.Args[2]}");
        }

        static void Count(Terminal.ConsoleEventArgs args)
        {
            if (!InWorld(args)) return;
            var poles = new List<ZDO>();
            int index = 0;
            while (!ZDOMan.instance.GetAllZDOsWithPrefabIterative(Pole, poles, ref index)) { }
            args.Context.AddString($"OK: markers count={poles.Count}");
        }

        static bool InWorld(Terminal.ConsoleEventArgs args)
        {
            if (ZNetScene.instance != null) return true;
            args.Context.AddString("ERROR: no world is loaded");
            return false;
        }

        static bool Number(string text, out float value) =>
            float.TryParse(text, NumberStyles.Float, CultureInfo.InvariantCulture, out value);
    }
}
