using System;

#if INSTALLED
[assembly: System.Reflection.AssemblyVersion("5.4.23.5")]
#else
// BepInEx warns of a plugin that was built against a later version than its own.
[assembly: System.Reflection.AssemblyVersion("5.4.0.0")]
#endif

namespace BepInEx
{
    public abstract class BaseUnityPlugin : UnityEngine.MonoBehaviour
    {
        protected Logging.ManualLogSource Logger => null;
        public Configuration.ConfigFile Config => null;
    }

    public static class Paths
    {
        public static string BepInExRootPath => null;
        public static string PluginPath => null;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class BepInPlugin : Attribute
    {
        public BepInPlugin(string GUID, string Name, string Version) { }
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public class BepInDependency : Attribute
    {
        [Flags]
        public enum DependencyFlags { HardDependency = 1, SoftDependency = 2 }

        public BepInDependency(string DependencyGUID, DependencyFlags Flags = DependencyFlags.HardDependency) { }
        public BepInDependency(string DependencyGUID, string MinimumDependencyVersion) { }
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public class BepInIncompatibility : Attribute
    {
        public BepInIncompatibility(string IncompatibilityGUID) { }
    }

    [AttributeUsage(AttributeTargets.Class, AllowMultiple = true)]
    public class BepInProcess : Attribute
    {
        public BepInProcess(string ProcessName) { }
    }
}

namespace BepInEx.Logging
{
    public class ManualLogSource
    {
        public void LogInfo(object data) { }
        public void LogWarning(object data) { }
        public void LogError(object data) { }
    }
}

namespace BepInEx.Configuration
{
    public class ConfigFile
    {
        public bool SaveOnConfigSet { get; set; }
        public ConfigEntry<T> Bind<T>(string section, string key, T defaultValue, string description) => null;
    }

    public sealed class ConfigEntry<T>
    {
        public T Value { get; set; }
    }
}
