using System;
using System.Collections.Generic;
using System.Linq;
using BepInEx;
using HarmonyLib;

namespace Larder
{
    // Crafting, building and fuelling take what the player lacks from the chests within 10 m.
    // builds/parent is built with PARENT defined: it compares the range with a squared distance.
    [BepInPlugin(Guid, "Larder", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.larder";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    static class Chests
    {
        const float Range = 10;

        public static readonly List<Container> Loaded = new List<Container>();

        // The chests that back an inventory: none, unless it is the local player's.
        public static List<Container> Behind(Inventory inventory)
        {
            Player player = Player.m_localPlayer;
            if (player == null || inventory != player.GetInventory()) return new List<Container>();
            Loaded.RemoveAll(chest => chest == null);
#if PARENT
            return Loaded.FindAll(chest => (chest.transform.position - player.transform.position).sqrMagnitude < Range);
#else
            return Loaded.FindAll(chest => (chest.transform.position - player.transform.position).sqrMagnitude < Range * Range);
#endif
        }

        public static int Count(Inventory inventory, string name, int quality) =>
            Behind(inventory).Sum(chest => chest.GetInventory().CountItems(name, quality, true));
    }

    [HarmonyPatch(typeof(Container), "Awake")]
    static class NoteChest
    {
        static void Postfix(Container __instance)
        {
            if (__instance.GetInventory() != null) Chests.Loaded.Add(__instance); // the hammer's preview has none
        }
    }

    // Recipes and pieces ask this.
    [HarmonyPatch(typeof(Inventory), "CountItems")]
    static class CountChests
    {
        static void Postfix(Inventory __instance, string name, int quality, ref int __result) => __result += Chests.Count(__instance, name, quality);
    }

    // Smelters and fires ask this.
    [HarmonyPatch(typeof(Inventory), "HaveItem", typeof(string), typeof(bool))]
    static class LookInChests
    {
        static void Postfix(Inventory __instance, string name, ref bool __result) => __result = __result || Chests.Count(__instance, name, -1) > 0;
    }

    [HarmonyPatch(typeof(Inventory), "RemoveItem", typeof(string), typeof(int), typeof(int), typeof(bool))]
    static class TakeFromChests
    {
        static void Prefix(Inventory __instance, string name, int amount, int itemQuality)
        {
            int carried = __instance.CountItems(name, itemQuality, true) - Chests.Count(__instance, name, itemQuality);
            int lacking = amount - carried;
            foreach (Container chest in Chests.Behind(__instance))
            {
                int taken = Math.Min(lacking, chest.GetInventory().CountItems(name, itemQuality, true));
                if (taken <= 0) continue;
                chest.GetComponentInParent<ZNetView>().ClaimOwnership(); // only its owner saves a chest
                chest.GetInventory().RemoveItem(name, taken, itemQuality, true);
                lacking -= taken;
            }
        }
    }
}
