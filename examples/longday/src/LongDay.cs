using System.Collections.Generic;
using BepInEx;
using BepInEx.Configuration;
using HarmonyLib;

namespace LongDay
{
    // Sets the length of a day. Every side must agree on it, so the server sends its setting and turns other versions away.
    // builds/parent is built with PARENT defined: the release before either. builds/old is the one before that.
    [BepInPlugin(Guid, "LongDay", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.longday";
#if OLD
        public const string Version = "0.9.0";
#elif PARENT
        public const string Version = "1.0.0";
#else
        public const string Version = "1.1.0";
#endif
        public static ConfigEntry<int> Minutes;

        void Awake()
        {
            Minutes = Config.Bind("Day", "Minutes", 45, "The length of a day and its night.");
            Config.SaveOnConfigSet = false; // a server's value stays out of the player's file
            new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
        }
    }

    [HarmonyPatch(typeof(EnvMan), "FixedUpdate")]
    static class DayLength
    {
        static void Prefix(EnvMan __instance) => __instance.m_dayLengthSec = Plugin.Minutes.Value * 60;
    }

#if !PARENT
    [HarmonyPatch(typeof(ZNet), "OnNewConnection")]
    static class Greet
    {
        public static readonly HashSet<ZRpc> SameVersion = new HashSet<ZRpc>();
        public static int? OwnMinutes;

        // A prefix, so that the version is on its way before the game's own handshake.
        static void Prefix(ZNet __instance, ZNetPeer peer)
        {
            if (__instance.IsServer())
            {
                peer.m_rpc.Register<string>("LongDay_Version", (rpc, version) => { if (version == Plugin.Version) SameVersion.Add(rpc); });
                return;
            }
            peer.m_rpc.Register<int>("LongDay_Minutes", (rpc, minutes) =>
            {
                OwnMinutes = OwnMinutes ?? Plugin.Minutes.Value;
                Plugin.Minutes.Value = minutes;
            });
            peer.m_rpc.Invoke("LongDay_Version", Plugin.Version);
        }
    }

    [HarmonyPatch(typeof(ZNet), "RPC_PeerInfo")]
    static class Admit
    {
        const int ErrorVersion = 3;

        static bool Prefix(ZNet __instance, ZRpc rpc)
        {
            if (!__instance.IsServer()) return true;
            if (!Greet.SameVersion.Remove(rpc))
            {
                rpc.Invoke("Error", ErrorVersion);
                return false;
            }
            rpc.Invoke("LongDay_Minutes", Plugin.Minutes.Value);
            return true;
        }
    }

    [HarmonyPatch(typeof(ZNet), "OnDestroy")]
    static class Leave
    {
        static void Postfix()
        {
            Plugin.Minutes.Value = Greet.OwnMinutes ?? Plugin.Minutes.Value;
            Greet.OwnMinutes = null;
        }
    }
#endif
}
