using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using BepInEx;
using BepInEx.Logging;
using HarmonyLib;

[assembly: System.Reflection.AssemblyVersion("1.1.0.0")]

// A stand-in for ValheimCLI, with enough of its protocol for a dedicated server.
namespace valheimCLI
{
    [BepInPlugin(Guid, "valheimCLI", "1.1.0")]
    public class Plugin : BaseUnityPlugin
    {
        internal const string Guid = "valheimCLI.valheimCLI";
        internal static readonly ManualLogSource Log = BepInEx.Logging.Logger.CreateLogSource("valheimCLI");
        static List<string> output;
        Server server;

        // Like the real one it patches first, so it opens no port if that throws.
        void Awake()
        {
            new Harmony(Guid).PatchAll(typeof(Plugin).Assembly);
            string file = Config.Bind("Expectations", "File", "", "").Value;
            Pins.StandingFile = file == "" ? null : Path.Combine(Paths.ConfigPath, file);
            Pins.StandingIsStrict = Config.Bind("Expectations", "Strict", false, "").Value;
            Commands.Register(Info);
            int port = Config.Bind("Server", "Port", 5555, "").Value;
            if (Config.Bind("Server", "Enabled", true, "").Value) server = new Server(port);
            Log.LogInfo($"valheimCLI loaded. CLI server on port {port}");
        }

        void Update() => server?.Frame(Execute);

        static List<string> Execute(string command)
        {
            var lines = output = Pins.Refusal(command);
            try
            {
                if (lines.Count == 0) Console.instance.TryRunCommand(command);
            }
            catch (Exception e)
            {
                lines.Add($"ERROR: code=unexpected_exception message={e.Message}");
                Log.LogError($"Command execution error: {e}");
            }
            output = null;
            return lines.Count > 0 ? lines : new List<string> { "Executed: " + command };
        }

        [HarmonyPatch(typeof(Terminal), nameof(Terminal.AddString), typeof(string))]
        static class CaptureOutput
        {
            static void Postfix(string text) => output?.AddRange(text.Split('\n').Select(line => line.TrimEnd('\r')));
        }

        [HarmonyPatch(typeof(ZNet), "Awake")]
        static class NoteWorld
        {
            static void Prefix() => Log.LogInfo($"Loading the world {ZNet.World.m_name}");
        }
    }
}
