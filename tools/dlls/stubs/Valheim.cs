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
    public const uint c_networkVersion = 40;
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
    public GameObject GetPrefab(string name) => null;
}

public class WorldGenerator
{
    public static WorldGenerator instance => null;
    public float GetHeight(float wx, float wy) => 0;
}

public class ZDO { }

public class ZDOMan
{
    public static ZDOMan instance => null;
    public bool GetAllZDOsWithPrefabIterative(string prefab, List<ZDO> zdos, ref int index) => true;
}
