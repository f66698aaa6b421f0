// Saved objects with the game's overloads, for the gameplay calls that a dedicated server can take.
using System.Collections.Generic;
using UnityEngine;

public static class StringExtensionMethods
{
    public static int GetStableHashCode(this string str) => str.Length * 1000 + str[0];
}

public class ZDO
{
    readonly Dictionary<string, object> values = new Dictionary<string, object>();
    long owner;

    public ZDOID m_uid;

    public int GetPrefab() => "sign".GetStableHashCode();
    public bool IsOwner() => owner == ZDOMan.GetSessionID();
    public void SetOwner(long uid) => owner = uid;

    // Each type has its own table.
    T Get<T>(string name, T otherwise) => values.TryGetValue(typeof(T) + name, out object value) ? (T)value : otherwise;
    void Put<T>(string name, T value) => values[typeof(T) + name] = value;

    public int GetInt(string name, int defaultValue = 0) => Get(name, defaultValue);
    public bool GetInt(string name, out int value) => (value = Get(name, 0)) != 0;
    public float GetFloat(string name, float defaultValue = 0) => Get(name, defaultValue);
    public bool GetFloat(string name, out float value) => (value = Get(name, 0f)) != 0;
    public long GetLong(string name, long defaultValue = 0) => Get(name, defaultValue);
    public string GetString(string name, string defaultValue = "") => Get(name, defaultValue);
    public Vector3 GetVec3(string name, Vector3 defaultValue) => Get(name, defaultValue);
    public byte[] GetByteArray(string name, byte[] defaultValue = null) => Get(name, defaultValue);

    public void Set(string name, bool value) => Put(name, value ? 1 : 0);
    public void Set(string name, int value) => Put(name, value);
    public void Set(string name, float value) => Put(name, value);
    public void Set(string name, long value) => Put(name, value);
    public void Set(string name, string value) => Put(name, value);
    public void Set(string name, Vector3 value) => Put(name, value);
    public void Set(string name, byte[] bytes) => Put(name, bytes);
}

public class ZDOMan
{
    readonly Dictionary<ZDOID, ZDO> m_objectsByID = new Dictionary<ZDOID, ZDO>();

    public static ZDOMan instance { get; } = new ZDOMan();
    public static long GetSessionID() => -9007199254740993;

    public ZDO CreateNewZDO(ZDOID uid) => m_objectsByID[uid] = new ZDO { m_uid = uid };
    public ZDO GetZDO(ZDOID id) => m_objectsByID.TryGetValue(id, out ZDO zdo) ? zdo : null;

    public void DestroyZDO(ZDO zdo)
    {
        if (zdo.IsOwner()) m_objectsByID.Remove(zdo.m_uid);
    }
}

public class ZNetView : MonoBehaviour { }

public class ZNetScene
{
    public static ZNetScene instance { get; } = new ZNetScene();

    public ZNetView FindInstance(ZDO zdo) => null;
    public GameObject FindInstance(ZDOID id) => null;
    public void Destroy(GameObject go) => Object.Destroy(go);
}
