using System.Collections.Generic;
using BepInEx;
using HarmonyLib;
using UnityEngine;

namespace Ironhide
{
    // A boar that shrugs off arrows and spears, and drops iron.
    // builds/parent is built with PARENT defined: it changes a copy of the resistances, and keeps the boar's loot.
    [BepInPlugin(Guid, "Ironhide", Version)]
    public class Plugin : BaseUnityPlugin
    {
        const string Guid = "example.ironhide";
#if PARENT
        const string Version = "1.0.0";
#else
        const string Version = "1.1.0";
#endif

        void Awake() => new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
    }

    [HarmonyPatch(typeof(ZNetScene), "Awake")]
    static class AddCreature
    {
        static GameObject prefab;

        static void Prefix(ZNetScene __instance)
        {
            if (prefab == null) prefab = Make(__instance.m_prefabs);
            __instance.m_prefabs.Add(prefab);
        }

        static GameObject Make(List<GameObject> prefabs)
        {
            // Under an inactive object the copy stays a prefab, and does not come to life.
            var holder = new GameObject("Ironhide prefabs");
            holder.SetActive(false);
            Object.DontDestroyOnLoad(holder);
            GameObject made = Object.Instantiate(prefabs.Find(one => one.name == "Boar"), holder.transform);
            made.name = "Ironhide";

            var character = made.GetComponent<Character>();
            character.m_health = 80;
            HitData.DamageModifiers resistances = character.m_damageModifiers;
            resistances.m_pierce = HitData.DamageModifier.Resistant;
#if !PARENT
            character.m_damageModifiers = resistances; // it is a struct

            var iron = new CharacterDrop.Drop { m_prefab = prefabs.Find(one => one.name == "Iron"), m_amountMin = 2, m_amountMax = 2 };
            made.GetComponent<CharacterDrop>().m_drops = new List<CharacterDrop.Drop> { iron };
#endif
            return made;
        }
    }
}
