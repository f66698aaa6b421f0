using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Camp
{
    // A player pitches a named camp: a bed where they stand, and a name that stays with the character.
    // builds/parent is built with PARENT defined: it loses the bed with its zone, and the name at a logout.
    [BepInPlugin(Guid, "Camp", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.camp";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif
        public const string NameKey = "camp.name";

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    [HarmonyPatch(typeof(Terminal), "InitTerminal")]
    static class Commands
    {
        static void Postfix() => new Terminal.ConsoleCommand("camp_pitch", "<name>: pitch a camp here", Pitch);

        static void Pitch(Terminal.ConsoleEventArgs args)
        {
            var player = Player.m_localPlayer;
            if (player == null || args.Args.Length != 2)
            {
                args.Context.AddString("ERROR: usage, as a player: camp_pitch <name>");
                return;
            }
            var spot = player.transform.position;
            spot.x += 3;
            spot.y = ZoneSystem.instance.GetGroundHeight(spot);
#if PARENT
            // Meant to keep camps out of the save file. The game also destroys such an object as its zone unloads.
            var bed = Object.Instantiate(ZNetScene.instance.GetPrefab("bed"), spot, Quaternion.identity);
            bed.GetComponent<ZNetView>().GetZDO().Persistent = false;
#else
            Object.Instantiate(ZNetScene.instance.GetPrefab("bed"), spot, Quaternion.identity);
#endif
            player.m_customData[Plugin.NameKey] = args.Args[1];
            args.Context.AddString("OK: pitched");
        }
    }

    [HarmonyPatch(typeof(Player), "OnSpawned")]
    static class DefaultName
    {
        static void Postfix(Player __instance)
        {
#if !PARENT
            if (__instance.m_customData.ContainsKey(Plugin.NameKey)) return;
#endif
            __instance.m_customData[Plugin.NameKey] = "Nowhere";
        }
    }
}
