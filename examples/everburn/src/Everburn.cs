using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Everburn
{
    // A torch that never burns out, and its recipe.
    // builds/parent is built with PARENT defined: it registers nothing on a dedicated server.
    [BepInPlugin(Guid, "Everburn", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.everburn";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif

        void Awake()
        {
#if PARENT
            // A server draws nothing, but it still has to know the prefab of a dropped torch.
            if (Application.isBatchMode) return;
#endif
            new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
        }
    }

    static class Torch
    {
        static GameObject prefab;

        // Whichever registry wakes first supplies the game's torch to copy.
        public static GameObject Prefab(GameObject original)
        {
            if (prefab != null) return prefab;
            // Under an inactive object the copy stays a prefab, and does not come to life.
            var inactiveParent = new GameObject("Everburn prefabs");
            inactiveParent.SetActive(false);
            Object.DontDestroyOnLoad(inactiveParent);
            prefab = Object.Instantiate(original, inactiveParent.transform);
            prefab.name = "EverburnTorch";
            var shared = prefab.GetComponent<ItemDrop>().m_itemData.m_shared;
            shared.m_name = "Everburning torch";
            shared.m_useDurability = false;
            return prefab;
        }
    }

    [HarmonyPatch(typeof(ZNetScene), "Awake")]
    static class AddPrefab
    {
        static void Prefix(ZNetScene __instance) =>
            __instance.m_prefabs.Add(Torch.Prefab(__instance.m_prefabs.Find(prefab => prefab.name == "Torch")));
    }

    [HarmonyPatch(typeof(ObjectDB), "Awake")]
    static class AddItem
    {
        static void Postfix(ObjectDB __instance)
        {
            var original = __instance.GetItemPrefab("Torch");
            if (original == null) return; // the menu's database starts empty
            var torch = Torch.Prefab(original);
            __instance.m_items.Add(torch);
            AccessTools.Method(typeof(ObjectDB), "UpdateRegisters").Invoke(__instance, null);

            var recipe = ScriptableObject.CreateInstance<Recipe>();
            recipe.name = "Recipe_EverburnTorch";
            recipe.m_item = torch.GetComponent<ItemDrop>();
            recipe.m_resources = new[] { Needs(__instance, "Wood", 1), Needs(__instance, "Resin", 20) };
            __instance.m_recipes.Add(recipe);
        }

        static Piece.Requirement Needs(ObjectDB db, string item, int amount) =>
            new Piece.Requirement { m_resItem = db.GetItemPrefab(item).GetComponent<ItemDrop>(), m_amount = amount };
    }
}
