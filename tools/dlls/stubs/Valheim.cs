using System.Collections.Generic;
using UnityEngine;

[assembly: System.Reflection.AssemblyVersion("0.0.0.0")]

internal class Version
{
    public enum World { DeepNorth = 41 }

    public const World c_WorldVersion = World.DeepNorth;
#if OLD_NETWORK
    public const uint c_networkVersion = 39;
#else
    public const uint c_networkVersion = 42;
#endif
}

public abstract class Terminal : MonoBehaviour
{
    public delegate void ConsoleEvent(ConsoleEventArgs args);
    public delegate List<string> ConsoleOptionsFetcher();

    public class ConsoleEventArgs
    {
        public string[] Args;
        public Terminal Context;
    }

    public class ConsoleCommand
    {
        public ConsoleCommand(string command, string description, ConsoleEvent action, bool isCheat = false,
            bool isNetwork = false, bool onlyServer = false, bool isSecret = false, bool allowInDevBuild = false,
            bool hideBehindDevCommands = false, ConsoleOptionsFetcher optionsFetcher = null,
            bool alwaysRefreshTabOptions = false, bool remoteCommand = false, bool onlyAdmin = false) { }
    }

    public void AddString(string text) { }
}

public class ZNetScene : MonoBehaviour
{
    public static ZNetScene instance => null;
    public List<GameObject> m_prefabs;
    public GameObject GetPrefab(string name) => null;
}

public class WorldGenerator
{
    public static WorldGenerator instance => null;
    public float GetHeight(float wx, float wy) => 0;
}

public class ZDO
{
    public bool Persistent { get; set; }
}

public class ZDOMan
{
    public static ZDOMan instance => null;
    public bool GetAllZDOsWithPrefabIterative(string prefab, List<ZDO> zdos, ref int index) => true;
}

public class ZNetView : MonoBehaviour
{
    public ZDO GetZDO() => null;
    public void ClaimOwnership() { }
}

public class ZoneSystem : MonoBehaviour
{
    public static ZoneSystem instance => null;
    public float GetGroundHeight(Vector3 p) => 0;
    public void SetGlobalKey(string name) { }
}

public class ZRpc
{
    public void Register<T>(string name, System.Action<ZRpc, T> f) { }
    public void Invoke(string method, params object[] parameters) { }
    public ISocket GetSocket() => null;
}

public interface ISocket
{
    string GetHostName();
}

public class ZNetPeer
{
    public ZRpc m_rpc;
}

public class ZNet : MonoBehaviour
{
    public static ZNet instance => null;
    public bool IsServer() => false;
    public bool IsAdmin(string hostName) => false;
    public List<ZNetPeer> GetPeers() => null;
    public ZRpc GetServerRPC() => null;
}

public class EnvMan : MonoBehaviour
{
    public long m_dayLengthSec;
}

public class HitData
{
    public enum DamageModifier { Normal, Resistant }

    public struct DamageModifiers
    {
        public DamageModifier m_pierce;
    }
}

public class Character : MonoBehaviour
{
    public float m_health;
    public HitData.DamageModifiers m_damageModifiers;
}

public class CharacterDrop : MonoBehaviour
{
    public List<Drop> m_drops;

    public class Drop
    {
        public GameObject m_prefab;
        public int m_amountMin, m_amountMax;
    }
}

public class Inventory
{
    public void MoveAll(Inventory fromInventory) { }
    public int CountItems(string name, int quality, bool matchWorldLevel) => 0;
    public void RemoveItem(string name, int amount, int itemQuality, bool worldLevelBased) { }
}

public class Container : MonoBehaviour
{
    public Inventory GetInventory() => null;
}

public class Humanoid : Character
{
    public Inventory GetInventory() => null;
}

public class Player : Humanoid
{
    public static Player m_localPlayer;
    public float m_maxCarryWeight;
    public Dictionary<string, string> m_customData;
}

public class Vagon : MonoBehaviour { }

public class ItemDrop : MonoBehaviour
{
    public ItemData m_itemData;

    public class ItemData
    {
        public SharedData m_shared;

        public class SharedData
        {
            public string m_name;
            public bool m_useDurability;
        }
    }
}

public class Piece : MonoBehaviour
{
    public class Requirement
    {
        public ItemDrop m_resItem;
        public int m_amount;
    }
}

public class Recipe : ScriptableObject
{
    public ItemDrop m_item;
    public Piece.Requirement[] m_resources;
}

public class ObjectDB : MonoBehaviour
{
    public List<GameObject> m_items;
    public List<Recipe> m_recipes;
    public GameObject GetItemPrefab(string name) => null;
}
