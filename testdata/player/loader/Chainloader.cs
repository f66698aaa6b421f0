using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using BepInEx.Configuration;
using BepInEx.Logging;
using UnityEngine;

// Not above the oldest real loader that the tests meet, which warns of plugins built for a later one.
[assembly: AssemblyVersion("5.4.22.0")]

namespace BepInEx
{
    public static class Paths
    {
        public static string BepInExRootPath { get; set; }
        public static string ConfigPath => Path.Combine(BepInExRootPath, "config");
        public static string PluginPath => Path.Combine(BepInExRootPath, "plugins");
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class BepInPlugin : Attribute
    {
        public string GUID { get; }
        public string Name { get; }
        public Version Version { get; }

        public BepInPlugin(string GUID, string Name, string Version)
        {
            this.GUID = GUID;
            this.Name = Name;
            this.Version = new Version(Version);
        }
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public class BepInDependency : Attribute
    {
        [Flags]
        public enum DependencyFlags { HardDependency = 1, SoftDependency = 2 }

        public string DependencyGUID { get; }

        public BepInDependency(string DependencyGUID, DependencyFlags Flags = DependencyFlags.HardDependency) { this.DependencyGUID = DependencyGUID; }
        public BepInDependency(string DependencyGUID, string MinimumDependencyVersion) : this(DependencyGUID) { }
    }

    public class PluginInfo
    {
        public BepInPlugin Metadata { get; internal set; }
        public string Location { get; internal set; }
        public BaseUnityPlugin Instance { get; internal set; }
    }

    public abstract class BaseUnityPlugin : MonoBehaviour
    {
        public PluginInfo Info { get; }
        public ConfigFile Config { get; }
        protected ManualLogSource Logger { get; }

        protected BaseUnityPlugin()
        {
            Info = Bootstrap.Chainloader.PluginInfos[GetType().GetCustomAttribute<BepInPlugin>().GUID];
            Logger = new ManualLogSource(Info.Metadata.Name);
            Config = new ConfigFile(Path.Combine(Paths.ConfigPath, Info.Metadata.GUID + ".cfg"), false);
        }
    }
}

namespace BepInEx.Bootstrap
{
    // Loads plugins by GUID, each after its dependencies. It refuses none: the simulator has those rules.
    public static class Chainloader
    {
        static readonly ManualLogSource Log = new ManualLogSource("BepInEx");

        public static Dictionary<string, PluginInfo> PluginInfos { get; } = new Dictionary<string, PluginInfo>();
        public static GameObject ManagerObject { get; private set; }

        public static void Start()
        {
            Logging.Logger.Open(new ConfigFile(Path.Combine(Paths.ConfigPath, "BepInEx.cfg"), false));
            Log.LogMessage("BepInEx 5.4.22.0 - valheim_server");
            Log.LogMessage("Chainloader ready");
            Log.LogMessage("Chainloader started");
            ManagerObject = new GameObject("BepInEx_Manager");
            var found = Directory.GetFiles(Paths.PluginPath, "*.dll", SearchOption.AllDirectories).SelectMany(PluginsIn)
                .ToDictionary(type => type.GetCustomAttribute<BepInPlugin>().GUID);
            Log.LogInfo($"{found.Count} plugins to load");
            foreach (string guid in found.Keys.OrderBy(key => key, StringComparer.InvariantCultureIgnoreCase).ToList()) Load(guid, found);
            Log.LogMessage("Chainloader startup complete");
        }

        static IEnumerable<Type> PluginsIn(string path)
        {
            Type[] types;
            try { types = Assembly.LoadFile(path).GetTypes(); }
            catch (ReflectionTypeLoadException e) { types = e.Types; }
            catch (BadImageFormatException) { types = Type.EmptyTypes; }
            return types.Where(type => type != null && type.IsSubclassOf(typeof(BaseUnityPlugin)) && type.IsDefined(typeof(BepInPlugin)));
        }

        static void Load(string guid, Dictionary<string, Type> waiting)
        {
            if (!waiting.TryGetValue(guid, out var type)) return;
            waiting.Remove(guid);
            foreach (var dependency in type.GetCustomAttributes<BepInDependency>()) Load(dependency.DependencyGUID, waiting);
            var info = PluginInfos[guid] = new PluginInfo { Metadata = type.GetCustomAttribute<BepInPlugin>(), Location = type.Assembly.Location };
            Log.LogInfo($"Loading [{info.Metadata.Name} {info.Metadata.Version}]");
            info.Instance = (BaseUnityPlugin)ManagerObject.AddComponent(type);
        }
    }
}
