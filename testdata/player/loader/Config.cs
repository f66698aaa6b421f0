using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;

namespace BepInEx.Configuration
{
    // Reads a .cfg file, and never writes one.
    public class ConfigFile
    {
        readonly Dictionary<string, string> written = new Dictionary<string, string>();

        public bool SaveOnConfigSet { get; set; }

        public ConfigFile(string configPath, bool saveOnInit)
        {
            string section = "";
            foreach (string raw in File.Exists(configPath) ? File.ReadAllLines(configPath) : new string[0])
            {
                string line = raw.Trim();
                var pair = line.Split(new[] { '=' }, 2);
                if (line.StartsWith("[") && line.EndsWith("]")) section = line;
                else if (pair.Length == 2 && !line.StartsWith("#")) written[section + pair[0].Trim()] = pair[1].Trim();
            }
        }

        public ConfigEntry<T> Bind<T>(string section, string key, T defaultValue, string description)
        {
            if (!written.TryGetValue($"[{section}]{key}", out string text)) return new ConfigEntry<T> { Value = defaultValue };
            object value = typeof(T).IsEnum ? Enum.Parse(typeof(T), text, true) : Convert.ChangeType(text, typeof(T), CultureInfo.InvariantCulture);
            return new ConfigEntry<T> { Value = (T)value };
        }
    }

    public sealed class ConfigEntry<T>
    {
        public T Value { get; set; }
    }
}
