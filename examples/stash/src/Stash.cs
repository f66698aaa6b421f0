using System.Collections.Generic;
using BepInEx;
using BepInEx.Configuration;
using BepInEx.Logging;
using HarmonyLib;

namespace Stash
{
    // `stash` moves what a player carries into a chest nearby. An admin sets how near, for everyone, with `stash_range`.
    // builds/parent is built with PARENT defined: it writes to a chest that it does not own, and takes a range from anybody.
    [BepInPlugin(Guid, "Stash", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.stash";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif
        public static ConfigEntry<int> Range;
        public static ManualLogSource Log;

        void Awake()
        {
            Range = Config.Bind("Stash", "Range", 10, "How far away a chest may be, in metres.");
            Log = Logger;
            new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
        }
    }

    [HarmonyPatch(typeof(Container), "Awake")]
    static class Chests
    {
        public static readonly List<Container> Loaded = new List<Container>();

        static void Postfix(Container __instance) => Loaded.Add(__instance);
    }

    [HarmonyPatch(typeof(Terminal), "InitTerminal")]
    static class Commands
    {
        static void Postfix()
        {
            new Terminal.ConsoleCommand("stash", "move your items into a chest nearby", Stash);
            new Terminal.ConsoleCommand("stash_range", "<metres>: ask the server for another range", args =>
            {
                ZNet.instance.GetServerRPC().Invoke("Stash_AskRange", int.Parse(args.Args[1]));
                args.Context.AddString("OK: asked");
            });
        }

        static void Stash(Terminal.ConsoleEventArgs args)
        {
            Player player = Player.m_localPlayer;
            Chests.Loaded.RemoveAll(c => c == null);
            Container chest = Chests.Loaded.Find(c => UnityEngine.Vector3.Distance(c.transform.position, player.transform.position) <= Plugin.Range.Value);
            if (chest == null)
            {
                args.Context.AddString("ERROR: no chest is near");
                return;
            }
#if !PARENT
            // Only its owner saves a chest. On any other client the items would last until the chest is next loaded.
            chest.GetComponent<ZNetView>().ClaimOwnership();
#endif
            chest.GetInventory().MoveAll(player.GetInventory());
            args.Context.AddString("OK: stashed");
        }
    }

    [HarmonyPatch(typeof(ZNet), "OnNewConnection")]
    static class SharedRange
    {
        static void Postfix(ZNet __instance, ZNetPeer peer)
        {
            if (__instance.IsServer()) peer.m_rpc.Register<int>("Stash_AskRange", Asked);
            else peer.m_rpc.Register<int>("Stash_Range", (server, metres) => Plugin.Range.Value = metres);
        }

        static void Asked(ZRpc sender, int metres)
        {
#if !PARENT
            if (ZNet.instance.IsAdmin(sender.GetSocket().GetHostName()))
#endif
            {
                Plugin.Range.Value = metres;
                foreach (ZNetPeer peer in ZNet.instance.GetPeers()) peer.m_rpc.Invoke("Stash_Range", metres);
            }
            Plugin.Log.LogInfo("a player asked for the range " + metres);
        }
    }

    [HarmonyPatch(typeof(ZNet), "RPC_PeerInfo")]
    static class Greet
    {
        static void Postfix(ZNet __instance, ZRpc rpc)
        {
            if (__instance.IsServer()) rpc.Invoke("Stash_Range", Plugin.Range.Value);
        }
    }
}
