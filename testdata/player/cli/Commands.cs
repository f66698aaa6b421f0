using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using BepInEx;
using BepInEx.Bootstrap;
using HarmonyLib;

namespace valheimCLI
{
    static class Commands
    {
        const string Observe = "valheim.observe";
        static readonly string Instance = Guid.NewGuid().ToString("N");

        static void Add(string name, Func<string[], IEnumerable<string>> run) => new Terminal.ConsoleCommand(name, "ValheimCLI",
            args => run(args.Args.Skip(1).ToArray()).ToList().ForEach(args.Context.AddString));

        static void Add(string name, Func<string> run) => Add(name, _ => run().Split('\n'));

        public static void Register(PluginInfo self)
        {
            string loaded = DateTime.UtcNow.ToString("s") + "Z";
            Add("cli_expect", Pins.Expect);
            Add("cli_build", () => $"OK: BUILD guid={Plugin.Guid} version={self.Metadata.Version} assembly=valheimCLI source=plugins " +
                $"md5={Pins.Hash(self)} loaded={loaded} location={self.Location}");
            Add("cli_manifest", () => string.Concat(Chainloader.PluginInfos.Values.OrderBy(p => p.Metadata.GUID).Select(p =>
                $"PLUGIN guid={p.Metadata.GUID} name={p.Metadata.Name.Replace(' ', '_')} version={p.Metadata.Version} md5={Pins.Hash(p)} changed_since_load=no file={p.Location}\n"))
                + $"OK: MANIFEST plugins={Chainloader.PluginInfos.Count}");
            Add("cli_world", () => $"WORLD name={ZNet.World.m_name} seed={ZNet.World.m_seedName} uid={ZNet.World.m_uid} worldgen={ZNet.World.m_worldGenVersion} " +
                $"files=- files_hashed=not_at_load dir={ZNet.World.m_directory}\nOK: WORLD");
            Add("cli_peers", () => "OK: 0 peer(s)");
            Add("cli_save", () =>
            {
                ZNet.instance.Save(true);
                return $"OK: SAVE ms=0 world={ZNet.World.m_name} saveNumber={ZNet.World.m_saveNumber} dir={ZNet.World.m_directory}";
            });
            Add("cli_access", () => "ACCESS " + Json.Of(new
            {
                schemaVersion = 1, complete = true, devcommands = Terminal.m_cheat, cheatsAcknowledged = Terminal.m_cheatsConfirmed,
                allowOnServerClients = true, server = true, dedicated = true, joinedClient = false, localPlayer = false, profileAvailable = false,
            }));
            Add("cli_extensions", () =>
            {
                var commands = Observations.Keys.Select(name => new { name, help = "", readOnly = true, role = "Any", needsWorld = false, resultVersion = 1 });
                var observe = new { id = Observe, version = "1.1.0", instance = Instance, closing = false, cleanupError = "", commands };
                return $"EXTENSIONS {Json.Of(new { apiVersion = 1, extensions = new[] { observe } })}\nOK: EXTENSIONS";
            });
            Add("cli_extension", Extension);
        }

        static readonly Dictionary<string, Func<string[], object>> Observations = new Dictionary<string, Func<string[], object>>
        {
            ["harmony"] = words => Patches(words.FirstOrDefault()),
            ["config"] = words => Setting(Uri.UnescapeDataString(words[0]), Uri.UnescapeDataString(words[1]), Uri.UnescapeDataString(words[2])),
        };

        static IEnumerable<string> Extension(string[] words)
        {
            string name = Observations.Keys.FirstOrDefault(known => words.FirstOrDefault() == Observe + "/" + known);
            if (name == null) return new[] { "ERROR: code=no_extension_command message=Extension failed; see structured result." };
            object data = Observations[name](words.Skip(1).ToArray());
            return new[]
            {
                "EXTENSION_RESULT " + Json.Of(new { schemaVersion = 1, ok = true, extension = Observe, instance = Instance, code = "", message = "Completed", data }),
                "OK: EXTENSION",
            };
        }

        static object Patches(string owner)
        {
            var methods = from method in Harmony.GetAllPatchedMethods()
                          let info = Harmony.GetPatchInfo(method)
                          let kinds = new Dictionary<string, IList<Patch>> { ["prefix"] = info.Prefixes, ["postfix"] = info.Postfixes, ["transpiler"] = info.Transpilers, ["finalizer"] = info.Finalizers }
                          let patches = kinds.SelectMany(kind => kind.Value.Select(p => new { p.owner, kind = kind.Key, p.priority, patch = Name(p.PatchMethod) })).ToList()
                          where patches.Any(p => owner == null || p.owner == owner)
                          select new { method = Name(method), patches };
            return new { source = "harmony-patches", complete = true, owner, methods };
        }

        // Only the real loader has a list of settings, so the stubs cannot name its types.
        static object Setting(string guid, string section, string key)
        {
            var entries = (Chainloader.PluginInfos[guid].Instance.Config as object as IEnumerable).Cast<object>();
            Func<object, string, object> call = (on, method) => on.GetType().GetMethod(method).Invoke(on, null);
            object value = entries.Where(pair => call(pair, "get_Key").ToString() == section + "." + key)
                .Select(pair => call(call(pair, "get_Value"), "GetSerializedValue")).FirstOrDefault();
            return new { source = "bepinex-config", complete = true, guid, section, key, server = ZNet.instance.IsServer(), found = value != null, value };
        }

        static string Name(MethodBase m) => $"{m.DeclaringType.FullName}::{m.Name}({string.Join(",", m.GetParameters().Select(p => p.ParameterType.FullName))})";
    }

    static class Json
    {
        public static string Of(object value)
        {
            if (value == null) return "null";
            if (value is bool || value is int) return value.ToString().ToLowerInvariant();
            if (value is string text) return '"' + text.Replace("\\", "\\\\").Replace("\"", "\\\"") + '"';
            if (value is IEnumerable list) return "[" + string.Join(",", list.Cast<object>().Select(Of)) + "]";
            return "{" + string.Join(",", value.GetType().GetProperties().Select(p => Of(p.Name) + ":" + Of(p.GetValue(value)))) + "}";
        }
    }
}
