// A few of the game's gameplay types, with its names and shapes, for vt.clr to reach.
using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

public struct ZDOID
{
    readonly long m_user;

    public ZDOID(long userID, uint id) { m_user = userID; ID = id; }

    public long UserID => m_user;
    public uint ID { get; private set; }
    public bool IsNone() => m_user == 0 && ID == 0;
    public override string ToString() => m_user + ":" + ID;
}

public class HitData
{
    public struct DamageTypes
    {
        public float m_blunt, m_fire;

        public void Modify(float multiplier) { m_blunt *= multiplier; m_fire *= multiplier; }
    }

    public DamageTypes m_damage;
    public Vector3 m_point;
    public ZDOID m_attacker;

    public float GetTotalDamage() => m_damage.m_blunt + m_damage.m_fire;
}

public class Character : MonoBehaviour
{
    public enum Faction { Players, ForestMonsters }

    public Faction m_faction = Faction.ForestMonsters;
    public float m_fireResistance = 0.5f;
    float m_health = 100;

    public float GetHealth() => m_health;

    // As in the game, the resistance is taken off the caller's own HitData.
    public void Damage(HitData hit)
    {
        hit.m_damage.m_fire *= m_fireResistance;
        m_health -= hit.GetTotalDamage();
        if (m_health <= 0) Destroy(gameObject);
    }
}

public class Humanoid : Character
{
    readonly Inventory m_inventory = new Inventory();

    public Inventory GetInventory() => m_inventory;
}

public class Player : Humanoid
{
    public static Player m_localPlayer;
    public float m_maxCarryWeight = 300;
    public Dictionary<string, string> m_customData = new Dictionary<string, string>();

    void Awake() => m_localPlayer = this;
}

public class ItemDrop : MonoBehaviour
{
    public class ItemData
    {
        public string m_name;
        public int m_stack, m_quality;
    }
}

public class Inventory
{
    readonly List<ItemDrop.ItemData> m_inventory = new List<ItemDrop.ItemData>();

    public List<ItemDrop.ItemData> GetAllItems() => m_inventory;
    public void AddItem(string name, int stack, int quality = 1) => m_inventory.Add(new ItemDrop.ItemData { m_name = name, m_stack = stack, m_quality = quality });
    public int CountItems(string name, int quality = -1) => m_inventory.Where(item => item.m_name == name && (quality < 0 || item.m_quality == quality)).Sum(item => item.m_stack);
}

public class Container : MonoBehaviour
{
    readonly Inventory m_inventory = new Inventory();

    public Inventory GetInventory() => m_inventory;
}
