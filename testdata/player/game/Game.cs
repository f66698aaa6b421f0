using System;
using System.Collections;
using System.Collections.Generic;
using UnityEngine;

internal class Version
{
    public const uint c_networkVersion = 40;
}

public class ZLog
{
    public static void Log(object o) => Debug.Log(Stamped(o));
    public static void LogWarning(object o) => Debug.LogWarning(Stamped(o));
    public static void LogError(object o) => Debug.LogError(Stamped(o));

    static string Stamped(object o) => FormattableString.Invariant($"{DateTime.Now:MM/dd/yyyy HH:mm:ss}: {o}\n");
}

// The first scene. A dedicated server goes straight on to its world.
public class FejdStartup : MonoBehaviour
{
    void Awake()
    {
        ZLog.Log($"Valheim version: l-1.0.16 (network version {Version.c_networkVersion})");
        gameObject.AddComponent<Console>();
    }

    void Start()
    {
        ZNet.m_world = World.GetCreateWorld(Argument("-savedir"), Argument("-world"));
        var main = new GameObject("_NetScene");
        foreach (var type in new[] { typeof(Game), typeof(ZoneSystem), typeof(EnvMan), typeof(ZNet), typeof(SteamManager) }) main.AddComponent(type);
    }

    static string Argument(string flag)
    {
        var words = Environment.GetCommandLineArgs();
        return words[Array.LastIndexOf(words, flag) + 1];
    }
}

public class Game : MonoBehaviour
{
    public static Game instance { get; private set; }

    void Awake() => instance = this;

    void OnApplicationQuit()
    {
        ZLog.Log("Game - OnApplicationQuit");
        ZNet.instance.Shutdown();
    }
}

public class ZNet : MonoBehaviour
{
    internal static World m_world;
    static bool m_isServer = true;
    bool m_open;

    public static ZNet instance { get; private set; }
    public static World World => m_world;
    public bool HaveStopped { get; private set; }
    public bool IsServer() => m_isServer;
    public bool IsDedicated() => true;
    public bool IsOpen() => m_open;

    void Awake()
    {
        instance = this;
        foreach (string key in m_world.Load()) ZoneSystem.instance.SetGlobalKey(key);
    }

    IEnumerator Start()
    {
        while (!ZoneSystem.instance.LocationsGenerated) yield return null;
        m_open = true;
        ZLog.Log("Opened Steam server");
        ZLog.Log("Game server connected");
    }

    public void Save(bool sync)
    {
        m_world.Save(ZoneSystem.instance.GetGlobalKeys());
        ZLog.Log("World save (5/5) done. Total time [0ms]");
    }

    public void Shutdown(bool save = true)
    {
        ZLog.Log("ZNet Shutdown");
        if (save) Save(true);
        HaveStopped = true;
    }

    void OnDestroy() => ZLog.Log("ZNet OnDestroy");
}

public class ZoneSystem : MonoBehaviour
{
    readonly HashSet<string> m_globalKeys = new HashSet<string>();

    public static ZoneSystem instance { get; private set; }
    public bool LocationsGenerated { get; private set; }
    public void SetGlobalKey(string name) => m_globalKeys.Add(name.ToLowerInvariant());
    public bool GetGlobalKey(string name) => m_globalKeys.Contains(name.ToLowerInvariant());
    public List<string> GetGlobalKeys() => new List<string>(m_globalKeys);

    void Awake() => instance = this;

    IEnumerator Start()
    {
        yield return null;
        LocationsGenerated = true;
        ZLog.Log("Done generating locations, duration:0 ms");
    }
}

public class EnvMan : MonoBehaviour
{
    public long m_dayLengthSec = 1200;

    public static EnvMan instance { get; private set; }

    void Awake() => instance = this;
}

public class SteamManager : MonoBehaviour
{
    void OnDestroy() => ZLog.Log("Steam manager on destroy");
}
