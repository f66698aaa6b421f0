using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Security.Cryptography;
using BepInEx;
using BepInEx.Bootstrap;

namespace valheimCLI
{
    // cli_expect, and the standing file that is checked before every other command.
    static class Pins
    {
        public static string StandingFile;
        public static bool StandingIsStrict;

        static readonly string[] Exempt = { "cli_expect", "cli_manifest", "cli_world", "cli_build" };
        static readonly Dictionary<string, string> Hashes = new Dictionary<string, string>();

        public static string Hash(PluginInfo plugin)
        {
            if (Hashes.TryGetValue(plugin.Location, out string hash)) return hash;
            byte[] sum = new MD5CryptoServiceProvider().ComputeHash(File.ReadAllBytes(plugin.Location));
            return Hashes[plugin.Location] = BitConverter.ToString(sum).Replace("-", "").ToLowerInvariant();
        }

        public static List<string> Refusal(string command)
        {
            var lines = StandingFile == null || Exempt.Contains(command.Split(' ')[0]) ? new List<string>() : Standing();
            if (lines.Count > 0)
                lines.Add($"ERROR: code=expectation_mismatch message=Refused: this game does not match {StandingFile}; cli_manifest, cli_world and cli_expect still answer.");
            return lines;
        }

        public static IEnumerable<string> Expect(string[] words)
        {
            bool strict = words.Contains("--strict");
            var pairs = words.Where(word => word != "--strict").ToArray();
            if (pairs.Length == 0 && StandingFile == null) return new[] { "OK: EXPECT off (no file) strict=false file=" };
            var lines = pairs.Length == 0 ? Standing() : Mismatches(pairs, strict);
            lines.Add(lines.Count > 0 ? $"ERROR: code=expectation_mismatch mismatches={lines.Count}"
                : pairs.Length == 0 ? $"OK: EXPECT holds strict={Json.Of(StandingIsStrict)} file={StandingFile}"
                : $"OK: EXPECT {pairs.Length} expectation(s) met{(strict ? " (strict)" : "")}");
            return lines;
        }

        static List<string> Standing() => Mismatches(File.ReadAllLines(StandingFile).Select(line => line.Split('#')[0].Trim())
            .Where(line => line != "" && (ZNet.instance || !IsWorldKey(line.Split('=')[0]))), StandingIsStrict);

        static bool IsWorldKey(string key) => key == "world" || key == "worlduid" || key == "seed";
        static bool Same(string a, string b) => string.Equals(a.Replace(' ', '_'), b, StringComparison.OrdinalIgnoreCase);

        static List<string> Mismatches(IEnumerable<string> pairs, bool strict)
        {
            var problems = new List<string>();
            var unlisted = Chainloader.PluginInfos.Values.ToList();
            var world = ZNet.instance ? ZNet.World : null;
            bool worldListed = world == null;
            foreach (var pair in pairs.Select(text => text.Split('=')))
            {
                string key = pair[0], value = pair[1];
                if (IsWorldKey(key))
                {
                    worldListed |= key != "seed";
                    string actual = key == "world" ? world?.m_name : key == "seed" ? world?.m_seedName : world?.m_uid.ToString();
                    if (actual == null || value != "any" && !Same(actual, value)) problems.Add($"{key}: {actual ?? "no world loaded"}, expected {value}");
                    continue;
                }
                var plugin = Chainloader.PluginInfos.Values.FirstOrDefault(p =>
                    Same(p.Metadata.GUID, key) || Same(p.Metadata.Name, key) || Same(Path.GetFileNameWithoutExtension(p.Location), key));
                unlisted.Remove(plugin);
                if (plugin == null && value != "absent") problems.Add($"{key}: not loaded, expected {value}");
                else if (plugin != null && value == "absent") problems.Add($"{key}: loaded ({plugin.Location}), expected absent");
                else if (plugin != null && value != "any" && !Hash(plugin).StartsWith(value))
                    problems.Add($"{key}: md5 {Hash(plugin).Remove(8)}, expected {value} ({plugin.Location})");
                else if (plugin != null && value != "any" && File.GetLastWriteTime(plugin.Location) > System.Diagnostics.Process.GetCurrentProcess().StartTime.AddSeconds(2))
                    problems.Add($"{key}: file matches but was written after the game loaded it; the running code may be the previous build");
            }
            if (strict) problems.AddRange(unlisted.Select(p => $"{p.Metadata.GUID}: loaded but not listed (strict), md5 {Hash(p).Remove(8)} ({p.Location})"));
            if (strict && !worldListed) problems.Add($"world: {world.m_name} (uid {world.m_uid}) is loaded but not listed (strict); add world=, worlduid= or world=any");
            return problems.ConvertAll(problem => "MISMATCH " + problem);
        }
    }
}
